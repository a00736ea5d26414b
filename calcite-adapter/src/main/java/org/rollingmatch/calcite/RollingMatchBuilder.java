package org.rollingmatch.calcite;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.rel.LogicalRollingMatch;
import org.rollingmatch.calcite.rel.MatchCondition;
import org.rollingmatch.calcite.rel.MatchLimit;
import org.rollingmatch.calcite.runtime.CalciteCells;
import org.rollingmatch.calcite.source.JdbcSources;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.Reads;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.MatchPlan.NullKeys;

/**
 * Builds a {@link LogicalRollingMatch} on a {@link RelBuilder}, whose top two nodes are the left
 * input and the master. Expressions are written as for a join's condition.
 *
 * <pre>{@code
 * b.scan("TRADES").scan("QUOTES");
 * RollingMatchBuilder.on(b, MatchOptions.of(Join.LEFT, Direction.BACK, false))
 *     .key(b.field(2, 0, "SYM"), b.field(2, 1, "SYM"))
 *     .roll(b.field(2, 0, "TS"), b.field(2, 1, "TS"))
 *     .push();
 * }</pre>
 *
 * <p>The result has the left columns, the master's, and then any computed columns, such as those of
 * WITH AUDIT. Measures take the place of the master's columns, and SEMI and ANTI give none.
 */
public final class RollingMatchBuilder {
  private record KeyPair(RexNode left, RexNode master, NullKeys nulls) {}

  private final RelBuilder builder;
  private final RexBuilder rex;
  private final MatchOptions given;
  private final List<String> columnNames = new ArrayList<>();
  private final int leftCount;
  private final StoredOrder storedOrder;
  private final MatchInput left;
  private final MatchInput master;
  private final PairedColumns paired;
  private final CalciteTerms.Converted rules = new CalciteTerms.Converted(this::reads);

  private final Map<RexNode, String> names = new HashMap<>();
  private final List<MatchPlan.Key> keys = new ArrayList<>();
  private final List<ValuePair<RexNode>> keyValues = new ArrayList<>();
  private final List<RexNode> leftConditions = new ArrayList<>();
  private final List<RexNode> masterFilters = new ArrayList<>();
  private final PairTests pairTests = new PairTests();
  private final WindowValues window = new WindowValues();
  private final Map<Side, MatchLimit> limits = new EnumMap<>(Side.class);
  private final List<MatchPlan.SortItem> keepBy = new ArrayList<>();
  private String masterName = "The master";
  private PairedColumns.@Nullable Roll rollValues;
  private Optional<Field> end = Optional.empty();

  private RollingMatchBuilder(RelBuilder builder, MatchOptions options) {
    this.builder = builder;
    this.rex = builder.getRexBuilder();
    this.given = options;
    columnNames.addAll(builder.peek(1).getRowType().getFieldNames());
    leftCount = columnNames.size();
    columnNames.addAll(builder.peek().getRowType().getFieldNames());
    storedOrder = StoredOrder.of(builder.peek());
    left = new MatchInput(builder.peek(1), 0);
    master = new MatchInput(storedOrder.master(), leftCount);
    paired = new PairedColumns(left, master, rex);
  }

  /** Starts a match of the builder's top two nodes. They stay there until {@link #push}. */
  public static RollingMatchBuilder on(RelBuilder builder, MatchOptions options) {
    return new RollingMatchBuilder(builder, options);
  }

  /** Adds a key that is compared by {@code =}. */
  public RollingMatchBuilder key(RexNode leftValue, RexNode masterValue) {
    return key(new KeyPair(leftValue, masterValue, NullKeys.DISTINCT));
  }

  /** Adds a key that is compared by IS NOT DISTINCT FROM. */
  public RollingMatchBuilder nullSafeKey(RexNode leftValue, RexNode masterValue) {
    return key(new KeyPair(leftValue, masterValue, NullKeys.MATCH));
  }

  /** Adds a key of a USING that says nothing about NULLs. */
  void unstatedKey(RexNode leftValue, RexNode masterValue) {
    key(new KeyPair(leftValue, masterValue, NullKeys.UNSTATED));
  }

