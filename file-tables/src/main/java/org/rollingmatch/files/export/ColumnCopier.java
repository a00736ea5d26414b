package org.rollingmatch.files.export;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.h2.engine.CastDataProvider;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.ColumnSource.Batch;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.Workers;

/**
 * Loads a result that is already held in columns, on all cores. A piece of the work is one column
 * of one block of rows.
 */
final class ColumnCopier {
  private static final int BLOCK_ROWS = 1 << 16;

  private final RowSource.Columns source;
  private final List<ResultColumn> columns;
  private final ColumnLoad load;
  private final @Nullable CastDataProvider session;

  private final int blockRows;

  /** The source's columns are all shared. */
  ColumnCopier(
      RowSource.Columns source,
      List<ResultColumn> columns,
      ColumnLoad load,
      @Nullable CastDataProvider session) {
    this.source = source;
    this.columns = columns;
    this.load = load;
    this.session = session;
    long rowBytes =
        source.cells().stream().mapToLong(column -> Long.BYTES + (long) column.heapPerRow()).sum();
    this.blockRows =
        (int) Math.max(1, Math.min(BLOCK_ROWS, ExportTable.STRETCH_BYTES / 2 / rowBytes));
  }

  void run() {
    int blocks = (int) ((source.rows() + blockRows - 1L) / blockRows);
    Workers.forEach(
        Math.multiplyExact(blocks, columns.size()),
        load.threads(),
        load::checkCanceled,
        Worker::new);
  }

  private int end(int block) {
    return (int) Math.min(source.rows(), (block + 1L) * blockRows);
  }

  private final class Worker implements IntConsumer {
    private final SegmentBuilder out = new SegmentBuilder();
    private final long[] longs = new long[Math.min(blockRows, source.rows())];

    @Override
    public void accept(int piece) {
      int block = piece / columns.size();
      int column = piece % columns.size();
      out.clear();
      copy(
          columns.get(column),
          source.cells().get(column),
          new Batch(null, block * blockRows, end(block), longs, -block * blockRows));

      load.add(column, block, out);
    }

    private void copy(ResultColumn column, ColumnSource cells, Batch batch) {
      int count = batch.to() - batch.from();
      if (column.kind() == ColumnKind.TEXT) {
        copyText(column, cells, batch);
      } else if (cells.pack(batch)) {
        for (int i = 0; i < count; i++) {
          column.addPacked(longs[i], (long) batch.from() + i, out);
        }
      } else {
        for (int row = batch.from(); row < batch.to(); row++) {
          if (cells.get(row) instanceof Value value) {
            column.add(value, row, out, session);
          } else {
            out.addNull();
          }
        }
      }
    }

    /** A text that repeats is turned into bytes once. */
    private void copyText(ResultColumn column, ColumnSource cells, Batch batch) {
      List<Value> texts = new ArrayList<>();
      cells.map(
          batch,
          cell -> {
            texts.add((Value) cell);
            return texts.size() - 1L;
          });
      int[] firstRows = new int[texts.size()];
      for (int i = 0; i < batch.to() - batch.from(); i++) {
        if (longs[i] == CellType.NOT_PACKED) {
          out.addNull();
        } else if (firstRows[(int) longs[i]] > 0) {
          out.repeat(firstRows[(int) longs[i]] - 1);
        } else {
          column.add(texts.get((int) longs[i]), (long) batch.from() + i, out, session);
          firstRows[(int) longs[i]] = i + 1;
        }
      }
    }
  }
}
