package org.rollingmatch.calcite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.dialect.CalciteSqlDialect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.BoundClause.Expression;
import org.rollingmatch.calcite.BoundClause.Role;
import org.rollingmatch.calcite.grammar.SqlRollingMatch;
import org.rollingmatch.calcite.grammar.SqlRollingMatch.Slot;
import org.rollingmatch.calcite.rel.ComputedTypes;
import org.rollingmatch.calcite.runtime.CalciteCells;
import org.rollingmatch.calcite.syntax.ClauseSyntax;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.bind.AsofCondition;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.Reads;
import org.rollingmatch.core.bind.SharedName;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;

/** Resolves and types the expressions of one match, whose two inputs have been validated. */
final class ClauseBinder {
  private final RollingMatchValidator validator;
  private final SqlRollingMatch match;
  private final SqlValidatorScope scope;
  private final FromColumns left;
  private final FromColumns master;
  private final FromColumns both;
  private final CalciteTerms.Parsed rules = new CalciteTerms.Parsed(this::reads);
  private final List<Expression> expressions = new ArrayList<>();

  /** Each left and master key, without the casts that Calcite adds. */
  private final List<ValuePair<SqlNode>> writtenKeys = new ArrayList<>();

  /** The node that an error points at, unless it blames a part of the clause. */
  private SqlNode place;

  ClauseBinder(RollingMatchValidator validator, SqlRollingMatch match, SqlValidatorScope scope) {
    this.validator = validator;
    this.match = match;
    this.scope = scope;
    this.left = new FromColumns(validator, match.getLeft());
    this.master = new FromColumns(validator, match.getRight());
    this.both = new FromColumns(validator, match);
    this.place = match;
  }

  BoundClause bind() {
    try {
      MatchOptions options = match.words().asof() ? bindAsof() : bindRolling();
      bindLimits();
      bindOrders();
      place = match;
      ClauseSyntax.limitedSides(match.get(Slot.BACK_LIMIT), match.get(Slot.FORWARD_LIMIT))
          .forEach(options::checkLimitOn);
      if (Placeholders.wrapsMaster(match, options)) {
        definePlaceholders(options);
      }
      return new BoundClause(match, options, expressions, isOrdered());
    } catch (MatchException e) {
      throw BoundClause.locate(e, expressions, place);
    }
  }

  private MatchOptions bindRolling() {
    match.list(Slot.USING).forEach(this::using);
    conjuncts(match.get(Slot.ON)).forEach(this::condition);
    SqlNode leftRoll = requireNonNull(match.get(Slot.ROLL));
    SqlNode masterRoll = match.get(Slot.TO);
    String shared = validator.sharedRoll(match);
    if (masterRoll != null) {
      roll(value(Role.ROLL, leftRoll, left), value(Role.TO, masterRoll, master));
    } else if (shared != null) {
      roll(column(Role.ROLL, leftRoll, left), column(Role.TO, leftRoll, master));
    } else {
      place = leftRoll;
      throw SharedName.ROLL.notBare(text(leftRoll).strip());
    }
    add(Role.THROUGH, match.get(Slot.THROUGH), master, type(Role.TO));
    place = match;
    return options(match);
  }

  private void bindLimits() {
    RelDataType rollType = type(Role.TO);
    // JDBC has no interval type, so a parameter that limits a time is text, such as '3 minutes'.
    RelDataTypeFactory types = validator.getTypeFactory();
    boolean number = SqlTypeUtil.isNumeric(rollType) || SqlTypeUtil.isDate(rollType);
    RelDataType limitType = types.createSqlType(number ? SqlTypeName.DOUBLE : SqlTypeName.VARCHAR);
    if (add(Role.BACK_LIMIT, match.get(Slot.LIMIT), left, limitType)) {
      Expression limit = Util.last(expressions);
      expressions.add(new Expression(Role.FORWARD_LIMIT, limit.value(), limit.text()));
    }
    add(Role.BACK_LIMIT, match.get(Slot.BACK_LIMIT), left, limitType);
    add(Role.FORWARD_LIMIT, match.get(Slot.FORWARD_LIMIT), left, limitType);
  }

  /** Binds KEEP BY, and what the match makes of its window. */
  private void bindOrders() {
    RelDataType unknown = validator.getUnknownType();
    match.list(Slot.KEEP_BY).forEach(item -> add(Role.KEEP, item, master, unknown));
    // As a DOUBLE, a parameter is not rounded to a whole number before it is checked.
    add(
        Role.TAKE,
        match.get(Slot.TAKE),
        left,
        validator.getTypeFactory().createSqlType(SqlTypeName.DOUBLE));
    match.list(Slot.CHOOSE_BY).forEach(item -> add(Role.CHOOSE, item, master, unknown));
    for (SqlNode item : match.list(Slot.MEASURES)) {
      MeasureCall call = MeasureCall.of(item);
      add(Role.MEASURES, call.argument(), master, unknown);
      Expression filter = value(Role.FILTER, call.filter(), master);
      validator.validateCondition(scope, filter.value());
      expressions.add(filter);
    }
  }