  /** Adds terms of ON. Equalities between the two sides become keys. */
  public RollingMatchBuilder condition(RexNode condition) {
    for (RexNode expanded : RelOptUtil.conjunctions(condition)) {
      RexNode term =
          expanded instanceof RexCall call
              ? RelOptUtil.collapseExpandedIsNotDistinctFromExpr(call, rex)
              : expanded;
      switch (rules.roleOf(term)) {
        case KEY -> {
          Comparison<RexNode> key = rules.asKey(term).orElseThrow();
          key(new KeyPair(key.first(), key.second(), key.nullKeys()));
        }
        case MASTER_FILTER -> masterFilters.add(term);
        case LEFT_CONDITION -> leftConditions.add(term);
        case PAIR_TEST -> pairTests.add(term);
      }
    }
    return this;
  }

  /** Sets the two roll values. Rows are calls of ROW. */
  public RollingMatchBuilder roll(RexNode leftValue, RexNode masterValue) {
    return roll(leftValue, masterValue, leftValue.isA(SqlKind.ROW));
  }

  /** Sets roll values that may be {@code ordered}: rows or texts, which have no distance. */
  RollingMatchBuilder roll(RexNode leftValue, RexNode masterValue, boolean ordered) {
    rollValues =
        paired.roll(
            new ValuePair<>(
                ofLeft(leftValue, "ROLL", Part.ROLL), ofMaster(masterValue, "TO", Part.TO)),
            ordered,
            this::name);
    return this;
  }

  /** Sets the end of each master row. The options must ask for THROUGH. */
  public RollingMatchBuilder through(RexNode masterEnd) {
    end = Optional.of(masterField(masterEnd, "THROUGH", Part.THROUGH));
    return this;
  }

  /** Sets one side's limit: a literal, a parameter or an expression of the left row. */
  public RollingMatchBuilder within(Side side, RexNode limit) {
    Part part = side == Side.BACK ? Part.BACK_LIMIT : Part.FORWARD_LIMIT;
    RexNode value = reduce(ofLeft(limit, "WITHIN", part));
    if (!(value instanceof RexLiteral || value instanceof RexDynamicParam)) {
      value = new RexInputRef(left.column(value), value.getType());
    }
    limits.put(side, new MatchLimit(value, name(limit)));
    return this;
  }

  /** Adds an item of KEEP ... BY. */
  public RollingMatchBuilder keepBy(RexNode masterValue, boolean descending, boolean nullsFirst) {
    keepBy.add(
        new MatchPlan.SortItem(
            sorted(masterValue, "KEEP BY", Part.KEEP).index(), descending, nullsFirst));
    return this;
  }

  /** Sets TAKE ALL. */
  public RollingMatchBuilder takeAll() {
    window.takeAll();
    return this;
  }

  /** Sets TAKE with a count, which is a literal or a parameter. */
  public RollingMatchBuilder take(RexNode count, boolean withTies) {
    window.take(new MatchLimit(count, name(count)), withTies);
    return this;
  }

  /** Adds an item of CHOOSE BY. */
  public RollingMatchBuilder chooseBy(RexNode masterValue, boolean descending, boolean nullsFirst) {
    window.chooseBy(
        new MatchPlan.SortItem(
            sorted(masterValue, "CHOOSE BY", Part.CHOOSE).index(), descending, nullsFirst));
    return this;
  }

  /**
   * Adds a measure of a master value. {@code COUNT(*)} is the count of any literal that is not
   * NULL.
   */
  public RollingMatchBuilder measure(Measure measure, RexNode masterValue) {
    return measure(measure, masterValue, rex.makeLiteral(true));
  }

  /** Adds a measure with a FILTER. */
  public RollingMatchBuilder measure(Measure measure, RexNode masterValue, RexNode filter) {
    for (RexNode part : List.of(masterValue, filter)) {
      if (readsLeft(part)) {
        throw Measure.readsLeft(name(part));
      }
    }
    RexNode value = filter.isAlwaysTrue() ? masterValue : master.where(filter, masterValue);
    names.put(value, name(masterValue));
    if (measure.aggregate() == Measure.Aggregate.COUNT
        && value instanceof RexLiteral literal
        && !literal.isNull()) {
      window.measure(measure, Optional.empty());
    } else {
      String word = measure.aggregate().name();
      window.measure(
          measure,
          Optional.of(
              measure.aggregate().need() == Measure.Need.ORDER
                  ? sorted(value, word, Part.MEASURES)
                  : masterField(value, word, Part.MEASURES)));
    }
    return this;
  }

