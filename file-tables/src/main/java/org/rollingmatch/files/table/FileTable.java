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

/** One version of one file, as H2 sees it. It has no columns until it is opened. */
final class FileTable extends VirtualTable implements ColumnarTable {
  private final FolderSchema folder;
  private final DataFile file;
  private final FileSettings settings;
  private final Column rowId = new Column(Column.ROWID, TypeInfo.TYPE_BIGINT, this, -1);
  private final long modificationId;

  /** The columns of plans made since the last load. */
  private final BitSet plannedColumns = new BitSet();

  private final BitSet warnedColumns = new BitSet();
  private @Nullable FileVersion version;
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

  /** Whether all that was read of the file still holds. */
  boolean isCurrent() {
    return version == null || version.equals(FileVersion.of(file.path()));
  }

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

  /** A column's values. One pass over the file also loads the others that look to be needed. */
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

  void checkCanceled() {
    folder.cancellation().check();
  }

  @Override
  public int rows() {
    return requireNonNull(contents).rows();
  }

  @Override
  public IntFunction<@Nullable Object> column(int column) {
    ColumnValues values = values(column);
    ColumnValues.SequentialReader position = rows() == 0 ? null : values.sequentialReader();
    return row -> {
      Value value = requireNonNull(position).get(row);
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
    for (Column column : read == null ? List.<Column>of() : read) {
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
    // H2 prices a scan index without the conditions, and a PlanItem cannot be set from here.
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

  @Override
  public Index getScanIndex(SessionLocal session) {
    return requireNonNull(index, "the file is not open");
  }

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

  /** H2 tells the user that a database is empty unless some table has this. It is never run. */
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
