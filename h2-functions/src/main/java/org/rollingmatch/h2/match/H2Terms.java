package org.rollingmatch.h2.match;

import java.util.HashSet;
import java.util.List;
import org.h2.engine.DbObject;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionVisitor;
import org.h2.table.Table;
import org.h2.value.TypeInfo;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;
import org.rollingmatch.h2.type.H2Cell;
import org.rollingmatch.h2.type.H2Keys;

/** How a match's keys, limits and sort items are compared and computed inside H2. */
record H2Terms(H2Queries queries, InputQuery left, InputQuery master)
    implements SqlPlanner.Database<RuntimeException> {
  @Override
  public boolean masterIsTable() {
    return master.storedTable().isPresent();
  }

  @Override
  public boolean testsAlike(SqlMatch.Key key, SqlMatch.KeyTest test) {
    TypeInfo leftType = left.expression(key.left()).getType();
    TypeInfo masterType = master.expression(key.master()).getType();
    return leftType.getValueType() == masterType.getValueType()
        && leftType.getExtTypeInfo() == null
        && H2Keys.testsWithoutFailing(
            masterType, test, constants -> queries.columnTypes("SELECT " + constants));
  }

  @Override
  public void filterMaster(String condition) {
    master.addFilter(condition);
  }

  @Override
  public MatchPlan.Key keyCells(SqlMatch.Key key) {
    TypeInfo common =
        H2Keys.commonType(
            queries.session(),
            left.expression(key.left()).getType(),
            master.expression(key.master()).getType(),
            key.name());
    boolean distinct = !key.nulls().nullsMatch();
    return new MatchPlan.Key(
        left.keyCell(key.left(), common, distinct),
        master.keyCell(key.master(), common, distinct),
        key.nulls(),
        key.name());
  }

  @Override
  public MatchPlan.Key orderedCells(SqlMatch.Key field) {
    return keyCells(field);
  }

  @Override
  public Limit limit(SqlMatch.Term term, Side side, RollDomain domain) {
    Expression expression = left.expression(term.sql());
    if (!isConstant(expression)) {
      return new Limit.PerRow(left.field(term));
    }
    return H2Cell.limit(queries.session(), expression.getValue(queries.session()));
  }

  private static boolean isConstant(Expression expression) {
    HashSet<DbObject> read = new HashSet<>();
    expression.isEverything(ExpressionVisitor.getDependenciesVisitor(read));
    return read.stream().noneMatch(Table.class::isInstance)
        && expression.isEverything(ExpressionVisitor.DETERMINISTIC_VISITOR);
  }

  @Override
  public int sortCell(String sql) {
    return master.cell(sql);
  }

  @Override
  public int outputCell(String sql) {
    return master.cell(sql);
  }

  @Override
  public List<Integer> storedOrderCells() {
    return List.of();
  }
}
