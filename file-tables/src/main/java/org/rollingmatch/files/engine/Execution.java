package org.rollingmatch.files.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.h2.command.Prepared;
import org.h2.command.dml.MergeUsing;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.index.IndexCondition;
import org.h2.index.QueryExpressionIndex;
import org.h2.index.RegularQueryExpressionIndex;
import org.h2.message.DbException;
import org.h2.result.ResultInterface;
import org.h2.result.SearchRow;
import org.h2.table.DerivedTable;
import org.h2.table.FunctionTable;
import org.h2.table.QueryExpressionTable;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.value.DataType;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.h2.function.MatchFunction;
import org.rollingmatch.h2.internal.Dependencies;
import org.rollingmatch.h2.internal.Equality;
import org.rollingmatch.h2.internal.Filters;
import org.rollingmatch.h2.internal.Laziness;
import org.rollingmatch.h2.internal.QueryFields;
import org.rollingmatch.h2.internal.SharedViews;
import org.rollingmatch.h2.lookup.KeptIndex;
import org.rollingmatch.h2.lookup.NumberedTable;
import org.rollingmatch.h2.lookup.SearchIndex;

/**
 * Our changes to a plan, for one execution. Closing undoes them, and frees what they hold.
 *
 * <p>A query is <em>driving</em> if it runs once: it is the statement's own, or a subquery that
 * stands first in the FROM of one that is driving.
 */
final class Execution implements AutoCloseable {
  /** H2 holds the rows of one result in this part of the heap, and the rest in a temporary file. */
  private static final int HEAP_PARTS = 6;

  private static final int ROW_BYTES = 64;
  private static final int TEXT_BYTES = 100;
  private static final int VALUE_BYTES = 40;

  private final SessionLocal session;
  private final Prepared statement;
  private final Deque<Runnable> undo = new ArrayDeque<>();

  Execution(SessionLocal session, Prepared statement) {
    this.session = session;
    this.statement = statement;
  }

  /**
   * Starts the statement, which is a query. Its rows are computed as they are fetched, where that
   * is safe.
   */
  ResultInterface query(long maxRows, boolean mayBeLazy) {
    Query query = (Query) statement;
    Query run = tune(query);
    if (run instanceof LargeSelect large) {
      large.leaveResultToCaller();
    }
    boolean lazy =
        mayBeLazy && run.equals(query) && Laziness.defers(query) && !SharedViews.areReadBy(query);
    Optional<ResultInterface> plain = lazy && maxRows == 0 ? PlainRows.of(query) : Optional.empty();
    return plain.orElseGet(() -> Laziness.with(session, lazy, () -> run.query(maxRows)));
  }

  /** Makes the changes for any other statement. */
  void tune() {
    Optional<Query> source = QueryFields.queryOf(statement);
    if (source.isPresent()) {
      OwnTableIndex.offerDuring(
          session,
          () -> {
            source.get().prepare();
            return source;
          });
      tuneQueryOf(statement, source.get());
    } else {
      addLookups(statement);
    }
  }

  private void tuneQueryOf(Object owner, Query query) {
    replaceQueryOf(owner, query, tune(query));
  }

  private void replaceQueryOf(Object owner, Query query, Query standIn) {
    QueryFields.setQueryOf(owner, standIn);
    undo.push(() -> QueryFields.setQueryOf(owner, query));
  }

  /** Changes a driving query and all within it, and returns what to run in its place. */
  private Query tune(Query query) {
    Query run = drive(query);
    addLookups(query);
    return run;
  }

  private Query drive(Query query) {
    if (!(query instanceof Select select)) {
      return query;
    }
    TableFilter top = select.getTopTableFilter();
    if (Filters.searched(top) instanceof RegularQueryExpressionIndex first
        && (!hasConditions(first) || searchesOneRange(top))) {
      Query inner = first.getQuery();
      Query run = drive(inner);
      replaceQueryOf(first, inner, run);
      // A CTE or a view may have other readers, which share its one running query.
      if (run.equals(inner) && top.getTable() instanceof DerivedTable && Laziness.defers(inner)) {
        PlainRows.standIn(inner).ifPresent(plain -> replaceQueryOf(first, inner, plain));
        stream(top, first);
      }
    }
    boolean large = rowsRead(select) * rowBytes(select) > MemoryBudget.shared().limit() / 2.0;
    Optional<LargeSelect> standIn = LargeSelect.of(select, large, undo::push);
    return standIn.isPresent() ? standIn.get() : select;
  }

  /** H2 runs IN as one search for each value. */
  private static boolean searchesOneRange(TableFilter filter) {
    return Filters.conditions(filter).stream()
        .allMatch(condition -> condition.isStart() || condition.isEnd());
  }

  private static boolean hasConditions(Index index) {
    return index.getColumns().length > 0;
  }