  /** Whether the roll values are rows, or the texts of an ASOF JOIN. */
  private boolean isOrdered() {
    return Stream.of(Role.ROLL, Role.TO)
            .anyMatch(role -> expression(role).value().getKind() == SqlKind.ROW)
        || (match.words().asof()
            && RollDomain.areText(
                CalciteCells.cell(type(Role.ROLL)).kind(),
                CalciteCells.cell(type(Role.TO)).kind()));
  }

  private void definePlaceholders(MatchOptions options) {
    RelDataType leftType = type(Role.ROLL);
    RelDataType masterType = type(Role.TO);
    RollDomain domain =
        isOrdered()
            ? RollDomain.ORDER
            : RollDomain.of(
                CalciteCells.cell(leftType).kind(),
                expression(Role.ROLL).text(),
                CalciteCells.cell(masterType).kind(),
                expression(Role.TO).text(),
                Part.TO);
    List<RelDataType> arguments =
        expressions.stream()
            .filter(each -> each.role() == Role.MEASURES)
            .map(this::typeOf)
            .toList();
    List<RelDataType> merged = new ArrayList<>();
    for (SqlNode name : Placeholders.mergedNames(match, options)) {
      Expression ofLeft = column(Role.MERGED, name, left);
      Expression ofMaster = column(Role.MASTER_KEY, name, master);
      expressions.addAll(List.of(ofLeft, ofMaster));
      merged.add(
          BoundClause.mergedType(validator.getTypeFactory(), typeOf(ofLeft), typeOf(ofMaster)));
    }
    ComputedTypes types =
        new ComputedTypes(validator.getTypeFactory(), domain, leftType, masterType, arguments::get);
    validator.placeholders().define(match, options, types::of, merged);
  }

  /**
   * The options that the words of a match give. Those of an ASOF JOIN lack what its inequality
   * decides.
   *
   * @throws MatchException if they contradict each other
   */
  static MatchOptions options(SqlRollingMatch match) {
    MatchOptions options = ClauseSyntax.options(match.words(), match.get(Slot.THROUGH) != null);
    return options.withWindow(
        options
            .window()
            .withMeasures(
                match.list(Slot.MEASURES).stream()
                    .map(item -> MeasureCall.of(item).measure())
                    .toList()));
  }

  private MatchOptions bindAsof() {
    MatchOptions written = options(match);
    SqlNode matchCondition = match.get(Slot.MATCH_CONDITION);
    List<SqlNode> using = match.list(Slot.USING);
    if (AsofCondition.rollsOnUsing(matchCondition != null, !using.isEmpty())) {
      SqlNode last = Util.last(using);
      Util.skipLast(using).forEach(this::using);
      roll(column(Role.ROLL, last, left), column(Role.TO, last, master));
      return AsofCondition.usingOptions(written);
    }
    using.forEach(this::using);
    List<SqlNode> on = conjuncts(match.get(Slot.ON));
    AsofCondition<SqlNode> asof = AsofCondition.split(rules, conjuncts(matchCondition), on);
    asof.otherTerms().forEach(this::condition);
    place = match;
    // The operands alone: Calcite would cast them to a common type, which may round.
    Comparison<SqlNode> inequality = asof.roll();
    roll(value(Role.ROLL, inequality.first(), left), value(Role.TO, inequality.second(), master));
    return asof.options(written);
  }

  /**
   * The terms that AND joins, with every name qualified. A bare USING or ROLL name means the
   * left's.
   */
  private List<SqlNode> conjuncts(@Nullable SqlNode condition) {
    List<SqlNode> conjuncts = new ArrayList<>();
    if (condition != null && condition.getKind() == SqlKind.AND) {
      ((SqlCall) condition).getOperandList().forEach(part -> conjuncts.addAll(conjuncts(part)));
    } else if (condition != null) {
      both.qualify(condition, both::shares);
      conjuncts.add(validator.expand(condition, scope));
    }
    return conjuncts;
  }

  private Reads reads(SqlNode expression) {
    return Reads.of(left.areReadBy(expression), master.areReadBy(expression));
  }

  /** Which operand of a key is the left value: 0 or 1. */
  private int leftOperand(SqlCall comparison) {
    return left.areReadBy(comparison.operand(0)) ? 0 : 1;
  }

  private void using(SqlNode name) {
    SqlNode leftKey = column(Role.KEY, name, left).value();
    SqlNode masterKey = column(Role.MASTER_KEY, name, master).value();
    SqlCall equality =
        SqlStdOperatorTable.EQUALS.createCall(name.getParserPosition(), leftKey, masterKey);
    key(keyRole(ClauseSyntax.usingNulls(match.words())), equality, text(name));
  }

  private static Role keyRole(MatchPlan.NullKeys nulls) {
    return switch (nulls) {
      case DISTINCT -> Role.KEY;
      case MATCH -> Role.NULL_SAFE_KEY;
      case UNSTATED, UNDECIDED -> Role.UNSTATED_KEY;
    };
  }

