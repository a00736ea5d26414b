package org.rollingmatch.calcite.rel;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.function.Predicate2;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.plan.DeriveMode;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgramBuilder;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.runtime.CalciteCells;
import org.rollingmatch.calcite.runtime.CompiledPairTest;
import org.rollingmatch.calcite.runtime.MatchRunner;
import org.rollingmatch.calcite.source.ExactJdbcRead;
import org.rollingmatch.calcite.source.JdbcSources;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.ValueKind;

/**
 * A {@link MergeScanMatch} that Calcite runs itself. Its rows come in the left input's order, and
 * then any unused master rows.
 */
public final class EnumerableMergeScanMatch extends MergeScanMatch implements EnumerableRel {
  /** What a streamed match costs, as a share of one that must sort. */
  private static final double STREAM_COST = 0.25;

  private final boolean streams;

  private EnumerableMergeScanMatch(
      RelTraitSet traits,
      RelNode left,
      RelNode master,
      RollingMatch like,
      MatchTerms terms,
      boolean streams) {
    super(traits, left, master, like.options(), terms, AccessPath.SCAN);
    this.streams = streams;
  }

  /** The match for inputs in any order. The operator sorts them, on disk if it must. */
  static EnumerableMergeScanMatch sorting(LogicalRollingMatch match) {
    RelCollation leftOrder = match.getLeft().getTraitSet().simplify().getCollation();
    return of(
        match,
        match.terms(),
        leftOrder == null ? RelCollations.EMPTY : leftOrder,
        RelCollations.EMPTY,
        false);
  }

  /** The match that streams, or null unless both inputs claim to be sorted for it. */
  static @Nullable EnumerableMergeScanMatch streaming(LogicalRollingMatch match) {
    if (!match.getTraitSet().simplify().isEnabled(RelCollationTraitDef.INSTANCE)
        || !match.condition().rollFields().isEmpty()) {
      return null;
    }
    MatchCondition condition = match.condition();
    for (RelCollation leftOrder : orders(match.getLeft(), match)) {
      for (RelCollation masterOrder : orders(match.getRight(), match)) {
        List<MatchPlan.Key> keys = sortedKeys(condition, leftOrder, masterOrder);
        if (keys != null) {
          MatchCondition sorted =
              new MatchCondition(
                  keys,
                  condition.rollFields(),
                  condition.left(),
                  condition.master(),
                  condition.window(),
                  condition.pairTest(),
                  condition.sources());
          return of(match, sorted, leftOrder, masterOrder, true);
        }
      }
    }
    return null;
  }

  /**
   * An input's claims of order that can be trusted. A database's order of text, bytes or UUIDs need
   * not be Java's, and a sort may part -0.0 from 0.0, which are one key.
   */
  private static List<RelCollation> orders(RelNode input, RollingMatch match) {
    RelNode node = input.stripped();
    List<RelCollation> orders = node.getCluster().getMetadataQuery().collations(node);
    List<CellType> types = CalciteCells.of(match.getLeft().getRowType());
    List<ValueKind> keys =
        match.condition().keys().stream().map(key -> types.get(key.left()).kind()).toList();
    boolean collated = keys.contains(ValueKind.TEXT) || keys.contains(ValueKind.OTHER);
    boolean doubtful = keys.contains(ValueKind.FLOAT) || (collated && JdbcSources.anyBelow(node));
    return orders == null || doubtful ? List.of() : orders;
  }

  /** The keys in the sequence by which both inputs ascend before their roll values, or null. */
  private static @Nullable List<MatchPlan.Key> sortedKeys(
      MatchCondition condition, RelCollation leftOrder, RelCollation masterOrder) {
    List<RelFieldCollation> left = leftOrder.getFieldCollations();
    List<RelFieldCollation> master = masterOrder.getFieldCollations();
    List<MatchPlan.Key> rest = new ArrayList<>(condition.keys());
    List<MatchPlan.Key> sorted = new ArrayList<>();
    for (int i = 0; i < Math.min(left.size(), master.size()); i++) {
      RelFieldCollation ofLeft = left.get(i);
      RelFieldCollation ofMaster = master.get(i);
      if (ofLeft.direction.isDescending() || ofMaster.direction.isDescending()) {
        return null;
      } else if (rest.isEmpty()) {
        boolean rolls =
            ofLeft.getFieldIndex() == condition.left().roll().index()
                && ofMaster.getFieldIndex() == condition.master().roll().index();
        return rolls ? sorted : null;
      }
      Optional<MatchPlan.Key> key =
          rest.stream().filter(each -> sorts(ofLeft, ofMaster, each)).findFirst();
      if (key.isEmpty()) {
        return null;
      }
      rest.remove(key.get());
      sorted.add(key.get());
    }
    return null;
  }

