package org.rollingmatch.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CollationKey;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnwrapUDT;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.plans.logical.CoGroup;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** The steps of planning that Spark's public API cannot express. */
final class Catalyst {
  /**
   * One input of a cogroup.
   *
   * @param rows its last {@code groupColumns} columns form the group, and must be never NULL, and
   *     equal byte for byte where they are equal at all
   * @param order the column by which each group is sorted
   */
  record Grouped(Dataset<Row> rows, int groupColumns, int order) {
    List<Attribute> columns() {
      return list(plan(rows).output());
    }

    Seq<Attribute> group() {
      return seq(columns().subList(columns().size() - groupColumns, columns().size()));
    }

    Seq<SortOrder> sort() {
      return seq(
          List.of(
              new SortOrder(
                  columns().get(order), Ascending$.MODULE$, NullsFirst$.MODULE$, seq(List.of()))));
    }

    /** Spark copies a struct, so its cells outlive the sorter's buffer. */
    Expression struct() {
      return CreateStruct.apply(seq(columns()));
    }
  }

  /** The two sides of a key, equal byte for byte exactly where Spark's {@code =} is true. */
  record KeyPair(KeySide left, KeySide master) {}

  /** One side of a key, and a value of its type to stand in for NULL. */
  record KeySide(Column value, Column filler) {}

  private Catalyst() {}

  static LogicalPlan plan(Dataset<?> rows) {
    return rows.queryExecution().analyzed();
  }

  static Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) session, plan);
  }

  /** How many steps of a plan make several rows of one, or read several rows for one. */
  static int stepsAcrossRows(LogicalPlan plan) {
    return (plan instanceof Generate || plan instanceof Window ? 1 : 0)
        + list(plan.children()).stream().mapToInt(Catalyst::stepsAcrossRows).sum();
  }

  /**
   * The same rows, from a plan that shares no column id with the rest of a statement. Where a table
   * function brings a table in a second time, Spark renumbers the other one too late for a join by
   * USING, which then loses its qualified key. The right side of a self-join is renumbered at once.
   */
  static Dataset<Row> withOwnColumnIds(Dataset<Row> rows) {
    return dataset(rows.sparkSession(), plan(rows.crossJoin(rows)).children().last());
  }

  /** Has the analyzer write {@code =}, and takes its casts, padding and collation. */
  static KeyPair key(Dataset<Row> left, String leftName, Dataset<Row> master, String masterName) {
    List<Attribute> columns = new ArrayList<>(list(plan(left).output()));
    columns.addAll(list(plan(master).output()));
    LogicalPlan both =
        new LocalRelation(seq(columns), seq(List.<InternalRow>of()), false, Option.empty());
    Column equal = functions.col(leftName).equalTo(functions.col(masterName));
    Expression test = plan(dataset(left.sparkSession(), both).select(equal)).expressions().head();
    BinaryComparison comparison =
        (BinaryComparison) test.find(node -> node instanceof BinaryComparison).get();
    return new KeyPair(canonical(comparison.left()), canonical(comparison.right()));
  }

  /** The parts of an array or struct are declared nullable, as the other side's may be. */
  private static KeySide canonical(Expression key) {
    Expression value =
        CollationKey.injectCollationKey(NormalizeFloatingNumbers$.MODULE$.normalize(key));
    DataType type = value.dataType().asNullable();
    return new KeySide(
        ExpressionUtils.column(value).cast(type), ExpressionUtils.column(defaultOf(type)));
  }

  /** Spark's method is called {@code default}, which Java can call only by reflection. */
  private static Literal defaultOf(DataType type) {
    try {
      return (Literal) Literal.class.getMethod("default", DataType.class).invoke(null, type);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Spark has no default value of " + type, e);
    }
  }

  /** The long that Spark holds for a time or timestamp, free of the session's zone. */
  static Column storedLong(Column column, DataType type) {
    return ExpressionUtils.column(
        new PreciseTimestampConversion(
            ExpressionUtils.expression(column), type, DataTypes.LongType));
  }

  /** A call of a public static method that gives an int; NULL if an argument is. */
  static Column intCall(Class<?> owner, String method, String... columns) {
    List<Expression> arguments = new ArrayList<>();
    for (String column : columns) {
      arguments.add(UnresolvedAttribute.quoted(column));
    }
    return ExpressionUtils.column(
        new StaticInvoke(
            owner,
            DataTypes.IntegerType,
            method,
            seq(arguments),
            seq(List.of()),
            true,
            false,
            true,
            Option.empty()));
  }

  /**
   * Spark's sorted cogroup, on its internal rows. {@code Dataset.cogroupSorted} would convert every
   * cell to a Java object and back, which is slower and fails on some types and dates.
   */
  static Dataset<Row> cogroup(Grouped left, Grouped master, GroupScan scan, StructType output) {
    StructType hidden = hideFromPruning(output);
    AttributeReference row =
        DataTypeUtils.toAttribute(DataTypes.createStructField("row", hidden, false));
    LogicalPlan cogroup =
        new CoGroup(
            scan,
            new Literal(0, DataTypes.IntegerType),
            left.struct(),
            master.struct(),
            left.group(),
            master.group(),
            seq(left.columns()),
            seq(master.columns()),
            left.sort(),
            master.sort(),
            row,
            plan(left.rows()),
            plan(master.rows()));
    List<NamedExpression> cells = new ArrayList<>();
    List<NamedExpression> columns = new ArrayList<>();
    for (int c = 0; c < output.size(); c++) {
      Expression field =
          new GetStructField(new BoundReference(0, hidden, false), c, Option.empty());
      Alias cell = alias(field, hidden.apply(c));
      Expression value = cell.toAttribute();
      cells.add(cell);
      columns.add(
          alias(
              value.dataType() instanceof OpaqueType ? new UnwrapUDT(value) : value,
              output.apply(c)));
    }
    return dataset(
        left.rows().sparkSession(),
        new Project(seq(columns), new SerializeFromObject(seq(cells), cogroup)));
  }

  /**
   * Spark's rule ObjectSerializerPruning finds columns by name, and renumbers the fields of a
   * struct as if it could drop the unused ones. It can do that only to an encoder's output, so here
   * it would read the wrong field. It leaves alone columns that have distinct names and no parts.
   */
  private static StructType hideFromPruning(StructType output) {
    StructType hidden = new StructType();
    for (StructField field : output.fields()) {
      DataType type = field.dataType();
      boolean nested =
          type instanceof StructType || type instanceof ArrayType || type instanceof MapType;
      hidden =
          hidden.add("c" + hidden.size(), nested ? new OpaqueType(type) : type, field.nullable());
    }
    return hidden;
  }

  private static Alias alias(Expression value, StructField field) {
    return new Alias(
        value,
        field.name(),
        NamedExpression.newExprId(),
        seq(List.of()),
        Option.apply(field.metadata()),
        seq(List.of()));
  }

  static <T> List<T> list(Seq<T> items) {
    return CollectionConverters.asJava(items);
  }

  private static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
  }
}
