package org.rollingmatch.spark;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.math.BigDecimal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.rollingmatch.core.plan.RollDomain;

/** The column {@code match_distance}, in a type that rounds nothing. */
record Distance(DataType type) {
  static Distance of(RollDomain domain, DataType left, DataType master) {
    return new Distance(
        switch (domain) {
          case FLOAT -> DataTypes.DoubleType;
          case DAYS, UNTYPED -> DataTypes.LongType;
          case TIMESTAMP, TIME -> new DecimalType(23, 9);
          case EXACT -> difference(digits(left), digits(master));
        });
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

  Object cell(Number distance) {
    if (!(type instanceof DecimalType decimal)) {
      return type instanceof LongType ? (Object) distance.longValue() : distance;
    }
    BigDecimal exact =
        distance instanceof BigDecimal number ? number : BigDecimal.valueOf(distance.longValue());
    Decimal cell = Decimal.apply(exact);
    if (!cell.changePrecision(decimal.precision(), decimal.scale())) {
      throw TOO_LARGE.error(
          "The match_distance %s does not fit %s, and Spark has no wider type. Drop audit=Y, or set"
              + " a limit.",
          exact.toPlainString(), type.sql());
    }
    return cell;
  }
}
