package org.rollingmatch.files.table;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.message.DbException;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.PlanItem;
import org.h2.table.TableFilter;
import org.h2.table.TableType;
import org.h2.table.VirtualTable;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileVersion;
import org.rollingmatch.h2.internal.Equalities;
import org.rollingmatch.h2.match.ColumnarTable;

/**
 * One version of one file, as an H2 table. It has no columns until it is opened, so listing the
 * tables of a folder opens no file.
 */
final class FileTable extends VirtualTable implements ColumnarTable {
  private final FolderSchema folder;
  private final DataFile file;
  private final FileSettings settings;
  private final Column rowId = new Column(Column.ROWID, TypeInfo.TYPE_BIGINT, this, -1);
  private final long modificationId;

  /** The columns that query plans have used since the last load. The next load includes them. */
  private final BitSet plannedColumns = new BitSet();

  /** The columns whose warning has been given. Each is given once. */
  private final BitSet warnedColumns = new BitSet();

  /** The version that was read, or null if nothing has been. */
  private @Nullable FileVersion version;

  /** Why this version cannot be opened. An I/O error is not kept, since it may not recur. */
  private @Nullable MatchException failure;

  private @Nullable FileContents contents;
  private @Nullable FileIndex index;

  FileTable(FolderSchema folder, int id, String name, DataFile file, FileSettings settings) {
    super(folder, id, name);
    this.folder = folder;
    this.file = file;
    this.settings = settings;
    this.modificationId = database.getNextModificationDataId();
    rowId.setRowId(true);
    setColumns(new Column[0]);
  }

  DataFile file() {
    return file;
  }

  /** Whether the file is unchanged since it was first read. */
  boolean isCurrent() {
    return version == null || version.equals(FileVersion.of(file.path()));
  }

  /**
   * Gives the table its columns, unless it has them. That may also load those whose names are
   * {@code wanted}.
   */
  void open(Predicate<String> wanted, Runnable checkCanceled) {
    if (failure != null) {
      throw failure;
    }
    if (contents != null) {
      return;
    }
    version = FileVersion.beforeReading(file.path());
    try {
      contents = new FileContents(file, version, settings, wanted, checkCanceled);
    } catch (MatchException e) {
      failure = e.fault() == Fault.IO ? null : e;
      throw e;
    }
    setColumns(contents.columns().stream().map(FileTable::column).toArray(Column[]::new));
    index = new FileIndex(this, contents);
  }

  private static Column column(FileColumn described) {
    Column column = new Column(described.name(), described.type());
    column.setComment(described.remarks());
    return column;
  }

  /**
   * A column's values, loaded if need be. The same pass loads the other columns that the statement
   * seems to need.
   */
  ColumnValues values(int column) {
    FileContents open = requireNonNull(contents);
    try {
      ColumnValues values = open.loaded(column);
      if (values == null) {
        BitSet others = (BitSet) plannedColumns.clone();
        plannedColumns.clear();
        StatementText statement = folder.statement();
        for (int i = 0; i < columns.length; i++) {
          others.set(i, others.get(i) || statement.mayRead(columns[i].getName()));
        }
        values = open.load(column, others, this::checkCanceled);
      }
      return values;
    } catch (MatchException e) {
      throw DbException.convert(e.toSqlException());
    }
  }

  private void checkCanceled() {
    folder.cancellation().check();
  }

  @Override
  public int rows() {
    return requireNonNull(contents).rows();
  }

  @Override
  public IntFunction<@Nullable Object> column(int column) {
    ColumnValues values = values(column);
    ColumnValues.SequentialReader reader = rows() == 0 ? null : values.sequentialReader();
    return row -> {
      Value value = requireNonNull(reader).get(row);
      return value instanceof ValueNull ? null : value;
    };
  }

  void release() {
    if (contents != null) {
      contents.release();
    }
  }

  @Override
  public PlanItem getBestPlanItem(
      SessionLocal session,
      int @Nullable [] masks,
      TableFilter[] filters,
      int filter,
      SortOrder order,
      @Nullable AllColumnsForPlan used,
      boolean select) {
    List<Column> read = used == null || masks == null ? null : used.get(this);
    if (read != null) {
      notePlannedColumns(read);
    }
    // H2 does not show a scan index the conditions when it asks for the cost, and a PlanItem cannot
    // be changed from here. So getScanIndex returns, for this call, a copy that knows them.
    FileIndex shared = requireNonNull(index);
    if (masks != null && filters != null) {
      index = new FileIndex(shared, masks, Equalities.strict(this, filters));
    }
    try {
      return super.getBestPlanItem(session, masks, filters, filter, order, used, select);
    } finally {
      index = shared;
    }
  }

  /** Marks columns for the next load, and passes on their warnings. */
  private void notePlannedColumns(List<Column> read) {
    for (Column column : read) {
      int id = column.getColumnId();
      if (id >= 0) {
        plannedColumns.set(id);
        String warning = requireNonNull(contents).columns().get(id).warning();
        if (!warning.isEmpty() && !warnedColumns.get(id)) {
          warnedColumns.set(id);
          folder.warn(warning);
        }
      }
    }
  }

  @Override
  public Index getScanIndex(SessionLocal session) {
    return requireNonNull(index, "the file is not open");
  }

  /** The table's remarks in JDBC metadata: the file's label, or why the file cannot be read. */
  @Override
  public @Nullable String getComment() {
    if (comment == null) {
      version = version == null ? FileVersion.of(file.path()) : version;
      try {
        comment = FileFormats.label(file, settings);
      } catch (IOException | MatchException e) {
        comment = String.valueOf(e.getMessage());
      }
    }
    return comment.isEmpty() ? null : comment;
  }

  @Override
  public StringBuilder getSQL(StringBuilder builder, int flags) {
    return super.getSQL(folder.getSQL(builder, flags).append('.'), flags);
  }

  /**
   * Never run. If no table has such a statement, H2 adds "this database is empty" to its error for
   * an unknown table.
   */
  @Override
  public String getCreateSQL() {
    return "CREATE TABLE " + getTraceSQL();
  }

  @Override
  public Column getRowIdColumn() {
    return rowId;
  }

  @Override
  public TableType getTableType() {
    return TableType.EXTERNAL_TABLE_ENGINE;
  }

  @Override
  public void checkWritingAllowed() {
    throw DbException.convert(
        UNSUPPORTED
            .error(
                "%s is read-only. Copy it with CREATE TABLE ... AS SELECT, and change the copy.",
                file.name())
            .toSqlException());
  }

  @Override
  public boolean canDrop() {
    return false;
  }

  @Override
  public long getMaxDataModificationId() {
    return modificationId;
  }

  @Override
  public boolean isDeterministic() {
    return true;
  }

  @Override
  public boolean canGetRowCount(SessionLocal session) {
    return true;
  }

  @Override
  public long getRowCount(SessionLocal session) {
    return contents == null ? 0 : contents.rows();
  }

  @Override
  public long getRowCountApproximation(SessionLocal session) {
    return getRowCount(session);
  }
}
