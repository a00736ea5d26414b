package org.rollingmatch.core.type;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.function.Function;

/** Cell types for plain Java values. */
public enum JavaCell implements CellType {
  /** A Long. */
  LONG(ValueKind.INTEGER, Long::valueOf),
  /** A BigDecimal. */
  DECIMAL(ValueKind.DECIMAL, BigDecimal::new),
  /** A Double. As keys, the two zeros are equal, and so are NaNs. */
  DOUBLE(ValueKind.FLOAT, Double::valueOf),
  /** A String, compared by its chars. */
  STRING(ValueKind.TEXT, text -> text),
  /** A LocalDate. */
  DATE(ValueKind.DATE, LocalDate::parse),
  /** A LocalTime. */
  TIME(ValueKind.TIME, LocalTime::parse),
  /** An OffsetTime. */
  ZONED_TIME(ValueKind.ZONED_TIME, OffsetTime::parse),
  /** A LocalDateTime. */
  TIMESTAMP(ValueKind.TIMESTAMP, LocalDateTime::parse),
  /** An OffsetDateTime. */
  ZONED_TIMESTAMP(ValueKind.ZONED_TIMESTAMP, OffsetDateTime::parse),
  /** A Duration. */
  DURATION(ValueKind.DAY_INTERVAL, Duration::parse),
  /** A Long that counts months. */
  MONTHS(ValueKind.MONTH_INTERVAL, Long::valueOf);

  private static final long NANOS = 1_000_000_000;
  private static final long MOST_PACKED_SECONDS = Long.MAX_VALUE / NANOS - 1;

  private final ValueKind kind;

  @SuppressWarnings("ImmutableEnumChecker") // The parsers hold no state.
  private final Function<String, Object> parser;

  JavaCell(ValueKind kind, Function<String, Object> parser) {
    this.kind = kind;
    this.parser = parser;
  }

  /** The {@link CellType#number} of a time, from whole seconds and further nanoseconds. */
  public static BigDecimal seconds(long seconds, long nanos) {
    long packed = nanos(seconds, nanos);
    return packed != NOT_PACKED
        ? BigDecimal.valueOf(packed, 9)
        : BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(nanos, 9));
  }

  /**
   * The {@link CellType#pack packed value} of a time, from whole seconds and further nanoseconds.
   */
  public static long nanos(long seconds, long nanos) {
    long whole = seconds + nanos / NANOS;
    return Math.abs(whole) > MOST_PACKED_SECONDS ? NOT_PACKED : whole * NANOS + nanos % NANOS;
  }

  @Override
  public ValueKind kind() {
    return kind;
  }

  @Override
  @SuppressWarnings({"JavaLocalDateTimeGetNano", "JavaDurationGetSecondsGetNano"})
  public Number number(Object cell) {
    if (cell instanceof LocalDate date) {
      return date.toEpochDay();
    } else if (cell instanceof LocalTime time) {
      return seconds(0, time.toNanoOfDay());
    } else if (cell instanceof OffsetTime time) {
      return seconds(-time.getOffset().getTotalSeconds(), time.toLocalTime().toNanoOfDay());
    } else if (cell instanceof LocalDateTime time) {
      return seconds(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
    } else if (cell instanceof OffsetDateTime time) {
      return seconds(time.toEpochSecond(), time.getNano());
    } else if (cell instanceof Duration duration) {
      return seconds(duration.getSeconds(), duration.getNano());
    }
    return (Number) cell;
  }

  @Override
  public int compare(Object first, Object second) {
    return switch (this) {
      case STRING -> ((String) first).compareTo((String) second);
      case DOUBLE -> Double.compare((Double) first + 0.0, (Double) second + 0.0);
      default -> RollArithmetic.compare(number(first), number(second));
    };
  }

  @Override
  public boolean hashes() {
    return true;
  }

  @Override
  public Object hashKey(Object cell) {
    return switch (this) {
      case DECIMAL -> ((BigDecimal) cell).stripTrailingZeros();
      case DOUBLE -> (Double) cell + 0.0;
      case ZONED_TIME, ZONED_TIMESTAMP -> number(cell);
      default -> cell;
    };
  }

  @Override
  public boolean packs() {
    return this == LONG || this == DOUBLE || this == DATE || this == TIMESTAMP;
  }

  @Override
  @SuppressWarnings("JavaLocalDateTimeGetNano")
  public long pack(Object cell) {
    return switch (this) {
      case LONG -> (Long) cell;
      // The bits of -0.0 are NOT_PACKED, so it keeps its sign and still equals 0.0 as a key.
      case DOUBLE -> Double.doubleToLongBits((Double) cell);
      case DATE -> ((LocalDate) cell).toEpochDay();
      case TIMESTAMP -> {
        LocalDateTime time = (LocalDateTime) cell;
        yield nanos(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
      }
      default -> NOT_PACKED;
    };
  }

  @Override
  public Object unpack(long packed) {
    return switch (this) {
      case LONG -> Long.valueOf(packed);
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(packed));
      case DATE -> LocalDate.ofEpochDay(packed);
      case TIMESTAMP ->
          LocalDateTime.ofEpochSecond(
              Math.floorDiv(packed, NANOS), (int) Math.floorMod(packed, NANOS), ZoneOffset.UTC);
      default -> CellType.super.unpack(packed);
    };
  }

  /** Writes chars, not an encoding, so that a lone surrogate comes back as it went. */
  @Override
  public byte[] toBytes(Object cell) {
    String text = cell.toString();
    ByteBuffer bytes = ByteBuffer.allocate(2 * text.length());
    bytes.asCharBuffer().put(text);
    return bytes.array();
  }

  @Override
  public Object fromBytes(byte[] bytes) {
    return parser.apply(ByteBuffer.wrap(bytes).asCharBuffer().toString());
  }

  @Override
  public long size(Object cell) {
    return switch (this) {
      case STRING -> 48 + 2L * ((String) cell).length();
      case LONG, DOUBLE, DATE, TIME, DURATION, MONTHS -> 24;
      default -> 96;
    };
  }
}