  /**
   * Replaces the builder's top two nodes with the match.
   *
   * @throws MatchException if the keys, types or limits do not suit each other
   */
  public RelBuilder push() {
    PairedColumns.Roll roll = rollValues;
    if (roll == null) {
      throw new IllegalStateException("A match needs roll values: call roll() before push()");
    }
    ValuePair.checkRollIsNoKey(roll.written(), roll.names().left(), keyValues, RexNode::equals);
    RelBuilder scratch = RelFactories.LOGICAL_BUILDER.create(builder.getCluster(), null);
    MatchOptions options = given.withWindow(window.options());
    boolean filterable =
        !options.needsStoredOrder() || StoredOrder.survivesFilter(storedOrder.master());
    if (options.join().addsUnusedRows() || (!filterable && !masterHoldsSubquery())) {
      roll = hideIneligibleRows(roll);
    }
    if (options.needsStoredOrder()) {
      breakTiesByStoredOrder(scratch);
    }
    // These two add columns to the left input, so they come before it is built.
    MatchCondition.Left ofLeft =
        new MatchCondition.Left(roll.left(), new EnumMap<>(limits), leftCondition());
    Optional<RexNode> pairTest = pairTests.asOne(rex, left, leftCount);
    RelNode leftNode = left.build(scratch, List.of());
    RelNode masterNode = master.build(scratch, masterFilters);
    MatchCondition.Master ofMaster =
        new MatchCondition.Master(masterName, roll.master(), end, List.copyOf(keepBy), filterable);
    MatchCondition condition =
        new MatchCondition(
            List.copyOf(keys),
            roll.fields(),
            ofLeft,
            ofMaster,
            window.terms(),
            pairTest,
            JdbcSources.NONE);
    JdbcSources sources = JdbcSources.of(leftNode, masterNode, condition.used(left.width()));
    condition =
        new MatchCondition(
            condition.keys(),
            condition.rollFields(),
            ofLeft,
            ofMaster,
            window.terms(),
            pairTest,
            sources);
    // The plan is made here only for the errors that it reports.
    condition.plan(options, leftNode.getRowType(), masterNode.getRowType(), null, Optional.empty());
    builder.build(); // Pops the master,
    builder.build(); // and the left input.
    builder.push(LogicalRollingMatch.create(leftNode, masterNode, options, condition));
    return builder.project(withoutAddedColumns(builder.fields(), options));
  }

  /** The match's columns without those that were added to its inputs for its own use. */
  private List<RexNode> withoutAddedColumns(List<RexNode> all, MatchOptions options) {
    int masterCount = options.givesMasterColumns() ? columnNames.size() - leftCount : 0;
    List<RexNode> output = new ArrayList<>(all.subList(0, leftCount));
    output.addAll(all.subList(left.width(), left.width() + masterCount));
    output.addAll(all.subList(left.width() + master.width(), all.size()));
    return output;
  }

  private void breakTiesByStoredOrder(RelBuilder scratch) {
    for (MatchPlan.SortItem item : storedOrder.sortItems()) {
      RelDataTypeField field = master.node().getRowType().getFieldList().get(item.cell());
      checkSortable(field.getName(), field.getType(), Part.KEEP);
      keepBy.add(item);
    }
    // A subquery becomes a join, whose inputs the planner may swap.
    if (masterHoldsSubquery()) {
      keepBy.add(new MatchPlan.SortItem(master.rowNumber(scratch), false, false));
    }
  }

  private boolean masterHoldsSubquery() {
    return master.holdsSubquery() || masterFilters.stream().anyMatch(MatchInput::holdsSubquery);
  }

  /**
   * Applies the master filters without dropping rows, which RIGHT and FULL give, and which might
   * change the order of the others. A row that fails them gets NULL as its roll value, and so
   * cannot match.
   */
  private PairedColumns.Roll hideIneligibleRows(PairedColumns.Roll roll) {
    if (masterFilters.isEmpty()) {
      return roll;
    }
    RexNode holds = RexUtil.composeConjunction(rex, masterFilters);
    masterFilters.clear();
    return roll.withMasterColumn(master.columnWhere(holds, roll.masterValue()));
  }

  /** Gives an expression the user's own text, for messages. */
  void name(RexNode value, String text) {
    names.put(value, text);
  }

