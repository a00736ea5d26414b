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
 * <p>Rows go in blocks. Memory holds an entry for each block, and the two blocks read last.
 */
public final class SpilledRows implements AutoCloseable {
  /** The heap that a block's rows take once read. */
  static final int BLOCK_BYTES = 1 << 16;

  private record Block(long firstRow, int rows, long offset, int bytes) {}

  private record Page(long firstRow, Row[] rows) {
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
      int length = bytes.remaining();
      blocks.add(new Block(size - unwritten.size(), unwritten.size(), file.append(bytes), length));
      unwritten.clear();
      unwrittenBytes = 0;
    }
  }

  public Row get(long row) {
    if (!page.holds(row)) {
      Page wanted = otherPage.holds(row) ? otherPage : pageOf(row);
      otherPage = page;
      page = wanted;
    }
    return page.rows[(int) (row - page.firstRow)];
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
        Row row = current.rows[(int) (next++ - current.firstRow)];
        if (!current.holds(next)) {
          current = NO_PAGE;
        }
        return row;
      }
    };
  }

  private Page pageOf(long row) {
    int found =
        Collections.binarySearch(
            blocks, new Block(row, 0, 0, 0), Comparator.comparingLong(Block::firstRow));
    Block block = blocks.get(found >= 0 ? found : -found - 2);
    ByteBuffer bytes = ByteBuffer.allocate(block.bytes);
    file.read(block.offset, bytes);
    return new Page(block.firstRow, codec.read(bytes.flip(), block.rows));
  }

  @Override
  public void close() {
    file.close();
  }
}
