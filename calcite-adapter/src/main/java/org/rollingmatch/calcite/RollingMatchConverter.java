package org.rollingmatch.calcite;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.grammar.SqlRollingMatch;
import org.rollingmatch.calcite.rel.MatchTerms;
import org.rollingmatch.calcite.rel.RollingMatch;

/**
 * Calcite's converter from SQL to relational algebra, extended with the clause.
 *
 * <p>A match is converted as a join whose condition is a call of its {@link BoundClause}. When
 * Calcite comes to create that join, the match is built instead.
 */
public final class RollingMatchConverter extends SqlToRelConverter {

  /** Where a {@code SqlJoin} keeps its condition. */
  private static final int CONDITION_OPERAND = 5;

  private final RollingMatchValidator matchValidator;

  /** For each match, the FROM items whose columns its output has. Names are looked up in these. */
  private final IdentityHashMap<MatchTerms, List<RelNode>> items = new IdentityHashMap<>();

  /**
   * Four settings of {@code config} are overridden. A subquery's ORDER BY is kept, because it
   * decides among duplicates. Subqueries and IN lists are not expanded to joins, which would
   * multiply or reorder a match's inputs. Projections are not merged yet: beside a correlated
   * subquery, Calcite would merge a select list twice, and so read the wrong columns.
   */
  public RollingMatchConverter(
      RelOptTable.ViewExpander views,
      RollingMatchValidator validator,
      Prepare.CatalogReader catalog,
      RelOptCluster cluster,
      SqlRexConvertletTable convertlets,
      Config config) {
    super(
        views,
        validator,
        catalog,
        cluster,
        convertlets,
        config
            .withRemoveSortInSubQuery(false)
            .withExpand(false)
            .addRelBuilderConfigTransform(builder -> builder.withBloat(-1))
            .withInSubQueryThreshold(Integer.MAX_VALUE));
    this.matchValidator = validator;
  }

  @Override
  protected void convertFrom(
      Blackboard blackboard, @Nullable SqlNode from, @Nullable List<String> names) {
    if (!(from instanceof SqlRollingMatch match)) {
      super.convertFrom(blackboard, from, names);
      return;
    }
    SqlNode slots = match.getCondition();
    match.setOperand(CONDITION_OPERAND, matchValidator.bound(match).asCondition());
    try {
      matchValidator
          .placeholders()
          .withOwnColumns(match, () -> super.convertFrom(blackboard, match, names));
    } finally {
      match.setOperand(CONDITION_OPERAND, slots);
    }
  }

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard blackboard) {
    if (node instanceof SqlCall call && call.getOperator() instanceof BoundClause clause) {
      List<RexNode> values =
          call.getOperandList().stream().map(blackboard::convertExpression).toList();
      return rexBuilder.makeCall(typeFactory.createSqlType(SqlTypeName.BOOLEAN), clause, values);
    }
    Optional<RowComparison> rows = RowComparison.of(node);
    if (rows.isPresent() && matchValidator.hasMatch()) {
      SqlNode fields = rows.get().expand();
      matchValidator.deriveType(blackboard.scope, fields);
      return blackboard.convertExpression(fields);
    }
    return super.convertExtendedExpression(node, blackboard);
  }

  @Override
  protected RelNode createJoin(
      Blackboard blackboard, RelNode left, RelNode right, RexNode condition, JoinRelType type) {
    if (!(condition instanceof RexCall call && call.getOperator() instanceof BoundClause clause)) {
      return super.createJoin(blackboard, left, right, condition, type);
    }
    RelBuilder builder = RelFactories.LOGICAL_BUILDER.create(cluster, null).push(left).push(right);
    // Drops the validator's placeholders. The match adds the real columns.
    builder.project(Util.skipLast(builder.fields(), clause.placeholders()));
    clause.build(builder, call.getOperands());
    RelNode output = builder.build();

    RelNode master = right;
    if (clause.wrapsMaster()) { // Never run: it only lets names find the computed columns under the
      // master's alias.
      List<RelDataTypeField> fields =
          Util.skip(output.getRowType().getFieldList(), left.getRowType().getFieldCount());
      master = LogicalValues.createEmpty(cluster, typeFactory.builder().addAll(fields).build());
      leaves.put(master, fields.size());
    }
    RelNode top = output;
    while (top instanceof Project) {
      top = top.getInput(0);
    }
    items.put(((RollingMatch) top).terms(), List.of(left, master));
    return output;
  }

  @Override
  protected RelNode decorrelateQuery(RelNode plan) {
    return super.decorrelateQuery(Decorrelation.prepare(plan));
  }

  @Override
  protected Blackboard createBlackboard(
      SqlValidatorScope scope, @Nullable Map<String, RexNode> names, boolean top) {
    return new Blackboard(scope, names, top) {
      @Override
      public void flatten(
          List<RelNode> nodes,
          int systemFields,
          int[] start,
          BiConsumer<RelNode, Integer> offsets) {
        for (RelNode node : nodes) {
          List<RelNode> own =
              node instanceof RollingMatch match && !leaves.containsKey(node)
                  ? items.get(match.terms())
                  : null;
          if (own == null) {
            super.flatten(List.of(node), systemFields, start, offsets);
          } else {
            flatten(own, systemFields, start, offsets);
          }
        }
      }
    };
  }
}
