package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Pair;
import org.rollingmatch.calcite.grammar.ClauseWords;
import org.rollingmatch.calcite.grammar.SqlRollingMatch;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.WindowOptions.Take;
import org.rollingmatch.core.bind.ValuePair;

/**
 * A validated match: its options and its expressions, each with its role.
 *
 * <p>It is an operator so that a call of it can stand as the join's condition, which makes Calcite
 * convert all the expressions with the names of both inputs in scope.
 */
final class BoundClause extends SqlSpecialOperator {
  /**
   * What an expression is for. A key's master value follows its left value, as does a merged
   * column's. TO follows ROLL, and FILTER a measure's argument.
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
    KEEP,
    TAKE,
    CHOOSE,
    MEASURES,
    FILTER,
    MERGED
  }

  /** One expression of the clause, and its text for messages. */
  record Expression(Role role, SqlNode value, String text) {}

  private final SqlRollingMatch match;
  private final MatchOptions options;
  private final List<Expression> expressions;
  private final int placeholders;
  private final boolean wrapsMaster;

  /** Whether the roll values are rows or texts. */
  private final boolean ordered;

  BoundClause(
      SqlRollingMatch match, MatchOptions options, List<Expression> expressions, boolean ordered) {
    super("ROLLING MATCH", SqlKind.OTHER);
    this.match = match;
    this.options = options;
    this.expressions = List.copyOf(expressions);
    this.ordered = ordered;
    this.placeholders = Placeholders.count(match, options);
    this.wrapsMaster = Placeholders.wrapsMaster(match, options);
  }

  int placeholders() {
    return placeholders;
  }

  boolean wrapsMaster() {
    return wrapsMaster;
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
    Iterator<ClauseWords.Order> choices = match.words().chooseOrder().iterator();
    Iterator<Measure> measures = options.window().measures().iterator();
    List<ValuePair<RexNode>> merged = new ArrayList<>();
    if (options.window().take() == Take.ALL) {
      builder.takeAll();
    }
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
          case ROLL -> {
            nameFields(builder, values.get(i + 1), expressions.get(i + 1).value());
            builder.roll(value, values.get(i + 1), ordered);
          }
          case MASTER_KEY, TO, FILTER -> {}
          case MERGED -> merged.add(new ValuePair<>(value, values.get(i + 1)));
          case TAKE -> builder.take(value, options.window().take() == Take.COUNT_WITH_TIES);
          case MEASURES -> builder.measure(measures.next(), value, values.get(i + 1));
          case CHOOSE -> {
            ClauseWords.Order order = choices.next();
            builder.chooseBy(value, order.descending(), order.nullsFirst());
          }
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
      if (!merged.isEmpty()) {
        relBuilder.projectPlus(merged.stream().map(key -> coalesce(relBuilder, key)).toList());
      }
    } catch (MatchException e) {
      throw locate(e, expressions, place);
    }
  }

  private static void nameFields(RollingMatchBuilder builder, RexNode row, SqlNode written) {
    if (row.isA(SqlKind.ROW)) {
      Pair.forEach(
          PairedColumns.fields(row),
          RowComparison.fields(written),
          (field, node) -> builder.name(field, ClauseBinder.text(node)));
    }
  }

  /** The type of a merged column. */
  static RelDataType mergedType(RelDataTypeFactory types, RelDataType left, RelDataType master) {
    RelDataType common = types.leastRestrictive(List.of(left, master));
    if (common == null) {
      throw Fault.WRONG_TYPE.error(
          "A RIGHT or FULL match cannot merge a USING column that is %s on the left and %s in the"
              + " master. Write ON.",
          left, master);
    }
    return types.createTypeWithNullability(common, true);
  }

  /**
   * A merged column over the match's output, which numbers both inputs' columns as its condition
   * does.
   */
  private static RexNode coalesce(RelBuilder match, ValuePair<RexNode> key) {
    RexShuttle onOutput =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return match.field(column.getIndex());
          }
        };
    RelDataType type =
        mergedType(match.getTypeFactory(), key.left().getType(), key.master().getType());
    RexBuilder rex = match.getRexBuilder();
    return rex.makeCall(
        type,
        SqlStdOperatorTable.COALESCE,
        List.of(
            rex.makeCast(type, key.left().accept(onOutput)),
            rex.makeCast(type, key.master().accept(onOutput))));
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
