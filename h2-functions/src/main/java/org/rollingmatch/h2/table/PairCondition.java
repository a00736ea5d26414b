package org.rollingmatch.h2.table;

import java.util.Map;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;
import org.rollingmatch.h2.lookup.LazyRow;
import org.rollingmatch.h2.match.H2Match;
import org.rollingmatch.h2.type.H2Cell;

/** The terms of ON that need both rows, evaluated by H2 on the pair that the operator is trying. */
final class PairCondition implements PairTest {
  private final SessionLocal session;
  private final Expression condition;
  private final Expression backBound;
  private final Expression forwardBound;
  private @Nullable Object[] left = {};
  private @Nullable Object[] master = {};

  /** Takes the {@link #selectList} from a query over the match's own tables, which is never run. */
  PairCondition(SessionLocal session, Select select) {
    if (select.isGroupQuery() || select.isWindowQuery()) {
      throw SqlPlanner.aggregateInPairTest();
    }
    this.session = session;
    this.condition = select.getExpressions().get(0);
    this.backBound = select.getExpressions().get(1);
    this.forwardBound = select.getExpressions().get(2);
    select
        .getTopTableFilter()
        .visit(filter -> filter.set(new TriedRow((MatchTable) filter.getTable())));
  }

  /** The whole test, and then the condition that bounds the distance on each side. */
  static String selectList(String test, Map<Side, String> bounds) {
    return String.join(
        ", ",
        test,
        bounds.getOrDefault(Side.BACK, "TRUE"),
        bounds.getOrDefault(Side.FORWARD, "TRUE"));
  }

  @Override
  public boolean endsAt(
      Side side,
      @Nullable Object[] leftRow,
      @Nullable Object[] masterRow,
      @Nullable Object[] farthest) {
    left = leftRow;
    master = masterRow;
    return !(side == Side.BACK ? backBound : forwardBound).getBooleanValue(session);
  }

  @Override
  public boolean test(@Nullable Object[] leftRow, @Nullable Object[] masterRow) {
    left = leftRow;
    master = masterRow;
    return condition.getBooleanValue(session);
  }

  private final class TriedRow extends LazyRow {
    private final MatchTable table;

    TriedRow(MatchTable table) {
      this.table = table;
    }

    @Override
    public int getColumnCount() {
      return table.getColumns().length;
    }

    @Override
    public Value getValue(int column) {
      H2Match.Output output = table.output(column);
      return H2Cell.value((output.origin() == SqlMatch.Origin.LEFT ? left : master)[output.cell()]);
    }
  }
}
