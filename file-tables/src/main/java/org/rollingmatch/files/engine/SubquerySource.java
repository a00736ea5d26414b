package org.rollingmatch.files.engine;

import java.util.List;
import java.util.function.Supplier;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.QueryExpressionIndex;
import org.h2.result.SearchRow;
import org.h2.table.TableFilter;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.h2.internal.Filters;
import org.rollingmatch.h2.lookup.KeptIndex;

/**
 * A derived table, CTE or view that is searched again and again. H2 runs its query anew for each
 * search, with the search's conditions put into it.
 */
final class SubquerySource implements KeptIndex.Source {
  private final SessionLocal session;
  private final QueryExpressionIndex planned;
  private final Supplier<Cursor> all;
  private final List<TableFilter> filters;
  private final double rowsInAll;
  private long visited;

  /** {@code rowsInAll} is about how many rows {@code all} visits. */
  SubquerySource(
      SessionLocal session, QueryExpressionIndex planned, double rowsInAll, Supplier<Cursor> all) {
    this.session = session;
    this.planned = planned;
    this.rowsInAll = rowsInAll;
    this.all = all;
    filters = Filters.of(planned.getQuery());
  }

  @Override
  public Cursor search(@Nullable SearchRow first, @Nullable SearchRow last) {
    return planned.find(session, first, last, false);
  }

  @Override
  public boolean isWorthKeeping() {
    visited += KeptIndex.ROWS_PER_SEARCH + filters.stream().mapToLong(Filters::visited).sum();
    return visited >= rowsInAll;
  }

  @Override
  public Cursor all() {
    return all.get();
  }
}
