package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.tools.RelBuilder;
import org.rollingmatch.calcite.grammar.ClauseWords;
import org.rollingmatch.calcite.grammar.SqlRollingMatch;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;

/**
 * A validated match: its options and its expressions, each with its role.
 *
 * <p>It is an operator so that a call of it can stand as the join's condition, which makes Calcite
 * convert all the expressions with the names of both inputs in scope.
 */
final class BoundClause extends SqlSpecialOperator {
  /**
   * What an expression is for. A key's master value follows its left value, and TO follows ROLL.
   */
  enum Role {
    KEY,
    NULL_SAFE_KEY,
    UNSTATED_KEY,
    MASTER_KEY,
    CONDITION,
    ROLL,
    TO,
    THROUGH,
    BACK_LIMIT,
    FORWARD_LIMIT,
    KEEP
  }

  /** One expression of the clause, and its text for messages. */
  record Expression(Role role, SqlNode value, String text) {}

  private final SqlRollingMatch match;
  private final MatchOptions options;
  private final List<Expression> expressions;

  BoundClause(SqlRollingMatch match, MatchOptions options, List<Expression> expressions) {
    super("ROLLING MATCH", SqlKind.OTHER);
    this.match = match;
    this.options = options;
    this.expressions = List.copyOf(expressions);
  }

  MatchOptions options() {
    return options;
  }

  /** A call of this operator on all the expressions, to stand as the join's condition. */
  SqlCall asCondition() {
    return createCall(
        match.getParserPosition(), expressions.stream().map(Expression::value).toList());
  }

  /** Replaces the builder's top two nodes with the match, given the converted expressions. */
  void build(RelBuilder relBuilder, List<RexNode> values) {
    RollingMatchBuilder builder = RollingMatchBuilder.on(relBuilder, options);
    if (!(match.getRight() instanceof SqlJoin)) {
      builder.nameMaster(FromColumns.alias(match.getRight()));
    }

    Iterator<ClauseWords.Order> orders = match.words().keepOrder().iterator();
    SqlNode place = match;
    try {
      for (int i = 0; i < expressions.size(); i++) {
        RexNode value = values.get(i);
        place = expressions.get(i).value();
        refuseCorrelatedSubquery(value);
        // A key or ROLL takes the next expression too. If the two are equal, this one's text wins.
        if (i + 1 < expressions.size()) {
          builder.name(values.get(i + 1), expressions.get(i + 1).text());
        }
        builder.name(value, expressions.get(i).text());
        switch (expressions.get(i).role()) {
          case KEY -> builder.key(value, values.get(i + 1));
          case NULL_SAFE_KEY -> builder.nullSafeKey(value, values.get(i + 1));
          case UNSTATED_KEY -> builder.unstatedKey(value, values.get(i + 1));
          case ROLL -> builder.roll(value, values.get(i + 1));
          case MASTER_KEY, TO -> {}
          case CONDITION -> builder.condition(value);
          case THROUGH -> builder.through(value);
          case BACK_LIMIT -> builder.within(Side.BACK, value);
          case FORWARD_LIMIT -> builder.within(Side.FORWARD, value);
          case KEEP -> {
            ClauseWords.Order order = orders.next();
            builder.keepBy(value, order.descending(), order.nullsFirst());
          }
        }
      }
      place = match;
      builder.push();
    } catch (MatchException e) {
      throw locate(e, expressions, place);
    }
  }

  private static void refuseCorrelatedSubquery(RexNode value) {
    for (RexSubQuery subquery : subqueries(value)) {
      if (!RelOptUtil.getVariablesUsed(subquery.rel).isEmpty()) {
        throw Fault.UNSUPPORTED.error(
            "A subquery in the clause cannot use columns from outside itself. Select its value in"
                + " the left input or the master.");
      }
    }
  }

  private static List<RexSubQuery> subqueries(RexNode value) {
    List<RexSubQuery> found = new ArrayList<>();
    if (value instanceof RexSubQuery subquery) {
      found.add(subquery);
    }
    if (value instanceof RexCall call) {
      call.getOperands().forEach(operand -> found.addAll(subqueries(operand)));
    }
    return found;
  }

  /** The error, with the place of the part that it blames, or else of {@code otherwise}. */
  static MatchException locate(
      MatchException error, List<Expression> expressions, SqlNode otherwise) {
    String blamed = error.part().map(Part::name).orElse("");
    SqlParserPos place =
        expressions.stream()
            .filter(expression -> expression.role().name().equals(blamed))
            .map(Expression::value)
            .findFirst()
            .orElse(otherwise)
            .getParserPosition();
    return error.at(place.getLineNum(), place.getColumnNum());
  }
}