  private static boolean sorts(
      RelFieldCollation left, RelFieldCollation master, MatchPlan.Key key) {
    RelFieldCollation.NullDirection last = RelFieldCollation.NullDirection.LAST;
    return left.getFieldIndex() == key.left()
        && master.getFieldIndex() == key.master()
        && (!key.nulls().nullsMatch()
            || (left.nullDirection == last && master.nullDirection == last));
  }

  private static EnumerableMergeScanMatch of(
      LogicalRollingMatch match,
      MatchTerms terms,
      RelCollation leftOrder,
      RelCollation masterOrder,
      boolean streams) {
    RelTraitSet traits = match.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
    return new EnumerableMergeScanMatch(
        traits.replace(match.keepsLeftOrder() ? leftOrder : RelCollations.EMPTY),
        RelOptRule.convert(match.getLeft(), traits.replace(leftOrder)),
        RelOptRule.convert(match.getRight(), traits.replace(masterOrder)),
        match,
        terms,
        streams);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new EnumerableMergeScanMatch(
        traits, inputs.get(0), inputs.get(1), this, terms(), streams);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).itemIf("streams", true, streams);
  }

  @Override
  public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    return super.computeSelfCost(planner, mq).multiplyBy(streams ? STREAM_COST : 1);
  }

  /** Under the top-down planner, an input's order is no reason to copy the match. */
  @Override
  public DeriveMode getDeriveMode() {
    return DeriveMode.PROHIBITED;
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
    BlockBuilder code = new BlockBuilder();
    // Here rather than in a rule, so that no planner program can leave Calcite's readers in place.
    JdbcSources sources = condition().sources();
    boolean storedOrder = options().needsStoredOrder();
    RelNode leftInput = ExactJdbcRead.replaceReaders(left, sources, false);
    RelNode masterInput = ExactJdbcRead.replaceReaders(right, sources, storedOrder);
    MatchRunner runner =
        new MatchRunner(
            condition().planFactory(options(), left.getRowType(), right.getRowType()),
            getRowType().getFieldList().stream()
                .mapToInt(field -> field.getType().getScale())
                .toArray(),
            streams);
    Expression rows =
        Expressions.call(
            implementor.stash(runner, MatchRunner.class),
            Types.lookupMethod(
                MatchRunner.class,
                "run",
                DataContext.class,
                Enumerable.class,
                Enumerable.class,
                PairTest.class),
            implementor.getRootExpression(),
            arrays(implementor, code, "left", leftInput),
            arrays(implementor, code, "master", masterInput),
            pairTest(implementor));
    code.add(Expressions.return_(null, rows));
    return implementor.result(arrayType(implementor, this), code.toBlock());
  }

  private static Expression arrays(
      EnumerableRelImplementor implementor, BlockBuilder code, String name, RelNode input) {
    Result result = ((EnumerableRel) input).implement(implementor, Prefer.ARRAY);
    return result.physType.convertTo(code.append(name, result.block), JavaRowFormat.ARRAY);
  }

  private static PhysType arrayType(EnumerableRelImplementor implementor, RelNode node) {
    return PhysTypeImpl.of(
        implementor.getTypeFactory(), node.getRowType(), JavaRowFormat.ARRAY, false);
  }

  private Expression pairTest(EnumerableRelImplementor implementor) {
    if (condition().pairTest().isEmpty()) {
      return Expressions.constant(null, PairTest.class);
    }
    DistanceConditions bounds =
        new DistanceConditions(
            getCluster().getRexBuilder(), condition(), left.getRowType(), right.getRowType());
    return Expressions.new_(
        CompiledPairTest.class,
        predicate(implementor, condition().pairTest().get()),
        predicate(implementor, bounds.holds(Side.BACK)),
        predicate(implementor, bounds.holds(Side.FORWARD)),
        predicate(implementor, bounds.staysInRange()));
  }

  @SuppressWarnings("unchecked") // Calcite takes the class of a generic function.
  private Expression predicate(EnumerableRelImplementor implementor, RexNode condition) {
    RelDataType pair =
        implementor
            .getTypeFactory()
            .builder()
            .addAll(left.getRowType().getFieldList())
            .addAll(right.getRowType().getFieldList())
            .build();
    RexProgramBuilder program = new RexProgramBuilder(pair, getCluster().getRexBuilder());
    program.addCondition(condition);
    ParameterExpression leftRow = Expressions.parameter(Object[].class, "leftRow");
    ParameterExpression masterRow = Expressions.parameter(Object[].class, "masterRow");
    BlockBuilder code = new BlockBuilder();
    Expression holds =
        RexToLixTranslator.translateCondition(
            program.getProgram(),
            implementor.getTypeFactory(),
            code,
            new RexToLixTranslator.InputGetterImpl(
                ImmutableMap.of(
                    leftRow,
                    arrayType(implementor, left),
                    masterRow,
                    arrayType(implementor, right))),
            implementor::getCorrelVariableGetter,
            implementor.getConformance());
    code.add(Expressions.return_(null, holds));
    return Expressions.lambda(Predicate2.class, code.toBlock(), leftRow, masterRow);
  }
}
