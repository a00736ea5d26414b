package org.rollingmatch.calcite.rel;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import org.apache.calcite.DataContext;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.runtime.CalciteCells;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;

/**
 * One side's limit, or the count of TAKE.
 *
 * @param value a literal, a parameter, or a column of the left input
 * @param name the limit as the user wrote it
 */
public record MatchLimit(RexNode value, String name) {
  /** The limit as the operator takes it. Before execution there are no parameters yet. */
  Limit resolve(@Nullable DataContext parameters) {
    if (value instanceof RexInputRef column) {
      return new Limit.PerRow(new Field(column.getIndex(), name));
    } else if (value instanceof RexDynamicParam parameter) {
      // As bound, not as declared: Calcite's conversion to the declared type would round.
      return parameters == null ? Limit.NONE : of(parameters.get("?" + parameter.getIndex()));
    }
    RexLiteral literal = (RexLiteral) value;
    if (literal.isNull()) {
      return Limit.NONE;
    }
    ValueKind kind = CalciteCells.cell(literal.getType()).kind();
    return switch (kind) {
      case INTEGER, DECIMAL -> of(literal.getValueAs(BigDecimal.class));
      case FLOAT -> {
        double amount = requireNonNull(literal.getValueAs(Double.class));
        boolean real = literal.getType().getSqlTypeName() == SqlTypeName.REAL;
        yield of(real ? (double) (float) amount : amount);
      }
      case TEXT -> of(literal.getValueAs(String.class));
      case DAY_INTERVAL -> new Limit.Constant(kind, BigDecimal.valueOf(count(literal), 3), name);
      case MONTH_INTERVAL -> new Limit.Constant(kind, count(literal), name);
      default -> new Limit.Constant(kind, 0L, name);
    };
  }

  private static long count(RexLiteral interval) {
    return requireNonNull(interval.getValueAs(Long.class));
  }

  private static Limit of(@Nullable Object value) {
    if (value instanceof Double || value instanceof Float) {
      return Limit.of(JavaCell.DOUBLE, ((Number) value).doubleValue(), Object::toString);
    } else if (value instanceof Number) {
      return Limit.of(JavaCell.DECIMAL, new BigDecimal(value.toString()), Object::toString);
    }
    return Limit.of(JavaCell.STRING, value == null ? null : value.toString(), Object::toString);
  }
}
