package org.rollingmatch.h2.internal;

import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.h2.expression.condition.Comparison;
import org.h2.index.IndexCondition;
import org.h2.table.Table;
import org.h2.table.TableFilter;

/**
 * The columns of a table on which a query's conditions are stricter than the search that H2 gives
 * an index. That search is the same for {@code =} and IS NOT DISTINCT FROM, so a join would visit
 * every NULL key of one side for each NULL key of the other; and it always includes its bounds.
 *
 * @param notNull compared with {@code =}, and nowhere in a way that NULL passes
 * @param aboveLow given a lower bound by {@code >} alone
 * @param belowHigh given an upper bound by {@code <} alone
 */
public record StrictBounds(BitSet notNull, BitSet aboveLow, BitSet belowHigh) {
  /** All uses of the table count, since H2 misnumbers the filter in a nested join. */
  public static StrictBounds of(Table table, TableFilter... filters) {
    List<IndexCondition> all =
        Stream.of(filters)
            .filter(filter -> table.equals(filter.getTable()))
            .flatMap(filter -> Filters.conditions(filter).stream())
            .toList();
    return new StrictBounds(
        only(all, Comparison.EQUAL, other -> other.getCompareType() == Comparison.EQUAL_NULL_SAFE),
        only(all, Comparison.BIGGER, IndexCondition::isStart),
        only(all, Comparison.SMALLER, IndexCondition::isEnd));
  }

  public static StrictBounds none() {
    return new StrictBounds(new BitSet(), new BitSet(), new BitSet());
  }

  /** The columns that have a condition of one type, and no other that is its rival. */
  private static BitSet only(
      List<IndexCondition> conditions, int type, Predicate<IndexCondition> rival) {
    BitSet with = new BitSet();
    BitSet rivalled = new BitSet();
    for (IndexCondition condition : conditions) {
      boolean ofType = condition.getCompareType() == type;
      if ((ofType || rival.test(condition)) && condition.getColumn().getColumnId() >= 0) {
        (ofType ? with : rivalled).set(condition.getColumn().getColumnId());
      }
    }
    with.andNot(rivalled);
    return with;
  }
}