  private void stream(TableFilter filter, Index planned) {
    Filters.searchIn(
        filter,
        new SearchIndex(filter.getTable(), planned.getIndexColumns()) {
          @Override
          public Cursor find(
              SessionLocal reader,
              @Nullable SearchRow first,
              @Nullable SearchRow last,
              boolean reverse) {
            return Laziness.with(session, true, () -> planned.find(session, first, last, reverse));
          }
        });
    undo.push(() -> Filters.searchIn(filter, planned));
  }

  void addLookups(Prepared part) {
    List<TableFilter> filters = Filters.of(part);
    limitResults(filters);
    for (TableFilter filter : Shortcut.RESULT_LOOKUPS.isOn() ? filters : List.<TableFilter>of()) {
      lookupsFor(filter).ifPresent(index -> undo.push(index::close));
    }
  }

  /** H2 counts a result's rows, and not their size. */
  private void limitResults(List<TableFilter> filters) {
    filters.stream()
        .map(TableFilter::getSelect)
        .filter(Objects::nonNull)
        .distinct()
        .mapToLong(Execution::rowBytes)
        .max()
        .ifPresent(
            bytes ->
                session
                    .getDatabase()
                    .setMaxMemoryRows(
                        (int)
                            Math.min(
                                Integer.MAX_VALUE,
                                Runtime.getRuntime().maxMemory() / HEAP_PARTS / bytes)));
  }

  private Optional<KeptIndex> lookupsFor(TableFilter filter) {
    Index index = Filters.searched(filter);
    // MERGE changes its table between searches.
    if (!index.equals(filter.getIndex())
        || (statement instanceof MergeUsing merge && reads(filter, merge.getTable()))) {
      return Optional.empty();
    }
    if (index instanceof OwnTableIndex) {
      return Optional.of(KeptIndex.ofScans(filter, () -> index.find(session, null, null, false)));
    }
    if (MatchFunction.isThisFunction(filter.getTable())) {
      return Optional.of(KeptIndex.ofFunction(filter));
    }
    if (index instanceof RegularQueryExpressionIndex planned) {
      return ofSubquery(filter, planned);
    }
    // An index that the user made has an order of its own, on which the plan may rely.
    boolean unordered =
        index instanceof NumberedTable
            || index instanceof QueryExpressionIndex
            || index.getIndexType().isScan();
    return unordered && searchesOneRange(filter) && !Equality.missedBy(filter).isEmpty()
        ? Optional.of(KeptIndex.ofIndex(filter))
        : Optional.empty();
  }

  private static boolean reads(TableFilter filter, Table table) {
    return table.equals(filter.getTable())
        || (filter.getIndex() instanceof QueryExpressionIndex subquery
            && (subquery.getQuery() == null
                || Dependencies.of(List.of(subquery.getQuery())).contains(table)));
  }

  private Optional<KeptIndex> ofSubquery(TableFilter filter, RegularQueryExpressionIndex planned) {
    KeptIndex.Source source;
    if (!hasConditions(planned)) {
      source =
          new SubquerySource(session, planned, 0, () -> planned.find(session, null, null, false));
    } else if ((Filters.conditions(filter).stream().anyMatch(OwnTableIndex::varies)
            || !Equality.missedBy(filter).isEmpty())
        && Filters.conditions(filter).stream().noneMatch(IndexCondition::isSpatialIntersects)) {
      QueryExpressionIndex whole;
      try {
        // It is planned now, since the tables of a match are known only while the statement starts.
        whole =
            (QueryExpressionIndex)
                OwnTableIndex.offerDuring(session, () -> filter.getTable().getScanIndex(session));
      } catch (DbException alreadyTooLate) {
        return Optional.empty();
      }
      source =
          new SubquerySource(
              session,
              planned,
              rowsRead(whole.getQuery()),
              () -> {
                tuneQueryOf(whole, whole.getQuery());
                return whole.find(session, null, null, false);
              });
    } else {
      return Optional.empty();
    }
    return Optional.of(new KeptIndex(filter, planned.getIndexColumns(), source));
  }

  /** About how many rows the tables of a query have. */
  private double rowsRead(Query query) {
    return MatchFunction.tablesReadBy(session, List.of(query)).stream()
        .filter(table -> !(table instanceof QueryExpressionTable || table instanceof FunctionTable))
        .mapToDouble(table -> (double) table.getRowCountApproximation(session))
        .sum();
  }

  /** About how much heap a row of a query's result takes. */
  private static long rowBytes(Select select) {
    return ROW_BYTES
        + select.getExpressions().stream()
            .mapToLong(
                column ->
                    DataType.isCharacterStringType(column.getType().getValueType())
                        ? TEXT_BYTES
                        : VALUE_BYTES)
            .sum();
  }

  @Override
  public void close() {
    while (!undo.isEmpty()) {
      undo.pop().run();
    }
  }
}
