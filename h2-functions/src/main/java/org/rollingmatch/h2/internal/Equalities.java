package org.rollingmatch.h2.internal;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.List;
import org.h2.expression.condition.Comparison;
import org.h2.index.IndexCondition;
import org.h2.table.Table;
import org.h2.table.TableFilter;

/**
 * Tells {@code =} from IS NOT DISTINCT FROM. H2 gives an index the same search for both, so a join
 * would visit every NULL key of one side for each NULL key of the other.
 */
public final class Equalities {
  private Equalities() {}

  /**
   * The columns of a table that a query compares with {@code =}, and nowhere in a way that NULL
   * passes. All uses of the table count, since H2 misnumbers the filter in a nested join.
   */
  public static BitSet strict(Table table, TableFilter[] filters) {
    BitSet equal = new BitSet();
    BitSet nullSafe = new BitSet();
    for (TableFilter filter : filters) {
      for (Object each : table.equals(filter.getTable()) ? conditions(filter) : List.of()) {
        IndexCondition condition = (IndexCondition) each;
        int type = condition.getCompareType();
        if ((type == Comparison.EQUAL || type == Comparison.EQUAL_NULL_SAFE)
            && condition.getColumn().getColumnId() >= 0) {
          (type == Comparison.EQUAL ? equal : nullSafe).set(condition.getColumn().getColumnId());
        }
      }
    }
    equal.andNot(nullSafe);
    return equal;
  }

  private static List<?> conditions(TableFilter filter) {
    return (List<?>)
        requireNonNull(
            Internals.read(Internals.field(TableFilter.class, "indexConditions"), filter));
  }
}
