package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.util.Arrays;
import org.rollingmatch.files.folder.DataFile;

/** The rows of a SAS transport file, which lie end to end after the {@link XptHeader}. */
final class XptRows implements SasRows {
  private static final int CARD_BYTES = XptHeader.CARD_BYTES;
  private static final byte[] DATA_SET_HEADER =
      (XptHeader.HEADER_PREFIX + "MEMB").getBytes(US_ASCII);

  private final DataFile file;
  private final XptHeader header;
  private final int rowLength;
  private final int count;

  XptRows(DataFile file, XptHeader header) throws IOException {
    this.file = file;
    this.header = header;
    rowLength = header.rowLength();
    refuseMoreDataSets();
    count = file.checkRowCount(countRows());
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
    long stated = header.statedRows();
    long found = Math.max((filled + rowLength - 1) / rowLength, stated);
    if (size % CARD_BYTES != 0 || found > size / rowLength) {
      throw file.damaged("it ends at row " + (size / rowLength + 1));
    }
    if (stated > 0 && found > stated) {
      throw file.damaged("it holds more than its " + stated + " rows");
    }
    return found;
  }

  private InputStream openAt(long position) throws IOException {
    return Channels.newInputStream(Files.newByteChannel(file.path()).position(position));
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public int rowLength() {
    return rowLength;
  }

  @Override
  public void scan(BlockConsumer consumer) throws IOException {
    int blockRows = blockRows();
    byte[] block = new byte[blockRows * rowLength];
    try (InputStream in = openAt(header.dataAt())) {
      for (long first = 0; first < count; first += blockRows) {
        int rows = (int) Math.min(blockRows, count - first);
        if (in.readNBytes(block, 0, rows * rowLength) < rows * rowLength) {
          throw new EOFException();
        }
        consumer.accept(block, rows, first);
      }
    }
  }

  /**
   * Converts an IBM hexadecimal float: a sign bit, seven bits that hold a power of 16 plus 64, and
   * up to 56 bits of fraction. With no fraction, a first byte of '.', '_' or a letter is a missing
   * value, returned as NaN.
   */
  @Override
  public double number(byte[] bytes, int from, int length) {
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
