package org.rollingmatch.files.export;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.h2.engine.CastDataProvider;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbc.JdbcResultSet;
import org.h2.message.DbException;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.column.Pass;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.engine.PlainRows;

/** Reads a JDBC result to its end, into columns. */
public final class ResultLoader {
  /** All columns together hold at most about so many bytes that are not yet stored. */
  private static final long PENDING_BYTES = 1 << 21;

  /** How often the size of the rows is looked at. */
  private static final int ROWS_BETWEEN_CHECKS = 16;

  private final ResultSet rows;
  private final Runnable checkCanceled;
  private final ResultColumn[] columns;
  private final SegmentBuilder[] builders;

  private int count;

  public ResultLoader(ResultSet rows, Runnable checkCanceled) throws SQLException {
    this.rows = rows;
    this.checkCanceled = checkCanceled;
    ResultSetMetaData described = rows.getMetaData();
    this.columns = new ResultColumn[described.getColumnCount()];
    this.builders = new SegmentBuilder[columns.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = ResultColumn.of(described, i + 1);
      builders[i] = new SegmentBuilder();
    }
    if (columns.length == 0) {
      throw Fault.UNSUPPORTED.error("The query gives no columns. Select one.");
    }
  }

  /**
   * Reads the rows.
   *
   * @param descriptions one for each column, or none
   */
  public ExportTable load(String name, String label, List<Description> descriptions, Spec spec)
      throws SQLException {
    SpillableMemory memory = new SpillableMemory();
    boolean loaded = false;
    try (Pass pass = new Pass(memory, checkCanceled)) {
      ColumnLoad load = pass.load(0);
      IntStream.range(0, columns.length).forEach(load::addColumn);
      readAll(load);
      List<ExportColumn> all = new ArrayList<>();
      for (ResultColumn column : columns) {
        ColumnValues values = ColumnValues.of(column.kind(), count, load, all.size());
        Description inherited =
            descriptions.isEmpty() ? Description.NONE : descriptions.get(all.size());
        all.add(
            new ExportColumn(
                column.name(),
                column.kind(),
                column.precision(),
                column.scale(),
                inherited,
                spec.of(column.name()),
                values));
      }
      loaded = true;
      return new ExportTable(name, label, all, count, memory, checkCanceled);
    } catch (DbException e) {
      throw e.getSQLException();
    } finally {
      if (!loaded) {
        memory.discard();
      }
    }
  }

  private void readAll(ColumnLoad load) throws SQLException {
    JdbcResultSet ofH2 =
        rows.isWrapperFor(JdbcResultSet.class) ? rows.unwrap(JdbcResultSet.class) : null;
    CastDataProvider session =
        ofH2 == null ? null : (JdbcConnection) ofH2.getStatement().getConnection();
    Optional<RowSource.Columns> whole =
        ofH2 != null && ofH2.getResult() instanceof PlainRows plain && ofH2.isBeforeFirst()
            ? plain.columns()
            : Optional.empty();
    if (whole.isPresent() && whole.get().cells().stream().allMatch(ColumnSource::isShared)) {
      count = whole.get().rows();
      new ColumnCopier(whole.get(), List.of(columns), load, session).run();
      return;
    }
    while (rows.next()) {
      Value[] values = ofH2 == null ? null : ofH2.getResult().currentRow();
      for (int i = 0; i < columns.length; i++) {
        Value value = values == null ? columns[i].read(rows, count) : values[i];
        if (value instanceof ValueNull) {
          builders[i].addNull();
        } else {
          columns[i].add(value, count, builders[i], session);
        }
      }
      if (++count == Integer.MAX_VALUE) {
        throw Fault.TOO_LARGE.error("A file can have 2,147,483,646 rows. Write several.");
      } else if (count % ROWS_BETWEEN_CHECKS == 0 && isFull()) {
        store(load);
      }
    }
    store(load);
  }

  private boolean isFull() {
    long bytes = 0;
    for (SegmentBuilder builder : builders) {
      bytes += builder.bytes();
      if (builder.isFull() || bytes >= PENDING_BYTES) {
        return true;
      }
    }
    return false;
  }

  private void store(ColumnLoad load) {
    checkCanceled.run();
    for (int i = 0; i < builders.length; i++) {
      load.add(i, count, builders[i]);
      builders[i].clear();
    }
  }
}
