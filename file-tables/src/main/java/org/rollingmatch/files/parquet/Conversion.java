package org.rollingmatch.files.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.h2.util.DateTimeUtils.NANOS_PER_DAY;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.UUID;
import org.apache.parquet.column.values.ValuesReader;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.folder.FileText;

/**
 * Turns a field's stored values into SQL values.
 *
 * @param unit the scale of a decimal, or the nanoseconds in one step of a time or timestamp
 * @param allowsInfinity whether the column has the warning about infinite values. Without it, such
 *     a value is an error.
 */
record Conversion(Form form, long unit, boolean allowsInfinity) {
  /** Infinite values are put in this year and its negative, where no other value may be. */
  static final int INFINITE_YEAR = 999_999;

  private static final long FIRST_DAY = LocalDate.of(-INFINITE_YEAR, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(INFINITE_YEAR, 12, 31).toEpochDay();
  private static final int YEAR_DAYS = 365;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long NANOS_PER_MICRO = 1_000;
  private static final long MICROS_PER_DAY = NANOS_PER_DAY / NANOS_PER_MICRO;

  /** How a value is stored. */
  enum Form {
    NONE,
    BOOLEAN,
    INT,
    UNSIGNED_INT,
    LONG,
    UNSIGNED_LONG,
    FLOAT16,
    FLOAT,
    DOUBLE,
    INT_DECIMAL,
    LONG_DECIMAL,
    BYTES_DECIMAL,
    DATE,
    INT_TIME,
    LONG_TIME,
    TIMESTAMP,
    INT96,
    TEXT,
    UUID,
    BYTES
  }

  /** A value that its SQL type cannot hold. The reason has the cause and the way out. */
  static final class UnfitValueException extends Exception {
    private static final long serialVersionUID = 1;

    final String reason;

    UnfitValueException(String reason) {
      this.reason = reason;
    }
  }

  /** Adds the next value of {@code in}, which is not null, to {@code out}. */
  void add(ValuesReader in, SegmentBuilder out) throws UnfitValueException {
    switch (form) {
      case NONE ->
          throw new UnfitValueException(
              "there is a value, though the column's type allows none. Export the file again");
      case BOOLEAN -> out.addLong(in.readBoolean() ? 1 : 0);
      case INT -> out.addLong(in.readInteger());
      case UNSIGNED_INT -> out.addLong(Integer.toUnsignedLong(in.readInteger()));
      case LONG -> out.addLong(in.readLong());
      case UNSIGNED_LONG -> out.addDecimal(new BigDecimal(Long.toUnsignedString(in.readLong())));
      case FLOAT16 -> out.addDouble(half(in.readBytes().get2BytesLittleEndian()));
      case FLOAT -> out.addDouble(in.readFloat());
      case DOUBLE -> out.addDouble(in.readDouble());
      case INT_DECIMAL -> out.addDecimal(in.readInteger(), (int) unit);
      case LONG_DECIMAL -> out.addDecimal(in.readLong(), (int) unit);
      case BYTES_DECIMAL -> out.addDecimal(new BigDecimal(wholeNumber(bytes(in)), (int) unit));
      case DATE -> addDate(in.readInteger(), out);
      case INT_TIME -> addTime(in.readInteger(), out);
      case LONG_TIME -> addTime(in.readLong(), out);
      case TIMESTAMP -> addTimestamp(in.readLong(), out);
      case INT96 -> addInt96(in.readBytes().getBytes(), out);
      case TEXT, BYTES -> addBytes(bytes(in), out);
      case UUID -> {
        ByteBuffer bytes = ByteBuffer.wrap(in.readBytes().getBytes());
        out.addText(new UUID(bytes.getLong(), bytes.getLong()).toString());
      }
    }
  }

  /** Whether its values are whole numbers, which {@link #addAll} may take. */
  boolean takesLongs() {
    return form == Form.INT || form == Form.LONG || form == Form.TIMESTAMP;
  }

  /**
   * Adds some stored numbers at once, and changes the array. If one needs a closer look, it adds
   * none and returns false.
   */
  boolean addAll(long[] stored, int count, SegmentBuilder out) {
    if (form == Form.TIMESTAMP) {
      long most = Long.MAX_VALUE / 2 / unit;
      long beyond = 0;
      for (int i = 0; i < count; i++) {
        beyond |= (most - stored[i]) | (most + stored[i]);
      }
      if (beyond < 0) {
        return false;
      }
      for (int i = 0; i < count; i++) {
        stored[i] *= unit;
      }
    }
    out.addLongs(stored, count);
    return true;
  }

  /**
   * A view of the value in its page. The library does not check the lengths in a dictionary: a
   * false one fails here, where a copy would first allocate it.
   */
  private static ByteBuffer bytes(ValuesReader in) {
    return in.readBytes().toByteBuffer();
  }

  private static BigInteger wholeNumber(ByteBuffer bytes) {
    return new BigInteger(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
  }

  /** A number of two bytes: a sign, five bits of exponent and ten of fraction. */
  private static double half(short bits) {
    int exponent = (bits >> 10) & 0x1F;
    double fraction = (bits & 0x3FF) / 1024.0;
    double size =
        switch (exponent) {
          case 0 -> Math.scalb(fraction, -14);
          case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
          default -> Math.scalb(1 + fraction, exponent - 15);
        };
    return bits < 0 ? -size : size;
  }

  private void addDate(int day, SegmentBuilder out) throws UnfitValueException {
    if (Math.abs(day) == Integer.MAX_VALUE) {
      addInfinity(day > 0, 0, out);
    } else {
      addFinite(day, 0, out);
    }
  }

  private void addTime(long value, SegmentBuilder out) throws UnfitValueException {
    if (value < 0 || value >= NANOS_PER_DAY / unit) {
      throw new UnfitValueException(
          "the time is out of range: it must be from 00:00 to before 24:00. Write it as 23:59:59,"
              + " or write the column as text");
    }
    out.addLong(value * unit);
  }

  private void addTimestamp(long value, SegmentBuilder out) throws UnfitValueException {
    if (Math.abs(value) == Long.MAX_VALUE && (allowsInfinity || unit != 1)) {
      addInfinity(value > 0, NANOS_PER_DAY - NANOS_PER_MICRO, out);
    } else if (value == Long.MIN_VALUE) {
      throw new UnfitValueException(
          "the timestamp is out of range: it is the mark that some programs use for a missing or"
              + " infinite one. Write it as NULL");
    } else if (Math.multiplyHigh(Math.abs(value), unit) == 0 && Math.abs(value) * unit >= 0) {
      out.addEpochNanos(value * unit);
    } else {
      long perDay = NANOS_PER_DAY / unit;
      addFinite(Math.floorDiv(value, perDay), Math.floorMod(value, perDay) * unit, out);
    }
  }

  /**
   * The older form of timestamp: eight bytes of nanoseconds of the day, then four of Julian day.
   */
  private static void addInt96(byte[] stored, SegmentBuilder out) throws UnfitValueException {
    ByteBuffer bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
    long nanos = bytes.getLong();
    long day = bytes.getInt() - JULIAN_DAY_OF_1970;
    if (nanos < 0 && Math.abs(day + JULIAN_DAY_OF_1970) <= Long.MAX_VALUE / MICROS_PER_DAY) {
      // Spark counts microseconds from Julian day 0 in 64 bits, which overflow after the year
      // 287564. The same overflow in the other direction gives the value back.
      long micros = day * MICROS_PER_DAY + Math.floorDiv(nanos, NANOS_PER_MICRO);
      day = Math.floorDiv(micros, MICROS_PER_DAY);
      nanos =
          Math.floorMod(micros, MICROS_PER_DAY) * NANOS_PER_MICRO
              + Math.floorMod(nanos, NANOS_PER_MICRO);
    }
    addFinite(day + Math.floorDiv(nanos, NANOS_PER_DAY), Math.floorMod(nanos, NANOS_PER_DAY), out);
  }

  private static void addFinite(long day, long nanos, SegmentBuilder out)
      throws UnfitValueException {
    if (day < FIRST_DAY + YEAR_DAYS || day > LAST_DAY - YEAR_DAYS) {
      throw new UnfitValueException(
          "the date is out of range: its year is beyond 999,998. Write it as NULL or as an ordinary"
              + " date");
    }
    out.addEpochDay(day, nanos);
  }

  private void addInfinity(boolean positive, long lastNanos, SegmentBuilder out)
      throws UnfitValueException {
    if (!allowsInfinity) {
      throw new UnfitValueException(
          "the value is infinite. Write it as NULL or as a date such as 9999-12-31");
    }
    out.addEpochDay(positive ? LAST_DAY : FIRST_DAY, positive ? lastNanos : 0);
  }

  /** Blank is NULL, as in every format. */
  private void addBytes(ByteBuffer value, SegmentBuilder out) throws UnfitValueException {
    byte[] bytes = value.array();
    int from = value.arrayOffset() + value.position();
    int to = from + value.remaining();
    if (from == to) {
      out.addNull();
      return;
    }
    if (form == Form.TEXT
        && !FileText.isAscii(bytes, from, to)
        && FileText.decode(bytes, from, to, UTF_8) == null) {
      throw new UnfitValueException(
          "the text is not UTF-8, as Parquet requires. Export the file again with text in UTF-8");
    }
    out.addText(bytes, from, to);
  }
}
