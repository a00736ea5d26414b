package org.rollingmatch.files.sas;

import java.io.IOException;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.sas.Sas7bdatPage.Entry;

/**
 * The rows of a SAS data set that are not deleted. Opening counts them from the pages' heads and
 * pointers, and expands none.
 */
final class Sas7bdatRows implements SasRows {
  private final DataFile file;
  private final Sas7bdatHeader header;
  private final RowCompression compression;
  private final int rowLength;
  private final int count;

  /** The addresses of the plain entries that are not rows. */
  private final Set<Long> subheaderAddresses = new HashSet<>();

  /** Looks at every page, and gives its subheaders to {@code subheaders}. */
  Sas7bdatRows(
      DataFile file, Sas7bdatHeader header, Sas7bdatSubheaders subheaders, Runnable checkCanceled)
      throws IOException {
    this.file = file;
    this.header = header;
    long found = 0;
    LongStream.Builder targets = LongStream.builder();
    LongStream.Builder moved = LongStream.builder();
    try (Sas7bdatPage page = new Sas7bdatPage(file, header)) {
      for (long number = 0; number < header.pages(); number++) {
        checkCanceled.run();
        page.skim(number);
        for (int pointer = 0; pointer < page.pointers(); pointer++) {
          Entry entry = page.entry(pointer);
          if (entry == Entry.MOVED_PLAIN || entry == Entry.MOVED_COMPRESSED) {
            moved.add(page.address(pointer));
          } else if (entry == Entry.FORWARD) {
            targets.add(page.target(pointer));
            found++;
          } else if (entry == Entry.PLAIN && subheaders.take(page, pointer)) {
            subheaderAddresses.add(page.address(pointer));
          } else if (entry != Entry.UNUSED) {
            found++;
          }
        }
        for (int row = 0; row < page.packedRows(); row++) {
          found += page.isDeleted(row, subheaders.rowLength()) ? 0 : 1;
        }
      }
    }
    rowLength = subheaders.rowLength();
    compression = subheaders.compression();
    if (!Arrays.equals(targets.build().sorted().toArray(), moved.build().toArray())) {
      throw file.damaged("the rows that updates have moved are not where their pointers say");
    }
    checkCount(found, subheaders.liveRows());
    count = file.checkRowCount(found);
  }

  private void checkCount(long found, long stated) {
    if (found != stated) {
      throw file.damaged(
          found < stated
              ? "its pages hold " + found + " of its " + stated + " rows"
              : "its pages hold more than its " + stated + " rows");
    }
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public int rowLength() {
    return rowLength;
  }

  /** A short number lacks the least significant bytes of a double. Every missing value is a NaN. */
  @Override
  public double number(byte[] block, int from, int length) {
    boolean bigEndian = header.order() == ByteOrder.BIG_ENDIAN;
    long bits = 0;
    for (int i = 0; i < length; i++) {
      bits = bits << Byte.SIZE | Byte.toUnsignedInt(block[from + (bigEndian ? i : length - 1 - i)]);
    }
    return Double.longBitsToDouble(bits << (Long.SIZE - Byte.SIZE * length));
  }

  @Override
  public void scan(BlockConsumer consumer) throws IOException {
    try (Sas7bdatPage page = new Sas7bdatPage(file, header);
        Sas7bdatPage other = new Sas7bdatPage(file, header)) {
      Scan scan = new Scan(consumer, other);
      for (long number = 0; number < header.pages(); number++) {
        page.read(number);
        scan.addEntries(page);
        scan.addPackedRows(page);
      }
      checkCount(scan.rows, count);
    }
  }

  /** Gathers rows into a block, and passes that on when it is full or holds the last row. */
  private final class Scan {
    private final BlockConsumer consumer;
    private final Sas7bdatPage movedRowPage;
    private final byte[] block = new byte[blockRows() * rowLength];
    private long rows;
    private int filled;

    Scan(BlockConsumer consumer, Sas7bdatPage movedRowPage) {
      this.consumer = consumer;
      this.movedRowPage = movedRowPage;
    }

    void addEntries(Sas7bdatPage page) throws IOException {
      for (int pointer = 0; pointer < page.pointers(); pointer++) {
        Entry entry = page.entry(pointer);
        if (entry == Entry.FORWARD) {
          addEntry(movedRowPage, movedRowPage.readAt(page.target(pointer)));
        } else if (entry == Entry.COMPRESSED
            || (entry == Entry.PLAIN && !subheaderAddresses.contains(page.address(pointer)))) {
          addEntry(page, pointer);
        }
      }
    }

    private void addEntry(Sas7bdatPage page, int pointer) throws IOException {
      Entry entry = page.entry(pointer);
      int from = page.offset(pointer);
      int length = page.length(pointer);
      if (entry == Entry.COMPRESSED || entry == Entry.MOVED_COMPRESSED) {
        endRow(compression.expand(page.array(), from, length, block, startRow(), rowLength));
      } else {
        System.arraycopy(page.array(), from, block, startRow(), Math.min(length, rowLength));
        endRow(length == rowLength);
      }
    }

    void addPackedRows(Sas7bdatPage page) throws IOException {
      int from = page.packedRowsAt(rowLength);
      for (int row = 0; row < page.packedRows(); row++) {
        if (!page.isDeleted(row, rowLength)) {
          System.arraycopy(page.array(), from + row * rowLength, block, startRow(), rowLength);
          endRow(true);
        }
      }
    }

    /** The position in the block of the next row. */
    private int startRow() {
      if (rows == count) {
        checkCount(rows + 1, count);
      }
      return filled * rowLength;
    }

    private void endRow(boolean valid) throws IOException {
      rows++;
      filled++;
      if (!valid) {
        throw file.damaged("row " + rows + " cannot be read");
      }
      if (rows == count || filled * rowLength == block.length) {
        consumer.accept(block, filled, rows - filled);
        filled = 0;
      }
    }
  }
}
