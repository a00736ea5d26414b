package org.rollingmatch.spark;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CoGroup;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DoubleType;

/**
 * Whether a plan is sure to give the same rows each time that one query reads it, as a {@link
 * RangeSplit} needs. Spark's own {@code deterministic} is not enough: it holds for a LIMIT, for
 * {@code first()}, and for a table in another database.
 */
final class Rereading {
  /** Steps whose rows depend on the rows that they get, and not on their order. */
  private static final List<Class<?>> STEADY =
      List.of(
          LocalRelation.class,
          OneRowRelation.class,
          Range.class,
          View.class,
          SubqueryAlias.class,
          ResolvedHint.class,
          Project.class,
          Filter.class,
          Generate.class,
          Join.class,
          Union.class,
          SetOperation.class,
          Distinct.class,
          Sort.class,
          RepartitionOperation.class,
          SerializeFromObject.class);

  private Rereading() {}

  /** What may give other rows the second time, or is too costly to repeat; empty if nothing. */
  static Optional<String> obstacle(LogicalPlan plan) {
    if (!plan.deterministic()) {
      return Optional.of("a nondeterministic function");
    } else if (isSplitMatch(plan)) {
      // Its inputs have passed this test. Each split in a chain multiplies the reads of the first.
      return Catalyst.list(plan.children()).stream()
          .filter(input -> input.exists(Rereading::isSplitMatch))
          .map(input -> "two split matches in a row")
          .findFirst();
    } else if (!isSteady(plan)) {
      return Optional.of(plan.nodeName());
    }
    return Stream.concat(
            Catalyst.list(plan.children()).stream(), Catalyst.list(plan.subqueries()).stream())
        .flatMap(input -> obstacle(input).stream())
        .findFirst();
  }

  private static boolean isSplitMatch(LogicalPlan step) {
    return step instanceof CoGroup match && RangeSplit.wasSplit(match);
  }

  private static boolean isSteady(LogicalPlan step) {
    if (step instanceof LogicalRelation table) {
      return table.relation() instanceof HadoopFsRelation;
    } else if (step instanceof LogicalRDD rows) {
      return rows.isCheckpointedInput();
    } else if (step instanceof CoGroup cogroup) {
      return cogroup.func() instanceof GroupScan;
    } else if (step instanceof Aggregate) {
      return Catalyst.list(step.expressions()).stream()
          .noneMatch(column -> column.exists(Rereading::dependsOnOrder));
    }
    return STEADY.stream().anyMatch(kind -> kind.isInstance(step));
  }

  /** A sum of doubles rounds differently in another order. */
  private static boolean dependsOnOrder(Expression part) {
    if (part instanceof Sum || part instanceof Average) {
      return part.dataType() instanceof DoubleType;
    }
    return part instanceof AggregateFunction
        && !(part instanceof Count || part instanceof Min || part instanceof Max);
  }
}