  void nameMaster(String name) {
    masterName = name;
  }

  private String name(RexNode value) {
    return names.getOrDefault(
        value,
        value instanceof RexInputRef column ? columnNames.get(column.getIndex()) : "" + value);
  }

  private RollingMatchBuilder key(KeyPair key) {
    RexNode leftValue = key.left();
    RexNode masterValue = key.master();
    if (readsMaster(leftValue) || readsLeft(masterValue)) {
      throw new IllegalArgumentException("A key takes a left value and then a master value");
    }
    ValuePair<RexNode> written = new ValuePair<>(leftValue, masterValue);
    keyValues.add(written);
    Optional<ValuePair<RexNode>> alike = paired.inOneType(written);
    if (alike.isEmpty()) {
      // Calcite's own comparison decides, pair by pair.
      pairTests.add(
          key.nulls().nullsMatch()
              ? RelOptUtil.isDistinctFrom(rex, leftValue, masterValue, true)
              : rex.makeCall(SqlStdOperatorTable.EQUALS, leftValue, masterValue));
    } else {
      keys.add(paired.columns(alike.get(), key.nulls(), name(masterValue)));
    }
    return this;
  }

  /** Adds the column that is NULL in the left rows that fail a left condition, if there is one. */
  private OptionalInt leftCondition() {
    if (leftConditions.isEmpty()) {
      return OptionalInt.empty();
    }
    RexLiteral passed = rex.makeExactLiteral(BigDecimal.ONE);
    RexNode holds = RexUtil.composeConjunction(rex, leftConditions);
    return OptionalInt.of(
        left.column(
            rex.makeCall(
                SqlStdOperatorTable.CASE, holds, passed, rex.makeNullLiteral(passed.getType()))));
  }

  /** An expression of literals as a literal, so that a wrong one fails even without rows. */
  private RexNode reduce(RexNode value) {
    if (!literalsOnly(value) || value instanceof RexLiteral) {
      return value;
    }
    List<RexNode> reduced = new ArrayList<>();
    RexUtil.EXECUTOR.reduce(rex, List.of(value), reduced);
    return reduced.get(0).isA(SqlKind.CAST) ? value : reduced.get(0);
  }

  private static boolean literalsOnly(RexNode value) {
    return value instanceof RexLiteral
        || (value instanceof RexCall call
            && !(value instanceof RexSubQuery)
            && call.getOperator().isDeterministic()
            && !call.getOperator().isDynamicFunction()
            && call.getOperands().stream().allMatch(RollingMatchBuilder::literalsOnly));
  }

  /** The column of a master value by which rows are sorted. */
  private Field sorted(RexNode value, String word, Part part) {
    Field field = masterField(value, word, part);
    checkSortable(field.name(), value.getType(), part);
    JdbcSources.checkOrder(master.node(), master.local(value));
    return field;
  }

  private static void checkSortable(String name, RelDataType type, Part part) {
    if (!CalciteCells.comparable(type)) {
      throw Fault.WRONG_TYPE
          .error(
              "%s cannot be ordered by %s, which is %s. CAST it.",
              part == Part.KEEP ? "Duplicates" : "A window", name, type)
          .in(part);
    }
  }

  private RexNode ofLeft(RexNode value, String word, Part part) {
    if (readsMaster(value)) {
      throw wrongSide(value, word, "the left row", "master").in(part);
    }
    return value;
  }

  private RexNode ofMaster(RexNode value, String word, Part part) {
    if (readsLeft(value)) {
      throw wrongSide(value, word, "the master", "left").in(part);
    }
    return value;
  }

  private Field masterField(RexNode value, String word, Part part) {
    return new Field(master.column(ofMaster(value, word, part)), name(value));
  }

  private MatchException wrongSide(RexNode value, String word, String side, String other) {
    return Fault.INVALID_OPTION.error(
        "%s takes a value of %s, but %s reads a %s column.", word, side, name(value), other);
  }

  private Reads reads(RexNode value) {
    return Reads.of(readsLeft(value), readsMaster(value));
  }

  private boolean readsLeft(RexNode value) {
    int first = RelOptUtil.InputFinder.bits(value).nextSetBit(0);
    return first >= 0 && first < leftCount;
  }

  private boolean readsMaster(RexNode value) {
    return RelOptUtil.InputFinder.bits(value).length() > leftCount;
  }
}
