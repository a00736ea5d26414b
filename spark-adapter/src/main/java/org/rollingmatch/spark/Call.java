package org.rollingmatch.spark;

import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.rollingmatch.core.function.FunctionArguments;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.type.CellType;

/**
 * One call of the function as the user wrote it, which Spark's driver and each task both resolve.
 */
record Call(
    StructType left,
    StructType master,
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
            ignoreCase,
            UnaryOperator.identity());
    return FunctionArguments.parse(inputs, keys, roll, options);
  }

  /** The same call on some of the master's columns, among them all that it names. */
  Call onMasterColumns(List<Integer> columns) {
    StructType fewer = DataTypes.createStructType(columns.stream().map(master::apply).toList());
    return new Call(left, fewer, keys, roll, options, ignoreCase);
  }

  /** The plan, over rows that have an input's columns and then one more cell for each key. */
  MatchPlan plan() {
    FunctionArguments arguments = arguments();
    List<CellType> leftTypes = cellTypes(left);
    List<CellType> masterTypes = cellTypes(master);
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
        new MatchPlan.Left(
            leftTypes,
            arguments.leftRoll(),
            arguments.backLimit(),
            arguments.forwardLimit(),
            OptionalInt.empty()),
        new MatchPlan.Master(
            "The master", masterTypes, arguments.masterRoll(), arguments.end(), arguments.keepBy()),
        Optional.empty(),
        MatchPlan.Spelling.FUNCTION);
  }

  Distance distance() {
    FunctionArguments arguments = arguments();
    return Distance.of(
        plan().domain(),
        left.apply(arguments.leftRoll().index()).dataType(),
        master.apply(arguments.masterRoll().index()).dataType());
  }

  StructType output() {
    FunctionArguments arguments = arguments();
    List<StructField> fields = new ArrayList<>(Arrays.asList(left.fields()));
    for (int column : arguments.variables()) {
      StructField field = master.apply(column);
      fields.add(new StructField("", field.dataType(), true, field.metadata()));
    }
    for (ComputedColumn column : ComputedColumn.of(arguments.options())) {
      fields.add(
          switch (column.kind()) {
            case WORD -> new StructField("", DataTypes.StringType, false, Metadata.empty());
            case DISTANCE -> new StructField("", distance().type(), true, Metadata.empty());
            case COUNT -> new StructField("", DataTypes.LongType, true, Metadata.empty());
          });
    }
    StructField[] named = new StructField[fields.size()];
    for (int i = 0; i < named.length; i++) {
      StructField field = fields.get(i);
      String name = arguments.outputNames().get(i);
      named[i] = new StructField(name, field.dataType(), field.nullable(), field.metadata());
    }
    return new StructType(named);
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
