package org.rollingmatch.spark;

import static java.util.Objects.requireNonNullElse;
import static org.rollingmatch.core.Fault.INVALID_OPTION;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import scala.Tuple3;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/** Adds the table function {@code rolling_match}. Name it in {@code spark.sql.extensions}. */
public final class RollingMatchExtensions implements SparkSessionExtensionsProvider {
  private static final String NAME = "rolling_match";
  private static final String USAGE =
      "rolling_match(TABLE(left), TABLE(master), 'keys', 'roll column', 'option=value', ...)";

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectTableFunction(
        new Tuple3<>(
            FunctionIdentifier.apply(NAME),
            new ExpressionInfo(
                getClass().getName(), null, NAME, USAGE, "", "", "", "", "", "", "java_udf"),
            RollingMatchExtensions::plan));
    return BoxedUnit.UNIT;
  }

  private static LogicalPlan plan(Seq<Expression> given) {
    List<Expression> arguments = Catalyst.list(given);
    if (arguments.size() < 4) {
      throw INVALID_OPTION.error(
          "rolling_match needs 4 arguments or more, not %d. Write %s.", arguments.size(), USAGE);
    }
    String[] options = new String[arguments.size() - 4];
    for (int i = 0; i < options.length; i++) {
      options[i] = text(arguments, 4 + i);
    }
    return Catalyst.plan(
        RollingMatch.match(
            table(arguments, 0),
            table(arguments, 1),
            text(arguments, 2),
            text(arguments, 3),
            options));
  }

  private static Dataset<Row> table(List<Expression> arguments, int index) {
    if (!(arguments.get(index) instanceof FunctionTableSubqueryArgumentExpression table)) {
      throw INVALID_OPTION.error(
          "Argument %d of rolling_match must be a table. Write %s.", index + 1, USAGE);
    }
    if (table.hasRepartitioning() || table.isCorrelated()) {
      throw UNSUPPORTED.error(
          "Table %d of rolling_match cannot have PARTITION BY or use an outer query's columns. Name"
              + " those columns as keys instead.",
          index + 1);
    }
    return Catalyst.withOwnColumnIds(Catalyst.dataset(SparkSession.active(), table.plan()));
  }

  private static String text(List<Expression> arguments, int index) {
    Expression argument = arguments.get(index);
    if (argument instanceof NamedArgumentExpression
        || !argument.foldable()
        || !(argument.dataType() instanceof StringType
            || argument.dataType() instanceof NullType)) {
      throw INVALID_OPTION.error(
          "Argument %d of rolling_match must be constant text. Write %s.", index + 1, USAGE);
    }
    return requireNonNullElse(argument.eval(null), "").toString();
  }
}
