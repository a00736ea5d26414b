package org.rollingmatch.core.row;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.type.CellType;

/** The rows of an input that had to be read before its match can run. They wait on disk. */
public final class HeldRows implements AutoCloseable {
  private final SpilledRows spool;

  /** Reads a source to its end. */
  public HeldRows(List<CellType> types, RowSource source, MatchContext context) {
    spool = new SpilledRows(RowCodec.plain(types), context.spillFiles().get());
    try {
      for (@Nullable Object[] cells = new Object[types.size()];
          source.next(cells);
          cells = new Object[types.size()]) {
        context.poll(spool.size());
        spool.add(new Row(spool.size(), cells, null));
      }
      spool.flush();
    } catch (RuntimeException e) {
      spool.close();
      throw e;
    }
  }

  public long size() {
    return spool.size();
  }

  /** The rows, from the first. */
  public RowSource open() {
    RowStream rows = spool.stream(0, spool.size());
    return cells -> {
      Row row = rows.next();
      for (int c = 0; row != null && c < cells.length; c++) {
        cells[c] = row.cell(c);
      }
      return row != null;
    };
  }

  @Override
  public void close() {
    spool.close();
  }
}
