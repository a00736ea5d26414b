package org.rollingmatch.core.store;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.SpillLog;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.type.CellType;

/**
 * Rows that go to disk in columns. {@link #add} them all, then {@link #finish}, and then read them
 * by position, until it is closed.
 *
 * <p>Each <em>block</em> of a column is a long for each row: its packed value, or where its bytes
 * are.
 */
public final class ColumnSpool implements AutoCloseable {
  private static final long NULL = CellType.NOT_PACKED;

  /** The blocks of all columns together hold about so many cells. */
  private static final int PENDING_CELLS = 1 << 15;

  private static final int OBJECT_BYTES = 56;

  private final SpillLog longs;
  private final SpillLog bytes;
  private final Column[] columns;
  private final int blockBits;
  private int rows;

  public ColumnSpool(List<CellType> types, MatchContext context) {
    this.longs = new SpillLog(context);
    this.bytes = new SpillLog(context);
    this.blockBits =
        Integer.numberOfTrailingZeros(
            Integer.highestOneBit(Math.max(1, PENDING_CELLS / Math.max(1, types.size()))));
    this.columns =
        IntStream.range(0, types.size())
            .mapToObj(cell -> new Column(types.get(cell), cell))
            .toArray(Column[]::new);
  }

  public int rows() {
    return rows;
  }

  public void add(@Nullable Object[] row) {
    for (int cell = 0; cell < columns.length; cell++) {
      columns[cell].add(row[cell]);
    }
    if (inBlock(++rows) == 0) {
      Stream.of(columns).forEach(column -> column.write(1 << blockBits));
    }
  }

  public RowSource.Columns finish() {
    Stream.of(columns).forEach(column -> column.write(inBlock(rows)));
    longs.finish();
    bytes.finish();
    return new RowSource.Columns(rows, List.of(columns));
  }

  private int inBlock(int position) {
    return position & ((1 << blockBits) - 1);
  }

  @Override
  public void close() {
    try (bytes) {
      longs.close();
    }
  }

  private final class Column implements ColumnSource {
    private final CellType type;
    private final int number;
    private long[] pending = new long[1];

    /** The blocks from this one on hold where bytes are. */
    private int firstUnpacked;

    private long cellBytes;
    private boolean anyNull;

    Column(CellType type, int number) {
      this.type = type;
      this.number = number;
      this.firstUnpacked = type.packs() ? Integer.MAX_VALUE : 0;
    }

    private boolean isPacked() {
      return firstUnpacked == Integer.MAX_VALUE;
    }

    void add(@Nullable Object cell) {
      int place = inBlock(rows);
      pending = place < pending.length ? pending : Arrays.copyOf(pending, 2 * place);
      anyNull |= cell == null;
      pending[place] = cell == null || !isPacked() ? NULL : type.pack(cell);
      if (cell != null && pending[place] == NULL) {
        for (int i = 0; isPacked() && i < place; i++) {
          pending[i] = pending[i] == NULL ? NULL : store(type.unpack(pending[i]));
        }
        firstUnpacked = Math.min(firstUnpacked, rows >>> blockBits);
        pending[place] = store(cell);
      }
    }

    private long store(Object cell) {
      byte[] written = type.toBytes(cell);
      cellBytes += OBJECT_BYTES + 2L * written.length;
      return bytes.addBytes(written);
    }

    void write(int count) {
      longs.addLongs(pending, count);
    }

    /** The last blocks are shorter than the others. */
    private long stored(int position) {
      int start = position - inBlock(position);
      return longs.getLong(
          (long) start * columns.length
              + (long) number * Math.min(1 << blockBits, rows - start)
              + inBlock(position));
    }

    @Override
    public @Nullable Object get(int position) {
      long stored = stored(position);
      if (stored == NULL) {
        return null;
      }
      return position >>> blockBits < firstUnpacked
          ? type.unpack(stored)
          : type.fromBytes(bytes.getBytes(stored));
    }

    @Override
    public boolean isShared() {
      return isPacked();
    }

    @Override
    public boolean pack(Batch batch) {
      for (int i = batch.from(); isPacked() && i < batch.to(); i++) {
        batch.into()[i + batch.shift()] = batch.position(i) < 0 ? NULL : stored(batch.position(i));
      }
      return isPacked();
    }

    @Override
    public boolean hasNull(int all) {
      return anyNull;
    }

    @Override
    public int heapPerRow() {
      return (int) Math.min(Integer.MAX_VALUE, cellBytes / Math.max(1, rows));
    }
  }
}
