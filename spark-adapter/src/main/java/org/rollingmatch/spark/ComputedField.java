package org.rollingmatch.spark;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.math.BigDecimal;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/** A {@link ComputedColumn} in Spark, in a type that rounds nothing. */
record ComputedField(ComputedColumn column, DataType type) {
  static ComputedField of(
      ComputedColumn column, MatchPlan plan, StructType left, StructType master) {
    Supplier<DataType> argument =
        () -> master.apply(plan.window().given(column.measure().orElseThrow())).dataType();
    return new ComputedField(
        column,
        switch (column.kind()) {
          case WORD -> DataTypes.StringType;
          case COUNT -> DataTypes.LongType;
          case REAL -> DataTypes.DoubleType;
          case SUM -> sum(argument.get());
          case CELL -> argument.get();
          case DISTANCE ->
              distance(
                  plan.domain(),
                  left.apply(plan.left().roll().index()).dataType(),
                  master.apply(plan.master().roll().index()).dataType());
        });
  }

  private static DataType sum(DataType argument) {
    if (SparkCell.kindOf(argument) == ValueKind.FLOAT) {
      return DataTypes.DoubleType;
    }
    DecimalType digits = digits(argument);
    return new DecimalType(
        Math.min(digits.precision() + ComputedColumn.SUM_DIGITS, DecimalType.MAX_PRECISION()),
        digits.scale());
  }

  private static DataType distance(RollDomain domain, DataType left, DataType master) {
    return switch (domain) {
      case FLOAT -> DataTypes.DoubleType;
      case DAYS, ORDER, UNTYPED -> DataTypes.LongType;
      case TIMESTAMP, TIME, ELAPSED -> new DecimalType(23, 9);
      case EXACT -> difference(digits(left), digits(master));
    };
  }

  private static DecimalType digits(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal;
    }
    return new DecimalType(type instanceof LongType ? 19 : 10, 0);
  }

  private static DataType difference(DecimalType a, DecimalType b) {
    int scale = Math.max(a.scale(), b.scale());
    int precision = Math.max(a.precision() - a.scale(), b.precision() - b.scale()) + 1 + scale;
    return scale == 0 && precision <= 18
        ? DataTypes.LongType
        : new DecimalType(Math.min(precision, DecimalType.MAX_PRECISION()), scale);
  }

  StructField field() {
    return new StructField("", type, column.kind() != ComputedColumn.Kind.WORD, Metadata.empty());
  }

  /** Its cell in the cursor's current row. */
  @Nullable Object read(MatchCursor cursor) {
    Object value = column.read(cursor);
    if (value == null) {
      return null;
    }
    return switch (column.kind()) {
      case WORD -> UTF8String.fromString((String) value);
      case DISTANCE -> number((Number) value, "Drop audit=Y, or set a limit.");
      case SUM ->
          number((Number) value, "CAST its argument to DOUBLE, or to fewer decimal places.");
      case COUNT, REAL, CELL -> value;
    };
  }

  private Object number(Number value, String fix) {
    if (!(type instanceof DecimalType decimal)) {
      return type instanceof LongType ? (Object) value.longValue() : value;
    }
    BigDecimal exact = RollArithmetic.decimal(value);
    Decimal cell = Decimal.apply(exact);
    if (!cell.changePrecision(decimal.precision(), decimal.scale())) {
      throw TOO_LARGE.error(
          "The %s %s does not fit %s, and Spark has no wider type. %s",
          column.name(), exact.toPlainString(), type.sql(), fix);
    }
    return cell;
  }
}
