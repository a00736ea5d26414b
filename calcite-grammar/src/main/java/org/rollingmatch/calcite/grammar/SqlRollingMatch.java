package org.rollingmatch.calcite.grammar;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.fun.SqlRowOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * A match, or an ASOF JOIN, in a parse tree.
 *
 * <p>To the rest of Calcite it is an ordinary join, which gives it scopes and nullability. Its
 * expressions are the operands of the join's condition, one for each {@link Slot}. A validator that
 * does not know the clause fails on that condition, and so cannot take the match for a plain join.
 */
@SuppressWarnings("EnumOrdinal") // Calcite addresses operands by position.
public final class SqlRollingMatch extends SqlJoin {
  /**
   * The expressions of a match. USING, KEEP_BY, CHOOSE_BY and MEASURES hold lists, which are never
   * absent.
   */
  public enum Slot {
    MATCH_CONDITION,
    ON,
    USING,
    ROLL,
    TO,
    THROUGH,
    LIMIT,
    BACK_LIMIT,
    FORWARD_LIMIT,
    KEEP_BY,
    TAKE,
    CHOOSE_BY,
    MEASURES
  }

  private static final SqlOperator SLOTS =
      new SqlSpecialOperator("ROLLING MATCH", SqlKind.OTHER) {
        @Override
        public RelDataType deriveType(
            SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
          throw new IllegalStateException("ROLLING MATCH needs a RollingMatchValidator");
        }

        @Override
        public void validateCall(
            SqlCall call,
            SqlValidator validator,
            SqlValidatorScope scope,
            SqlValidatorScope inner) {
          deriveType(validator, scope, call);
        }
      };

  private final Operator operator;

  private SqlRollingMatch(
      SqlParserPos pos, Operator operator, SqlNode left, SqlNode master, SqlNode slots) {
    super(
        pos,
        left,
        SqlLiteral.createBoolean(false, pos),
        joinType(operator.words).symbol(pos),
        master,
        JoinConditionType.ON.symbol(pos),
        slots);
    this.operator = operator;
  }

  private static JoinType joinType(ClauseWords words) {
    return onlyFilters(words) ? JoinType.INNER : JoinType.valueOf(words.joinOrDefault());
  }

  private static boolean onlyFilters(ClauseWords words) {
    return "SEMI".equals(words.join()) || "ANTI".equals(words.join());
  }

  /** The node for a clause that a parser has read. */
  public static SqlRollingMatch of(SqlParserPos pos, SqlNode left, Clause<SqlNode> clause) {
    SqlNode roll = clause.leftRoll;
    if (clause.rollInParentheses && clause.masterRoll == null && roll instanceof SqlIdentifier) {
      // Calcite's parser drops parentheses, but without TO only a bare name will do.
      roll = new SqlRowOperator(" ").createCall(roll.getParserPosition(), roll);
    }
    @Nullable SqlNode[] slots = {
      clause.matchCondition,
      clause.on,
      new SqlNodeList(clause.using, pos),
      roll,
      clause.masterRoll,
      clause.masterEnd,
      clause.limit,
      clause.backLimit,
      clause.forwardLimit,
      new SqlNodeList(clause.keepBy.values, pos),
      clause.count,
      new SqlNodeList(clause.chooseBy.values, pos),
      new SqlNodeList(clause.measures, pos)
    };
    return new SqlRollingMatch(
        pos,
        new Operator(clause.words()),
        left,
        requireNonNull(clause.master),
        SLOTS.createCall(pos, slots));
  }

  public ClauseWords words() {
    return operator.words;
  }

  public @Nullable SqlNode get(Slot slot) {
    return ((SqlCall) requireNonNull(getCondition())).getOperandList().get(slot.ordinal());
  }

  /** The items of a slot that holds a list. */
  public SqlNodeList list(Slot slot) {
    return (SqlNodeList) requireNonNull(get(slot));
  }

  @Override
  public SqlOperator getOperator() {
    return operator;
  }

