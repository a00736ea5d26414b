package org.rollingmatch.core.row;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.SpillFile;

/**
 * A list of rows on disk: written once from first to last, then read in any order.
 *
 * <p>Rows go in blocks. Memory holds an entry for each block, and the two read last. A block ends
 * with the offsets of its rows, so a reader that jumps about gets single rows, not their blocks.
 */
public final class SpilledRows implements AutoCloseable {
  /** The heap that a block's rows take once read. */
  static final int BLOCK_BYTES = 1 << 16;

  /** After so many rows that were each next to the one before, whole blocks are read. */
  private static final int RUN_BEFORE_BLOCKS = 16;

  /** {@code bytes} is the length of the rows, after which their offsets stand. */
  private record Block(long firstRow, int rows, long offset, int bytes) {}

  record Page(long firstRow, Row[] rows) {
    Row get(long row) {
      return rows[(int) (row - firstRow)];
    }

    boolean holds(long row) {
      return row >= firstRow && row - firstRow < rows.length;
    }
  }

  private static final Page NO_PAGE = new Page(0, new Row[0]);

  private final RowCodec codec;
  private final SpillFile file;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Row> unwritten = new ArrayList<>();
  private long unwrittenBytes;
  private long size;
  private long lastRow = -1;
  private int run = RUN_BEFORE_BLOCKS;
  private Page page = NO_PAGE;
  private Page otherPage = page;

  public SpilledRows(RowCodec codec, SpillFile file) {
    this.codec = codec;
    this.file = file;
  }

  public long size() {
    return size;
  }

  void add(Row row) {
    unwritten.add(row);
    size++;
    unwrittenBytes += codec.size(row);
    if (unwrittenBytes >= BLOCK_BYTES) {
      flush();
    }
  }

  /** Adds the rest of a stream, and flushes. */
  public void addAll(RowStream rows) {
    for (Row row = rows.next(); row != null; row = rows.next()) {
      add(row);
    }
    flush();
  }

  /** Ends the current block. Only flushed rows can be read. */
  void flush() {
    if (!unwritten.isEmpty()) {
      ByteBuffer bytes = codec.write(unwritten);
      int length = bytes.remaining() - Integer.BYTES * (unwritten.size() + 1);
      blocks.add(new Block(size - unwritten.size(), unwritten.size(), file.append(bytes), length));
      unwritten.clear();
      unwrittenBytes = 0;
    }
  }

  public Row get(long row) {
    if (row != lastRow) {
      run = Math.abs(row - lastRow) == 1 ? Math.min(run + 1, RUN_BEFORE_BLOCKS) : 0;
      lastRow = row;
    }
    if (!page.holds(row)) {
      Page wanted =
          otherPage.holds(row) ? otherPage : run < RUN_BEFORE_BLOCKS ? rowAlone(row) : pageOf(row);
      otherPage = page;
      page = wanted;
    }
    return page.get(row);
  }

  /** A range of rows, read through a page of its own, which is dropped with its last row. */
  public RowStream stream(long from, long to) {
    return new RowStream() {
      private long next = from;
      private Page current = NO_PAGE;

      @Override
      public @Nullable Row next() {
        if (next == to) {
          return null;
        } else if (!current.holds(next)) {
          current = pageOf(next);
        }
        Row row = current.get(next++);
        if (!current.holds(next)) {
          current = NO_PAGE;
        }
        return row;
      }
    };
  }

  int blockCount() {
    return blocks.size();
  }

  int blockNumber(long row) {
    int found =
        Collections.binarySearch(
            blocks, new Block(row, 0, 0, 0), Comparator.comparingLong(Block::firstRow));
    return found >= 0 ? found : -found - 2;
  }

  Page rowAlone(long row) {
    Block block = blocks.get(blockNumber(row));
    ByteBuffer bounds = ByteBuffer.allocate(2 * Integer.BYTES);
    file.read(block.offset + block.bytes + Integer.BYTES * (row - block.firstRow), bounds);
    ByteBuffer bytes = ByteBuffer.allocate(bounds.getInt(Integer.BYTES) - bounds.getInt(0));
    file.read(block.offset + bounds.getInt(0), bytes);
    return new Page(row, codec.read(bytes.flip(), 1));
  }

  Page pageOf(long row) {
    Block block = blocks.get(blockNumber(row));
    ByteBuffer bytes = ByteBuffer.allocate(block.bytes);
    file.read(block.offset, bytes);
    return new Page(block.firstRow, codec.read(bytes.flip(), block.rows));
  }

  @Override
  public void close() {
    file.close();
  }
}
