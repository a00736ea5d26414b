package org.rollingmatch.h2.match;

import java.math.BigInteger;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.util.IntervalUtils;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueInteger;
import org.h2.value.ValueInterval;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.h2.type.H2Cell;

/**
 * An expression whose values follow from the packed values of one column of a {@link
 * ColumnarTable}: the column itself; a whole number in a wider type; or a whole number, date or
 * timestamp plus a constant.
 *
 * @param plain whether it is the column itself
 * @param type that of the values
 * @param valueType that of the expression, whose range each sum must keep
 * @param offset what is added to each packed value
 */
record WholeColumn(
    ColumnarTable table, int column, boolean plain, H2Cell type, int valueType, long offset) {
  /** Well within H2's calendar. */
  private static final long MOST_DAYS = 100_000_000;

  /**
   * Empty for any other expression. {@code key} is the type that its values are converted to, if
   * they are.
   */
  static Optional<WholeColumn> of(
      SessionLocal session, Expression expression, @Nullable TypeInfo key) {
    TypeInfo type = key == null ? expression.getType() : key;
    boolean widened =
        key != null
            && key.getValueType() == Value.BIGINT
            && expression.getType().getValueType() == Value.INTEGER;
    Expression read = expression;
    OptionalLong offset = OptionalLong.of(0);
    if (!(expression instanceof ExpressionColumn)) {
      read =
          IntStream.range(0, expression.getSubexpressionCount())
              .mapToObj(expression::getSubexpression)
              .filter(ExpressionColumn.class::isInstance)
              .findFirst()
              .orElse(expression);
      offset =
          expression.getSubexpressionCount() == 2
              ? offset(session, expression, read)
              : OptionalLong.empty();
    }
    if ((key != null && !widened)
        || offset.isEmpty()
        || !(read instanceof ExpressionColumn named)
        || named.getColumn().getColumnId() < 0
        || !(named.getColumn().getTable() instanceof ColumnarTable table)) {
      return Optional.empty();
    }
    int checkedType = expression.getType().getValueType();
    return Optional.of(
        new WholeColumn(
            table,
            named.getColumn().getColumnId(),
            key == null && read.equals(expression),
            new H2Cell(session, type),
            checkedType,
            offset.getAsLong()));
  }

  /**
   * H2 keeps its operators private, so they are told by their SQL. It has turned a date plus a
   * number into DATEADD.
   */
  private static OptionalLong offset(SessionLocal session, Expression sum, Expression column) {
    Expression constant = sum.getSubexpression(sum.getSubexpression(0).equals(column) ? 1 : 0);
    Value amount = constant.isConstant() ? constant.getValue(session) : ValueNull.INSTANCE;
    int from = column.getType().getValueType();
    int to = sum.getType().getValueType();
    boolean whole = amount instanceof ValueInteger || amount instanceof ValueBigint;
    long sign = sign(sum, column, constant);
    BigInteger offset;
    if (whole && isWhole(from) && isWhole(to)) {
      offset = BigInteger.valueOf(amount.getLong());
    } else if (amount instanceof ValueInteger && from == Value.DATE && to == Value.DATE) {
      offset = BigInteger.valueOf(amount.getLong());
    } else if (amount instanceof ValueInterval interval
        && !DataType.isYearMonthIntervalType(amount.getValueType())
        && from == Value.TIMESTAMP
        && to == Value.TIMESTAMP) {
      offset = IntervalUtils.intervalToAbsolute(interval);
    } else {
      return OptionalLong.empty();
    }
    return sign == 0 || offset.bitLength() >= Long.SIZE - 2
        ? OptionalLong.empty()
        : OptionalLong.of(sign * offset.longValue());
  }

  /**
   * 1 if an expression adds the constant to the column, -1 if it subtracts it, and otherwise 0. H2
   * tells its operator only in its SQL.
   */
  private static long sign(Expression sum, Expression column, Expression constant) {
    String sql = sum.getSQL(0, Expression.WITHOUT_PARENTHESES);
    String first = column.getSQL(0, Expression.AUTO_PARENTHESES);
    String second = constant.getSQL(0, Expression.AUTO_PARENTHESES);
    if (column.getType().getValueType() == Value.DATE) {
      return sql.equals(
              "DATEADD(DAY, "
                  + constant.getSQL(0, Expression.WITHOUT_PARENTHESES)
                  + ", "
                  + first
                  + ")")
          ? 1
          : 0;
    }
    return sql.equals(first + " + " + second) ? 1 : sql.equals(first + " - " + second) ? -1 : 0;
  }

  private static boolean isWhole(int valueType) {
    return valueType == Value.INTEGER || valueType == Value.BIGINT;
  }

  /**
   * The values. Empty if one has no packed value or leaves the range of its type, which is then for
   * H2 to judge.
   */
  Optional<ColumnSource> open(int rows) {
    ColumnSource source = table.column(column);
    if (plain) {
      return Optional.of(source);
    }
    ColumnSource moved = new Moved(source);
    return Parallel.allSlices(
            rows,
            (from, to) ->
                moved.pack(new ColumnSource.Batch(null, from, to, new long[to - from], -from)))
        ? Optional.of(moved)
        : Optional.empty();
  }

  private final class Moved implements ColumnSource {
    private final ColumnSource source;

    Moved(ColumnSource source) {
      this.source = source;
    }

    @Override
    public @Nullable Object get(int position) {
      long[] packed = new long[1];
      pack(new Batch(null, position, position + 1, packed, -position));
      return packed[0] == CellType.NOT_PACKED ? null : type.unpack(packed[0]);
    }

    @Override
    public boolean isShared() {
      return true;
    }

    @Override
    public boolean pack(Batch batch) {
      boolean fits = source.pack(batch);
      long most =
          valueType == Value.INTEGER
              ? Integer.MAX_VALUE
              : valueType == Value.DATE ? MOST_DAYS : Long.MAX_VALUE / 2;
      long[] values = batch.into();
      for (int i = batch.from() + batch.shift(), end = batch.to() + batch.shift();
          fits && i < end;
          i++) {
        if (values[i] != CellType.NOT_PACKED) {
          fits = Math.abs(values[i]) <= most && Math.abs(values[i] + offset) <= most;
          values[i] += offset;
        }
      }
      return fits;
    }

    @Override
    public boolean hasNull(int rows) {
      return source.hasNull(rows);
    }
  }
}
