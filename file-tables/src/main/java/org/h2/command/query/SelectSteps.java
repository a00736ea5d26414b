package org.h2.command.query;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.h2.expression.Expression;
import org.h2.expression.analysis.DataAnalysisOperation;
import org.h2.result.ResultTarget;
import org.h2.result.SortOrder;
import org.h2.table.TableFilter;
import org.h2.value.Value;

/** The steps by which H2 runs a SELECT, which it offers only within its package. */
public final class SelectSteps {
  /** The rows to skip, and then the most to give, which is negative for all. */
  public record Slice(long offset, long fetch) {}

  private final Select select;

  public SelectSteps(Select select) {
    this.select = select;
  }

  /** The visible columns, and after them those that only ORDER BY has. */
  public int resultColumns() {
    return select.resultColumnCount;
  }

  /** The positions, among the query's expressions, of those of GROUP BY. */
  public int[] groupColumns() {
    return select.groupIndex == null ? new int[0] : select.groupIndex.clone();
  }

  public Slice slice(long maxRows) {
    Query.OffsetFetch slice = select.getOffsetFetch(maxRows);
    return new Slice(slice.offset, slice.fetch);
  }

  /** Has H2 compute all rows as if there were no ORDER BY, OFFSET or FETCH. */
  public void runUnsorted(ResultTarget target) {
    SortOrder sort = select.sort;
    Expression offset = select.offsetExpr;
    Expression fetch = select.fetchExpr;
    select.sort = null;
    select.offsetExpr = null;
    select.fetchExpr = null;
    try {
      select.queryWithoutCache(0, target);
    } finally {
      select.sort = sort;
      select.offsetExpr = offset;
      select.fetchExpr = fetch;
    }
  }

  /** Starts H2's own scan of FROM, and returns what puts the filters on its next row. */
  public BooleanSupplier startScan() {
    TableFilter top = select.topTableFilter;
    top.startQuery(select.getSession());
    top.reset();
    top.lock(select.getSession());
    return top::next;
  }

  /**
   * Whether the row that the filters are on passes WHERE, if it is to have a number in the result.
   */
  public boolean passes(long rowNumber) {
    select.setCurrentRowNumber(rowNumber);
    return select.isConditionMet();
  }

  /** Starts to gather groups, or the rows of windows, from nothing. */
  public SelectGroups startGroups() {
    if (select.groupData == null) {
      select.setGroupData(
          SelectGroups.getInstance(
              select.getSession(), select.expressions, select.isGroupQuery, select.groupIndex));
    } else {
      select.updateAgg(select.expressions.size(), DataAnalysisOperation.STAGE_RESET);
    }
    select.groupData.reset();
    return select.groupData;
  }

  /** Adds the row that the filters are on. */
  public void gather() {
    select.groupData.nextSource();
    select.updateAgg(
        select.expressions.size(),
        select.isGroupQuery
            ? DataAnalysisOperation.STAGE_GROUP
            : DataAnalysisOperation.STAGE_WINDOW);
  }

  /** The result's row for the current group, unless HAVING drops it. */
  public Optional<Value[]> groupRow(Value[] key) {
    return Optional.ofNullable(select.createGroupSortedRow(key, select.expressions.size()));
  }
}
