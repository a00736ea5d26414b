package org.rollingmatch.files.table;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.util.List;
import java.util.function.IntFunction;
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
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.source.TableContents;
import org.rollingmatch.h2.internal.StrictBounds;
import org.rollingmatch.h2.lookup.Lookups;
import org.rollingmatch.h2.lookup.NumberedRows;
import org.rollingmatch.h2.match.ColumnarTable;

/**
 * One version of a file, sheet or subfolder, as an H2 table of one name. It has no columns until it
 * is opened, so listing the tables of a folder reads no rows.
 */
final class FileTable extends VirtualTable implements ColumnarTable, Description.Source {
  private final FolderSchema folder;
  private final OpenedSource source;
  private final Column rowId = new Column(Column.ROWID, TypeInfo.TYPE_BIGINT, this, -1);
  private long modificationId;
  private boolean hasWarnings;
  private @Nullable TableContents contents;
  private @Nullable FileIndex index;
  private @Nullable Lookups lookups;

  FileTable(FolderSchema folder, int id, String name, OpenedSource source) {
    super(folder, id, name);
    this.folder = folder;
    this.source = source;
    this.modificationId = database.getNextModificationDataId();
    rowId.setRowId(true);
    setColumns(new Column[0]);
  }

  OpenedSource source() {
    return source;
  }

  /** Gives the table its columns, unless it has them. */
  void open() {
    if (contents == null) {
      TableContents opened = source.open(folder.statement());
      setColumns(opened.columns().stream().map(FileTable::column).toArray(Column[]::new));
      hasWarnings = opened.columns().stream().anyMatch(column -> !column.warning().isEmpty());
      index = new FileIndex(this, opened);
      contents = opened;
    }
  }

  /**
   * H2 reuses a query's last result unless a table has changed, and would then raise no warning.
   */
  void beforeStatement() {
    if (hasWarnings) {
      modificationId = database.getNextModificationDataId();
    }
  }

  private static Column column(FileColumn described) {
    Column column = new Column(described.name(), described.type());
    column.setComment(described.remarks());
    return column;
  }

  /** A column that a statement is about to read, which brings any warning that it has. */
  ColumnValues read(int column) {
    TableContents open = requireNonNull(contents);
    String warning = open.columns().get(column).warning();
    if (!warning.isEmpty()) {
      folder.statement().warn(warning);
    }
    return open.values(column);
  }

  Lookups lookups(SessionLocal session) {
    TableContents open = requireNonNull(contents);
    lookups =
        lookups == null
            ? new Lookups(session, new Rows(open), open.memory(), session::checkCanceled)
            : lookups;
    return lookups;
  }

  private record Rows(TableContents contents) implements NumberedRows {
    @Override
    public long count() {
      return contents.files().rows();
    }

    @Override
    public TypeInfo type(int column) {
      return contents.columns().get(column).type();
    }

    @Override
    public IntFunction<Value> column(int column) {
      return contents.allValues(column).sequentialReader()::get;
    }
  }

  @Override
  public Description describe(int column) {
    return requireNonNull(contents).columns().get(column).description();
  }

  @Override
  public boolean loadsInParts() {
    return requireNonNull(contents).files().count() > 1;
  }

  @Override
  public int rows() {
    return requireNonNull(contents).files().rows();
  }

  @Override
  public ColumnSource column(int column) {
    read(column);
    return requireNonNull(contents).wholeColumn(column);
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
      read.stream()
          .mapToInt(Column::getColumnId)
          .filter(id -> id >= 0)
          .mapToObj(requireNonNull(contents).columns()::get)
          .forEach(folder.statement()::notePlanned);
    }
    // H2 does not show a scan index the conditions when it asks for the cost, and a PlanItem cannot
    // be changed from here. So getScanIndex returns, for this call, a copy that knows them.
    FileIndex shared = requireNonNull(index);
    if (masks != null && filters != null) {
      index = new FileIndex(shared, masks, StrictBounds.of(this, filters));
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

  /** The table's remarks in JDBC metadata: the file's label, or why the file cannot be read. */
  @Override
  public @Nullable String getComment() {
    comment = comment == null ? source.remarks() : comment;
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
                source.source().wholeName())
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
    return contents == null ? 0 : rows();
  }

  @Override
  public long getRowCountApproximation(SessionLocal session) {
    return getRowCount(session);
  }
}