  /**
   * Adds a term of ON. Keys are told apart here, where their casts can still be chosen. The builder
   * gives each other term its role.
   */
  private void condition(SqlNode term) {
    boolean equates = rules.asComparison(term).filter(Comparison::isEquality).isPresent();
    Optional<RowComparison> rows = RowComparison.of(term);
    Optional<Comparison<SqlNode>> key = rules.asKey(term);
    if (equates && rows.isPresent()) {
      rows.get().ofFields().forEach(this::condition);
    } else if (key.isPresent()) {
      key(keyRole(key.get().nullKeys()), (SqlCall) term, text(key.get().second()));
    } else {
      validator.validateCondition(scope, term);
      expressions.add(new Expression(Role.CONDITION, term, text(term)));
    }
  }

  /**
   * Adds a key. Validating its equality makes Calcite cast the operands to a common type. Those
   * casts are kept, except for two exact numbers or two texts, which are compared as they are.
   */
  private void key(Role role, SqlCall equality, String text) {
    List<SqlNode> operands = List.copyOf(equality.getOperandList());
    int first = leftOperand(equality);
    writtenKeys.add(new ValuePair<>(operands.get(first), operands.get(1 - first)));
    operands.forEach(
        operand -> validator.validateValue(scope, operand, validator.getUnknownType()));
    if (!operands.stream()
        .allMatch(operand -> SqlTypeUtil.isExactNumeric(validator.deriveType(scope, operand)))) {
      validator.validateCondition(scope, equality);
      if (!operands.stream()
          .allMatch(operand -> SqlTypeUtil.isCharacter(validator.deriveType(scope, operand)))) {
        operands = equality.getOperandList();
      }
    }
    expressions.add(new Expression(role, operands.get(first), text));
    expressions.add(new Expression(Role.MASTER_KEY, operands.get(1 - first), text));
  }

  private void roll(Expression leftRoll, Expression masterRoll) {
    List<ValuePair<SqlNode>> fields =
        ValuePair.ofFields(
            RowComparison.fields(leftRoll.value()),
            RowComparison.fields(masterRoll.value()),
            new ValuePair<>(leftRoll.text(), masterRoll.text()));
    for (ValuePair<SqlNode> field : fields) {
      // A parameter or NULL takes the type of the other side.
      boolean masterFirst =
          !(field.master() instanceof SqlDynamicParam
              || SqlUtil.isNullLiteral(field.master(), false));
      SqlNode typed = masterFirst ? field.master() : field.left();
      validator.validateValue(scope, typed, validator.getUnknownType());
      validator.validateValue(
          scope, masterFirst ? field.left() : field.master(), validator.deriveType(scope, typed));
    }
    // A row needs a type of its own to be converted.
    Stream.of(leftRoll, masterRoll).forEach(this::typeOf);
    expressions.add(leftRoll);
    expressions.add(masterRoll);
    ValuePair.checkRollIsNoKey(
        fields,
        leftRoll.text(),
        writtenKeys,
        (key, roll) -> SqlNode.equalDeep(key, roll, Litmus.IGNORE));
  }

  /** Adds an expression if there is one. A parameter or NULL takes the given type. */
  private boolean add(Role role, @Nullable SqlNode node, FromColumns side, RelDataType type) {
    if (node != null) {
      Expression expression = value(role, node, side);
      validator.validateValue(scope, expression.value(), type);
      expressions.add(expression);
    }
    return node != null;
  }

  /** An expression in which a bare name means a column of the given side, if that side has one. */
  private Expression value(Role role, SqlNode node, FromColumns side) {
    String text = text(node);
    side.qualify(node, name -> true);
    return new Expression(role, validator.expand(node, scope), text);
  }

  /** One side's column of a name that both sides must have. */
  private Expression column(Role role, SqlNode node, FromColumns side) {
    place = node;
    String name = ((SqlIdentifier) node).getSimple();
    String where = side == left ? "left input" : "master";
    if (!side.has(name)) {
      throw Fault.UNKNOWN_COLUMN.error(
          "The %s has no column %s. Where the names differ, use ON, or ROLL ... TO.", where, name);
    }
    SqlNode column =
        side.find(name)
            .orElseThrow(
                () ->
                    Fault.AMBIGUOUS_NAME.error(
                        "The %s has several columns named %s. Say which with ON, or ROLL ... TO.",
                        where, name));
    return new Expression(
        role, validator.expand(column.clone(node.getParserPosition()), scope), name);
  }

  private Expression expression(Role role) {
    return expressions.stream().filter(each -> each.role() == role).findFirst().orElseThrow();
  }

  private RelDataType type(Role role) {
    return typeOf(expression(role));
  }

  private RelDataType typeOf(Expression expression) {
    return validator.deriveType(scope, expression.value());
  }

  static String text(SqlNode node) {
    return node.toSqlString(
            config ->
                config
                    .withDialect(CalciteSqlDialect.DEFAULT)
                    .withAlwaysUseParentheses(false)
                    .withQuoteAllIdentifiers(false))
        .getSql();
  }
}
