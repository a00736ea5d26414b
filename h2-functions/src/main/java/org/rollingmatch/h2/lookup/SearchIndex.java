package org.rollingmatch.h2.lookup;

import java.util.stream.Stream;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.index.IndexType;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.value.TypeInfo;
import org.jspecify.annotations.Nullable;

/** An index that only answers searches. It stores nothing, and H2 does not keep it up to date. */
public abstract class SearchIndex extends Index {
  /** Takes the columns whose conditions H2 is to pass in. */
  protected SearchIndex(Table table, IndexColumn @Nullable [] searched) {
    super(table, 0, table.getName(), null, 0, IndexType.createNonUnique(false));
    indexColumns = searched;
    columns =
        searched == null
            ? new Column[0]
            : Stream.of(searched).map(each -> each.column).toArray(Column[]::new);
  }

  /**
   * All columns of a table, after a dummy. So H2 relies on no order of the rows, and does not run
   * IN as one search for each value. That would change the order of the rows, and repeat the
   * further ones; and where such a search was left unfinished, H2 would go on with it in the next.
   */
  protected static IndexColumn[] allColumns(Table table) {
    Column dummy = new Column("_ANY_", TypeInfo.TYPE_BIGINT);
    return IndexColumn.wrap(
        Stream.concat(Stream.of(dummy), Stream.of(table.getColumns())).toArray(Column[]::new));
  }

  /** Right for {@link #allColumns}, and H2 asks no other. */
  @Override
  public int getColumnIndex(Column column) {
    return column.getColumnId() < 0 ? -1 : column.getColumnId() + 1;
  }

  /** What H2 calls before its release 2.3. */
  public final Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last) {
    return find(session, first, last, false);
  }

  @Override
  public abstract Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse);

  /** Only an index that H2 may choose needs to say. */
  @Override
  public double getCost(
      SessionLocal session,
      int @Nullable [] masks,
      TableFilter[] filters,
      int place,
      @Nullable SortOrder order,
      @Nullable AllColumnsForPlan used,
      boolean select) {
    throw new IllegalStateException("the plan is already made");
  }

  @Override
  public final @Nullable String getCreateSQL() {
    return null;
  }

  @Override
  public final void close(SessionLocal session) {}

  @Override
  public final void add(SessionLocal session, Row row) {
    throw storesNothing();
  }

  @Override
  public final void remove(SessionLocal session, Row row) {
    throw storesNothing();
  }

  @Override
  public final void remove(SessionLocal session) {
    throw storesNothing();
  }

  @Override
  public final void truncate(SessionLocal session) {
    throw storesNothing();
  }

  private static IllegalStateException storesNothing() {
    return new IllegalStateException("this index stores nothing");
  }

  @Override
  public final boolean needRebuild() {
    return false;
  }

  @Override
  public final long getRowCount(SessionLocal session) {
    return table.getRowCount(session);
  }

  @Override
  public final long getRowCountApproximation(SessionLocal session) {
    return table.getRowCountApproximation(session);
  }
}
