package org.rollingmatch.jdbc.server.postgresql;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.jdbc.server.LimitBinder;

/**
 * PostgreSQL's numbers and times, which reach further than Java's: a cell is a Long if its packed
 * value fits one, a Double if it is infinite or NaN, and otherwise a BigDecimal.
 */
enum PostgreSqlCell implements CellType {
  DECIMAL(ValueKind.DECIMAL),
  DATE(ValueKind.DATE),
  TIME(ValueKind.TIME),
  ZONED_TIME(ValueKind.ZONED_TIME),
  TIMESTAMP(ValueKind.TIMESTAMP),
  ZONED_TIMESTAMP(ValueKind.ZONED_TIMESTAMP),
  /** A value of any other type, as its text. It is only ever tested for equality. */
  OTHER(ValueKind.OTHER);

  /** PostgreSQL counts from the year 2000. */
  private static final long EPOCH_DAY = 10_957;

  private static final long MICROS = 1_000_000;
  private static final long NANOS = 1_000_000_000;

  private final ValueKind kind;

  PostgreSqlCell(ValueKind kind) {
    this.kind = kind;
  }

  static @Nullable Object decimal(ResultSet row, int column) throws SQLException {
    String text = row.getString(column);
    return text == null ? null : parse(text);
  }

  private static Number parse(String text) {
    return Character.isDigit(text.charAt(text.length() - 1))
        ? new BigDecimal(text)
        : (Number) Double.valueOf(text);
  }

  static Object date(ByteBuffer bytes) {
    int days = bytes.getInt();
    return days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
        ? infinity(days)
        : (Object) (days + EPOCH_DAY);
  }

  /** Microseconds; then, if it is zoned, seconds west of Greenwich. */
  static Object time(ByteBuffer bytes) {
    return bytes.getLong() * 1000 + (bytes.hasRemaining() ? bytes.getInt() * NANOS : 0);
  }

  static Object timestamp(ByteBuffer bytes) {
    long micros = bytes.getLong();
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return infinity(micros);
    }
    long seconds = Math.floorDiv(micros, MICROS) + EPOCH_DAY * 86_400;
    long nanos = Math.floorMod(micros, MICROS) * 1000;
    long packed = JavaCell.nanos(seconds, nanos);
    return packed == NOT_PACKED ? JavaCell.seconds(seconds, nanos) : (Object) packed;
  }

  private static Object infinity(long sign) {
    return sign * Double.POSITIVE_INFINITY;
  }

  /** A Duration, unless it has months. */
  static Object interval(ByteBuffer bytes) {
    Duration rest =
        Duration.of(bytes.getLong(), java.time.temporal.ChronoUnit.MICROS).plusDays(bytes.getInt());
    int months = bytes.getInt();
    return months == 0 ? rest : new LimitBinder.Months(months, rest);
  }

  @Override
  public ValueKind kind() {
    return kind;
  }

  @Override
  public Number number(Object cell) {
    return cell instanceof Long nanos && this != DATE
        ? BigDecimal.valueOf(nanos, 9)
        : (Number) cell;
  }

  /** NaN sorts last, and equals itself. */
  @Override
  public int compare(Object first, Object second) {
    if (first instanceof Long a && second instanceof Long b) {
      return Long.compare(a, b);
    } else if (first instanceof Double || second instanceof Double) {
      return Double.compare(first instanceof Double a ? a : 0, second instanceof Double b ? b : 0);
    }
    return (this == OTHER ? JavaCell.STRING : JavaCell.DECIMAL)
        .compare(plain(first), plain(second));
  }

  private Object plain(Object cell) {
    return this == OTHER ? cell : number(cell);
  }

  @Override
  public boolean hashes() {
    return true;
  }

  @Override
  public Object hashKey(Object cell) {
    return cell instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : cell;
  }

  @Override
  public boolean packs() {
    return this != DECIMAL && this != OTHER;
  }

  @Override
  public long pack(Object cell) {
    return cell instanceof Long packed ? packed : NOT_PACKED;
  }

  @Override
  public Object unpack(long packed) {
    return packed;
  }

  @Override
  public byte[] toBytes(Object cell) {
    return JavaCell.STRING.toBytes(cell);
  }

  @Override
  public Object fromBytes(byte[] bytes) {
    String text = (String) JavaCell.STRING.fromBytes(bytes);
    return this == OTHER ? text : parse(text);
  }

  @Override
  public long size(Object cell) {
    return cell instanceof String ? JavaCell.STRING.size(cell) : cell instanceof Long ? 24 : 96;
  }

  @Override
  public String text(Object cell) {
    if (this == DECIMAL || this == OTHER || cell instanceof Double) {
      return cell.toString();
    } else if (this == DATE) {
      return LocalDate.ofEpochDay((Long) cell).toString();
    }
    BigDecimal[] parts = ((BigDecimal) number(cell)).divideAndRemainder(BigDecimal.ONE);
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(parts[0].longValue(), 0, ZoneOffset.UTC)
            .plusNanos(parts[1].movePointRight(9).longValue());
    String text =
        this == TIME || this == ZONED_TIME ? time.toLocalTime().toString() : time.toString();
    return text.replace('T', ' ') + (this == ZONED_TIME || this == ZONED_TIMESTAMP ? " UTC" : "");
  }
}
