package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/**
 * Reads a SAS transport file that holds one data set. Its rows have a fixed length and follow the
 * {@link XptHeader}.
 */
public final class XptReader implements TableReader {
  private static final int CARD_BYTES = XptHeader.CARD_BYTES;
  private static final int BLOCK_BYTES = 4 << 20;
  private static final int BLOCK_ROWS = 1 << 14;
  private static final byte[] DATA_SET_HEADER =
      (XptHeader.HEADER_PREFIX + "MEMB").getBytes(US_ASCII);

  private final DataFile file;
  private final XptHeader header;
  private final List<FileColumn> columns;
  private final int rows;

  public XptReader(DataFile file, FileSettings settings) throws IOException {
    this.file = file;
    header = XptHeader.read(file, settings);
    columns = header.fields().stream().map(field -> field.variable().column()).toList();
    refuseMoreDataSets();
    rows = file.checkRowCount(countRows());
  }

  /** The label of the data set, for which only the header is read. */
  public static String label(DataFile file, FileSettings settings) throws IOException {
    return XptHeader.read(file, settings).label();
  }

  /**
   * Throws if a second data set follows. Only its header would mark where the first one's rows end,
   * so every card is looked at.
   */
  private void refuseMoreDataSets() throws IOException {
    byte[] cards = new byte[1024 * CARD_BYTES];
    try (InputStream in = openAt(header.dataAt())) {
      for (int size; (size = in.readNBytes(cards, 0, cards.length)) > 0; ) {
        for (int at = 0; at + CARD_BYTES <= size; at += CARD_BYTES) {
          if (Arrays.equals(
              cards, at, at + DATA_SET_HEADER.length, DATA_SET_HEADER, 0, DATA_SET_HEADER.length)) {
            throw BAD_FILE.error(
                "%s holds several data sets. Export each to a file of its own.", file.name());
          }
        }
      }
    }
  }

  /**
   * Counts the rows from the file's size. The last card is padded with blanks, so blank rows that
   * lie wholly in that padding are not counted, unless the header's count includes them.
   */
  private long countRows() throws IOException {
    long size = Files.size(file.path()) - header.dataAt();
    int length = header.rowLength();
    int tail = (int) Math.min(size, CARD_BYTES - 1);
    long filled;
    try (InputStream in = openAt(header.dataAt() + size - tail)) {
      byte[] bytes = in.readNBytes(tail);
      int end = bytes.length;
      while (end > 0 && bytes[end - 1] == ' ') {
        end--;
      }
      filled = size - tail + end;
    }
    long count = Math.max((filled + length - 1) / length, header.statedRows());
    if (size % CARD_BYTES != 0 || count > size / length) {
      throw file.damaged("it ends at row " + (size / length + 1));
    }
    return count;
  }

  private InputStream openAt(long position) throws IOException {
    return Channels.newInputStream(Files.newByteChannel(file.path()).position(position));
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public void load(int[] wanted, ColumnLoad load) throws IOException {
    int length = header.rowLength();
    int blockRows = Math.max(1, Math.min(Math.min(rows, BLOCK_ROWS), BLOCK_BYTES / length));
    byte[] block = new byte[blockRows * length];
    SegmentBuilder out = new SegmentBuilder();
    try (InputStream in = openAt(header.dataAt())) {
      for (long first = 0; first < rows; first += blockRows) {
        load.checkCanceled();
        int count = (int) Math.min(blockRows, rows - first);
        if (in.readNBytes(block, 0, count * length) < count * length) {
          throw new EOFException();
        }
        for (int column : wanted) {
          XptHeader.Field field = header.fields().get(column);
          boolean text = columns.get(column).kind() == ColumnKind.TEXT;
          out.clear();
          for (int row = 0; row < count; row++) {
            int from = row * length + field.offset();
            if (text) {
              field.variable().addText(block, from, from + field.length(), first + row, out);
            } else {
              field.variable().addNumber(ibmFloat(block, from, field.length()), first + row, out);
            }
          }
          load.add(column, first, out);
        }
      }
    }
  }

  /**
   * Converts an IBM hexadecimal float: a sign bit, seven bits that hold a power of 16 plus 64, and
   * up to 56 bits of fraction. With no fraction, a first byte of '.', '_' or a letter is a missing
   * value, returned as NaN.
   */
  private static double ibmFloat(byte[] bytes, int from, int length) {
    long fraction = 0;
    for (int i = 1; i < Long.BYTES; i++) {
      fraction = fraction << Byte.SIZE | (i < length ? Byte.toUnsignedInt(bytes[from + i]) : 0);
    }
    byte first = bytes[from];
    if (fraction == 0) {
      return first == '.' || first == '_' || (first >= 'A' && first <= 'Z') ? Double.NaN : 0;
    }
    double magnitude = Math.scalb((double) fraction, 4 * ((first & 0x7F) - 64) - 56);
    return first < 0 ? -magnitude : magnitude;
  }
}