  /** Carries the words, so that a shuttle's copy of the call keeps them. */
  private static final class Operator extends SqlOperator {
    private final ClauseWords words;

    Operator(ClauseWords words) {
      super(
          "ROLLING MATCH " + words,
          SqlKind.JOIN,
          OPERATOR.getLeftPrec(),
          OPERATOR.getRightPrec(),
          null,
          null,
          null);
      this.words = words;
    }

    @Override
    public SqlSyntax getSyntax() {
      return SqlSyntax.SPECIAL;
    }

    @Override
    public SqlCall createCall(
        @Nullable SqlLiteral qualifier, SqlParserPos pos, @Nullable SqlNode... operands) {
      return new SqlRollingMatch(
          pos,
          this,
          requireNonNull(operands[0]),
          requireNonNull(operands[3]),
          requireNonNull(operands[5]));
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
      SqlRollingMatch match = (SqlRollingMatch) call;
      match.getLeft().unparse(writer, leftPrec, getLeftPrec());
      writer.sep(
          onlyFilters(words)
              ? "ASOF " + words.join() + " JOIN"
              : words.joinOrDefault() + (words.asof() ? " ASOF JOIN" : " ROLLING MATCH"));
      match.getRight().unparse(writer, getRightPrec(), rightPrec);
      value(writer, "MATCH_CONDITION", match.get(Slot.MATCH_CONDITION));
      value(writer, "ON", match.get(Slot.ON));
      list(writer, "USING", match.list(Slot.USING), List.of());
      word(writer, "NULLS ", words.nulls());
      value(writer, "ROLL", match.get(Slot.ROLL));
      word(writer, "", words.strictly() ? "STRICTLY" : null);
      word(writer, "", words.direction());
      value(writer, "TO", match.get(Slot.TO));
      value(writer, "THROUGH", match.get(Slot.THROUGH));
      value(writer, "WITHIN", match.get(Slot.LIMIT));
      boolean back = value(writer, "WITHIN", match.get(Slot.BACK_LIMIT));
      word(writer, "", back ? "BACK" : null);
      boolean forward = value(writer, back ? "AND" : "WITHIN", match.get(Slot.FORWARD_LIMIT));
      word(writer, "", forward ? "FORWARD" : null);
      word(writer, "PREFER ", words.prefer());
      word(writer, "ENDS ", words.ends());
      word(writer, "KEEP ", words.keep());
      list(writer, "BY", match.list(Slot.KEEP_BY), words.keepOrder());
      word(writer, "TAKE ", "ALL".equals(words.take()) ? "ALL" : null);
      value(writer, "TAKE", match.get(Slot.TAKE));
      word(writer, "WITH ", "COUNT_WITH_TIES".equals(words.take()) ? "TIES" : null);
      list(writer, "CHOOSE BY", match.list(Slot.CHOOSE_BY), words.chooseOrder());
      list(writer, "MEASURES", match.list(Slot.MEASURES), List.of());
      word(writer, "WITH ", words.audit() ? "AUDIT" : null);
    }

    private static void word(SqlWriter writer, String prefix, @Nullable String word) {
      if (word != null) {
        writer.keyword(prefix + word);
      }
    }

    private static boolean value(SqlWriter writer, String word, @Nullable SqlNode value) {
      if (value != null) {
        writer.keyword(word);
        value.unparse(writer, 0, 0);
      }
      return value != null;
    }

    private static void list(
        SqlWriter writer, String word, SqlNodeList items, List<ClauseWords.Order> orders) {
      if (items.isEmpty()) {
        return;
      }
      writer.keyword(word);
      SqlWriter.Frame frame = writer.startList("(", ")");
      for (int i = 0; i < items.size(); i++) {
        writer.sep(",");
        items.get(i).unparse(writer, 0, 0);
        if (i < orders.size()) {
          word(writer, "", orders.get(i).descending() ? "DESC" : null);
          word(writer, "NULLS ", orders.get(i).nullsFirst() ? "FIRST" : null);
        }
      }
      writer.endList(frame);
    }
  }
}
