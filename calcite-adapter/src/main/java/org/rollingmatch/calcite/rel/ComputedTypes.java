package org.rollingmatch.calcite.rel;

import java.util.function.IntFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;

/**
 * The types of a match's {@link ComputedColumn}s in Calcite.
 *
 * @param arguments gives the type of a measure's argument, by the measure's number
 */
public record ComputedTypes(
    RelDataTypeFactory types,
    RollDomain domain,
    RelDataType leftRoll,
    RelDataType masterRoll,
    IntFunction<RelDataType> arguments) {
  public RelDataType of(ComputedColumn column) {
    RelDataType type =
        switch (column.kind()) {
          case WORD -> types.createSqlType(SqlTypeName.VARCHAR, ComputedColumn.WORD_LENGTH);
          case DISTANCE -> distance();
          case COUNT -> types.createSqlType(SqlTypeName.BIGINT);
          case REAL -> types.createSqlType(SqlTypeName.DOUBLE);
          case SUM -> sum(arguments.apply(column.measure().orElseThrow()));
          case CELL -> arguments.apply(column.measure().orElseThrow());
        };
    return types.createTypeWithNullability(type, true);
  }

  private RelDataType distance() {
    return switch (domain) {
      case FLOAT, UNTYPED -> types.createSqlType(SqlTypeName.DOUBLE);
      case DAYS, ORDER -> types.createSqlType(SqlTypeName.BIGINT);
      case TIME, TIMESTAMP, ELAPSED -> widestDecimal(3);
      case EXACT -> widestDecimal(Math.max(leftRoll.getScale(), masterRoll.getScale()));
    };
  }

  private RelDataType sum(RelDataType argument) {
    return SqlTypeUtil.isApproximateNumeric(argument)
        ? types.createSqlType(SqlTypeName.DOUBLE)
        : widestDecimal(argument.getScale());
  }

  /** Calcite's decimals declare few digits, but hold any number of them until they are cast. */
  private RelDataType widestDecimal(int scale) {
    return types.createSqlType(
        SqlTypeName.DECIMAL,
        types.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL),
        Math.max(0, scale));
  }
}
