package org.rollingmatch.files.engine;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.expression.Parameter;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.index.IndexCondition;
import org.h2.mvstore.db.MVTable;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.TableFilter;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.h2.internal.Filters;
import org.rollingmatch.h2.internal.QueryFields;
import org.rollingmatch.h2.internal.SharedViews;
import org.rollingmatch.h2.lookup.SearchIndex;

/**
 * Tells H2's planner that a join on equal columns is cheap in one of the user's own tables, so that
 * it orders the joins for that and keeps their conditions. An {@link Execution} then makes it true.
 */
final class OwnTableIndex extends SearchIndex {
  /** More than a search in a real index costs, so that one is preferred. */
  private static final double LOOKUP_COST = 200;

  private OwnTableIndex(MVTable table) {
    super(table, allColumns(table));
  }

  /** Does some planning, during which each of the user's tables has such an index. */
  static <T> T offerDuring(SessionLocal session, Supplier<T> planning) {
    List<OwnTableIndex> offered =
        Stream.concat(SharedViews.storedIn(session), session.getLocalTempTables().stream())
            .filter(MVTable.class::isInstance)
            .map(MVTable.class::cast)
            .filter(table -> table.getIndexes().stream().noneMatch(OwnTableIndex.class::isInstance))
            .map(OwnTableIndex::new)
            .toList();
    offered.forEach(index -> index.list().add(index));
    try {
      return planning.get();
    } finally {
      offered.forEach(index -> index.list().remove(index));
    }
  }

  private List<Index> list() {
    return QueryFields.indexes((MVTable) table);
  }

  @Override
  public double getCost(
      SessionLocal session,
      int @Nullable [] masks,
      TableFilter @Nullable [] filters,
      int place,
      @Nullable SortOrder order,
      @Nullable AllColumnsForPlan used,
      boolean select) {
    boolean joined =
        select
            && masks != null
            && Shortcut.RESULT_LOOKUPS.isOn()
            && Stream.ofNullable(filters)
                .flatMap(Stream::of)
                .filter(filter -> table.equals(filter.getTable()))
                .flatMap(filter -> Filters.conditions(filter).stream())
                .anyMatch(
                    condition ->
                        varies(condition)
                            && (masks[condition.getColumn().getColumnId()]
                                    & IndexCondition.EQUALITY)
                                != 0);
    return joined ? LOOKUP_COST : Double.POSITIVE_INFINITY;
  }

  /** Whether a condition is an equality whose value may change from one search to the next. */
  static boolean varies(IndexCondition condition) {
    return Filters.isEquality(condition)
        && condition.getColumn().getColumnId() >= 0
        && !condition.getExpression().isConstant()
        && !(condition.getExpression() instanceof Parameter);
  }

  @Override
  public Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
    return table.getScanIndex(session).find(session, null, null, false);
  }

  @Override
  public String getPlanSQL() {
    return "lookup";
  }
}
