package org.rollingmatch.spark;

import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.function.FunctionArguments;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.type.CellType;

/**
 * One call of the function as the user wrote it, which Spark's driver and each task both resolve.
 *
 * @param derived the types of the {@link #derivedColumns}
 */
record Call(
    StructType left,
    StructType master,
    StructType derived,
    String keys,
    String roll,
    List<String> options,
    boolean ignoreCase)
    implements Serializable {

  Call {
    options = options.stream().filter(option -> option != null).toList();
  }

  FunctionArguments arguments() {
    FunctionArguments.Inputs inputs =
        new FunctionArguments.Inputs(
            List.of(left.fieldNames()),
            List.of(master.fieldNames()),
            new SqlDialect(SqlDialect.Family.STANDARD, SqlDialect.Fold.NONE, ignoreCase));
    return FunctionArguments.parse(inputs, keys, roll, options);
  }

  /** Whether the rows that fail {@code wh} stay, with NULL as their roll value. */
  boolean hidesIneligibleRows() {
    FunctionArguments arguments = arguments();
    return arguments.condition().isPresent() && arguments.options().join().addsUnusedRows();
  }

  /**
   * What the match computes from each master row: a roll value that hides it, or the measures'
   * arguments.
   */
  List<Column> derivedColumns() {
    FunctionArguments arguments = arguments();
    if (hidesIneligibleRows()) {
      String name = "`" + arguments.masterRoll().name().replace("`", "``") + "`";
      return List.of(
          functions.when(functions.expr(arguments.condition().orElseThrow()), functions.col(name)));
    }
    return arguments.window().measureArguments().stream()
        .flatMap(Optional::stream)
        .map(term -> functions.expr(term.sql()))
        .toList();
  }

  /**
   * The same call on some of the master's columns, among them all that it names, and its derived
   * ones.
   */
  Call onMasterColumns(List<Integer> columns, StructType derivedTypes) {
    StructType fewer = DataTypes.createStructType(columns.stream().map(master::apply).toList());
    return new Call(left, fewer, derivedTypes, keys, roll, options, ignoreCase);
  }

  private StructType masterCells() {
    return new StructType(
        Stream.concat(Stream.of(master.fields()), Stream.of(derived.fields()))
            .toArray(StructField[]::new));
  }

  /**
   * The plan, over rows that have an input's columns, any derived ones, and then one more cell for
   * each key.
   */
  MatchPlan plan() {
    FunctionArguments arguments = arguments();
    List<CellType> leftTypes = cellTypes(left);
    List<CellType> masterTypes = cellTypes(masterCells());
    List<MatchPlan.Key> keyCells = new ArrayList<>();
    for (MatchPlan.Key key : arguments.keys()) {
      checkComparable(left.apply(key.left()), "a key");
      checkComparable(master.apply(key.master()), "a key");
      keyCells.add(
          new MatchPlan.Key(leftTypes.size(), masterTypes.size(), key.nulls(), key.name()));
      leftTypes.add(SparkCell.groupKey(left.apply(key.left()).dataType()));
      masterTypes.add(SparkCell.groupKey(master.apply(key.master()).dataType()));
    }
    arguments.keepBy().forEach(item -> checkComparable(master.apply(item.cell()), "in keep_by"));
    return new MatchPlan(
        arguments.options(),
        keyCells,
        List.of(),
        new MatchPlan.Left(
            leftTypes,
            arguments.leftRoll(),
            arguments.backLimit(),
            arguments.forwardLimit(),
            OptionalInt.empty()),
        new MatchPlan.Master(
            "The master",
            masterTypes,
            hidesIneligibleRows()
                ? new Field(master.size(), arguments.masterRoll().name())
                : arguments.masterRoll(),
            arguments.end(),
            arguments.keepBy()),
        Optional.empty(),
        window(arguments),
        MatchPlan.Spelling.FUNCTION);
  }

  private WindowPlan window(FunctionArguments arguments) {
    arguments
        .chooseBy()
        .forEach(item -> checkComparable(master.apply(item.cell()), "in choose_by"));
    List<Optional<WindowPlan.Argument>> measured = new ArrayList<>();
    int next = 0;
    for (Optional<SqlMatch.Term> term : arguments.window().measureArguments()) {
      Measure.Aggregate aggregate =
          arguments.options().window().measures().get(measured.size()).aggregate();
      if (aggregate.need() == Measure.Need.ORDER) {
        checkComparable(
            DataTypes.createStructField(
                term.orElseThrow().name(), derived.apply(next).dataType(), true),
            "in " + aggregate);
      }
      measured.add(
          term.isEmpty()
              ? Optional.empty()
              : Optional.of(
                  new WindowPlan.Argument(new Field(master.size() + next++, term.get().name()))));
    }
    return new WindowPlan(arguments.window().count(), arguments.chooseBy(), measured);
  }

  List<ComputedField> computed() {
    MatchPlan plan = plan();
    return ComputedColumn.of(plan.options()).stream()
        .map(column -> ComputedField.of(column, plan, left, masterCells()))
        .toList();
  }

  /** The master columns of the scan's output: the variables, and under RIGHT and FULL the keys. */
  List<Integer> givenMasterColumns() {
    FunctionArguments arguments = arguments();
    Stream<Integer> masterKeys =
        arguments.keys().stream()
            .filter(key -> arguments.options().join().addsUnusedRows())
            .map(MatchPlan.Key::master);
    return Stream.concat(arguments.variables().stream(), masterKeys).toList();
  }

  /**
   * The scan's output, with its columns named by position: the left's, the given master columns,
   * and the computed ones.
   */
  StructType output() {
    boolean padsLeft = arguments().options().join().addsUnusedRows();
    List<StructField> fields = new ArrayList<>();
    for (StructField field : left.fields()) {
      fields.add(
          new StructField("", field.dataType(), padsLeft || field.nullable(), field.metadata()));
    }
    for (int column : givenMasterColumns()) {
      fields.add(
          new StructField(
              "", master.apply(column).dataType(), true, master.apply(column).metadata()));
    }
    computed().forEach(column -> fields.add(column.field()));
    StructType output = new StructType();
    for (StructField field : fields) {
      output =
          output.add("o" + output.size(), field.dataType(), field.nullable(), field.metadata());
    }
    return output;
  }

  private static List<CellType> cellTypes(StructType schema) {
    List<CellType> types = new ArrayList<>();
    for (StructField field : schema.fields()) {
      types.add(SparkCell.of(field.dataType()));
    }
    return types;
  }

  private static void checkComparable(StructField field, String role) {
    if (!RowOrdering.isOrderable(field.dataType())) {
      throw WRONG_TYPE.error(
          "%s cannot be %s, because Spark cannot compare values of type %s. CAST it, or use a part"
              + " of it.",
          field.name(), role, field.dataType().sql());
    }
  }
}
