package org.rollingmatch.files.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.h2.command.query.Select;
import org.h2.command.query.SelectStandIn;
import org.h2.command.query.SelectSteps;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionVisitor;
import org.h2.expression.Rownum;
import org.h2.message.DbException;
import org.h2.result.LazyResult;
import org.h2.result.ResultInterface;
import org.h2.result.ResultTarget;
import org.h2.result.SortOrder;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.h2.internal.Laziness;
import org.rollingmatch.h2.internal.QueryFields;
import org.rollingmatch.h2.type.H2Cell;

/**
 * Runs a SELECT whose sort, groups or windows may not fit the heap, and gives the rows that H2
 * would, in its order. H2 itself holds all groups and windows in memory, and sorts on disk by
 * inserting each row into a tree, which takes minutes for a million. It also runs any SELECT that
 * has {@link Totals}, since those are faster.
 */
final class LargeSelect extends SelectStandIn {
  private enum Work {
    SORT,
    GROUPS,
    WINDOWS
  }

  private final Work work;
  private final SelectSteps steps;
  private final Consumer<Runnable> atEnd;
  private boolean computing;
  private boolean leftToCaller;

  private LargeSelect(Select select, Work work, Consumer<Runnable> atEnd) {
    super(select);
    this.work = work;
    this.steps = new SelectSteps(select);
    this.atEnd = atEnd;
  }

  /**
   * The stand-in for a query, if it has such work and we can do it.
   *
   * @param large whether its rows may not fit the heap
   * @param atEnd is given what frees a result, in case its reader does not close it
   */
  static Optional<LargeSelect> of(Select select, boolean large, Consumer<Runnable> atEnd) {
    if (select.isFetchPercent()
        || select.isWithTies()
        || select.getForUpdate() != null
        || select.isQuickAggregateQuery()
        || (select.isAnyDistinct() && !select.isStandardDistinct())) {
      return Optional.empty();
    }
    return work(select)
        .filter(work -> large || (work == Work.GROUPS && Totals.of(select).isPresent()))
        .map(work -> new LargeSelect(select, work, atEnd));
  }

  private static Optional<Work> work(Select select) {
    // ROWNUM depends on how many rows went before, in the very order of H2's own steps.
    if (!select.isAnyDistinct()
        && select.isGroupQuery() != select.isWindowQuery()
        && !QueryFields.isGroupSorted(select)
        && DeferredRows.partsOfResult(select, Rownum.class).isEmpty()
        && !Laziness.isSortedByIndex(select)) {
      List<Expression> keys =
          select.isGroupQuery() ? Grouping.keys(select) : Windowing.keys(select);
      if ((!keys.isEmpty() || Totals.of(select).isPresent())
          && keys.stream()
              .allMatch(key -> key.isEverything(ExpressionVisitor.DETERMINISTIC_VISITOR))) {
        return Optional.of(select.isGroupQuery() ? Work.GROUPS : Work.WINDOWS);
      }
    }
    return select.getSortOrder() == null || Laziness.isSortedByIndex(select)
        ? Optional.empty()
        : Optional.of(Work.SORT);
  }

  /** Makes the result outlive the execution, as that of a statement must. Its reader closes it. */
  void leaveResultToCaller() {
    leftToCaller = true;
  }

  @Override
  protected @Nullable ResultInterface queryWithoutCache(
      long maxRows, @Nullable ResultTarget target) {
    SelectSteps.Slice slice = steps.slice(maxRows);
    RowSorter rows = sorter();
    if (!leftToCaller) {
      atEnd.accept(rows::close);
    }
    computing = true;
    try {
      if (slice.fetch() != 0) {
        compute(rows);
      }
      Rows result = new Rows(rows, slice);
      if (target == null) {
        return result;
      }
      while (result.next()) {
        target.addRow(result.currentRow());
      }
      result.close();
      return null;
    } catch (RuntimeException e) {
      rows.close();
      throw e instanceof MatchException ours ? DbException.convert(ours.toSqlException()) : e;
    } finally {
      computing = false;
    }
  }

  /**
   * Sorts by ORDER BY, and then as H2 would have the rows before it sorts: by group, or as they
   * came.
   */
  private RowSorter sorter() {
    List<TypeInfo> types = new ArrayList<>();
    select
        .getExpressions()
        .subList(0, steps.resultColumns())
        .forEach(column -> types.add(column.getType()));
    List<RowSorter.By> order = new ArrayList<>();
    SortOrder sort = select.getSortOrder();
    for (int i = 0; sort != null && i < sort.getQueryColumnIndexes().length; i++) {
      order.add(new RowSorter.By(sort.getQueryColumnIndexes()[i], sort.getSortTypes()[i]));
    }
    for (Expression key : work == Work.GROUPS ? Grouping.keys(select) : List.<Expression>of()) {
      order.add(new RowSorter.By(types.size(), SortOrder.ASCENDING));
      types.add(key.getType());
    }
    return new RowSorter(session, types, order, this::checkWhileComputing);
  }

  /** Once the rows are being fetched, the session's deadline is that of another statement. */
  private void checkWhileComputing() {
    if (computing) {
      select.checkCanceled();
    }
  }

  private void compute(RowSorter rows) {
    switch (work) {
      case GROUPS -> new Grouping(select, rows).run();
      case WINDOWS -> new Windowing(select, rows).run();
      case SORT ->
          steps.runUnsorted(
              new ResultTarget() {
                @Override
                public void addRow(Value... values) {
                  rows.add(rows.count(), values);
                }

                @Override
                public long getRowCount() {
                  return rows.count();
                }

                @Override
                public void limitsWereApplied() {}
              });
    }
  }

  /** The sorted rows. They are all computed, so they can be counted and read again. */
  private final class Rows extends LazyResult {
    private final RowSorter rows;
    private final long offset;
    private final long count;
    private RowStream stream = () -> null;
    private long given;

    Rows(RowSorter rows, SelectSteps.Slice slice) {
      super(select.getSession(), select.getExpressions().toArray(Expression[]::new));
      this.rows = rows;
      offset = slice.offset();
      long rest = Math.max(0, rows.count() - offset);
      count = slice.fetch() < 0 ? rest : Math.min(rest, slice.fetch());
      reset();
    }

    @Override
    public void reset() {
      super.reset();
      given = 0;
      stream = rows.sorted();
      for (long skipped = 0; count > 0 && skipped < offset; skipped++) {
        stream.next();
      }
    }

    @Override
    protected Value @Nullable [] fetchNextRow() {
      try {
        return given++ < count
            ? H2Cell.values(requireNonNull(stream.next()).cells(), steps.resultColumns())
            : null;
      } catch (MatchException e) {
        throw DbException.convert(e.toSqlException());
      }
    }

    @Override
    public int getVisibleColumnCount() {
      return getColumnCount();
    }

    @Override
    public boolean isLazy() {
      return false;
    }

    @Override
    public long getRowCount() {
      return count;
    }

    @Override
    public void close() {
      super.close();
      rows.close();
    }
  }
}
