package org.rollingmatch.h2.internal;

import java.util.function.Supplier;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.command.query.SelectUnion;
import org.h2.engine.SessionLocal;
import org.h2.util.HasSQL;

/**
 * H2's lazy execution, under which rows are computed as they are fetched. While it is on, H2 also
 * runs a subquery anew each time, where it would otherwise reuse the result.
 */
public final class Laziness {
  private Laziness() {}

  /** Does some work with lazy execution on or off. */
  public static <T> T with(SessionLocal session, boolean wanted, Supplier<T> work) {
    boolean before = session.isLazyQueryExecution();
    session.setLazyQueryExecution(wanted);
    try {
      return work.get();
    } finally {
      session.setLazyQueryExecution(before);
    }
  }

  /**
   * Whether a query that is started under lazy execution returns before it computes any row, so
   * that the setting can be off by then.
   */
  public static boolean defers(Query query) {
    boolean plain =
        !query.isAnyDistinct()
            && query.getOffset() == null
            && !query.isFetchPercent()
            && !query.isWithTies()
            && query.getForUpdate() == null
            && query.isReadOnly();
    if (query instanceof SelectUnion union) {
      return plain && union.getUnionType() == SelectUnion.UnionType.UNION_ALL && !union.hasOrder();
    }
    return plain
        && query instanceof Select select
        && !select.isGroupQuery()
        && !select.isWindowQuery()
        && (!select.hasOrder() || isSortedByIndex(select));
  }

  /** Whether an index gives a query's rows in the order that it asks for. */
  public static boolean isSortedByIndex(Select select) {
    return select.getPlanSQL(HasSQL.ADD_PLAN_INFORMATION).endsWith("/* index sorted */");
  }
}
