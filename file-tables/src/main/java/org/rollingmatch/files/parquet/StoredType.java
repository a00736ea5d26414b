package org.rollingmatch.files.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.rollingmatch.files.column.CellCursor;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.export.ExportColumn;

/**
 * How a column is stored in a file that we write. Its values settle what its SQL type leaves open.
 *
 * @param unit the scale of a decimal, or the nanoseconds in one step of a time or timestamp
 */
record StoredType(ExportColumn column, SchemaElement field, int unit) {
  /** The most digits of a decimal that DuckDB and Spark hold. */
  static final int USUAL_DIGITS = 38;

  /** The most that Arrow holds. */
  private static final int MOST_DIGITS = 76;

  private static final int INT_DIGITS = 9;
  private static final int LONG_DIGITS = 18;
  private static final int MICRO = 1_000;
  private static final int BLOCK_ROWS = 1 << 10;

  static StoredType of(ExportColumn column, int rows) {
    SchemaElement field =
        new SchemaElement(column.name()).setRepetition_type(FieldRepetitionType.OPTIONAL);
    int unit = 0;
    switch (column.kind()) {
      case EMPTY -> field.setType(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
      case BOOLEAN -> field.setType(Type.BOOLEAN);
      case INTEGER -> field.setType(Type.INT32);
      case BIGINT -> field.setType(Type.INT64);
      case REAL -> field.setType(Type.FLOAT);
      case DOUBLE -> field.setType(Type.DOUBLE);
      case NUMERIC, DECFLOAT -> unit = setDecimal(field, column, rows);
      case DATE ->
          field
              .setType(Type.INT32)
              .setLogicalType(LogicalType.DATE(new DateType()))
              .setConverted_type(ConvertedType.DATE);
      case TIME, TIMESTAMP, ZONED_TIMESTAMP -> unit = setTime(field, column, rows);
      case TEXT ->
          field
              .setType(Type.BYTE_ARRAY)
              .setLogicalType(LogicalType.STRING(new StringType()))
              .setConverted_type(ConvertedType.UTF8);
      case BINARY -> field.setType(Type.BYTE_ARRAY);
    }
    return new StoredType(column, field, unit);
  }

  /** Microseconds, which more readers take and which reach further, unless a value is finer. */
  private static int setTime(SchemaElement field, ExportColumn column, int rows) {
    CellCursor cell = column.values().cursor();
    boolean timeOnly = column.kind() == ColumnKind.TIME;
    boolean finer = false;
    long[] nanos = new long[Math.min(rows, BLOCK_ROWS)];
    for (int from = 0; from < rows && !finer; from += nanos.length) {
      int count = Math.min(nanos.length, rows - from);
      if (!cell.copyLongs(from, from + count, nanos)) {
        for (int i = 0; i < count; i++) {
          nanos[i] = !cell.moveTo(from + i) ? 0 : timeOnly ? cell.whole() : cell.nanos();
        }
      }
      for (int i = 0; i < count; i++) {
        finer |= nanos[i] % MICRO != 0;
      }
    }
    TimeUnit unit = finer ? TimeUnit.NANOS(new NanoSeconds()) : TimeUnit.MICROS(new MicroSeconds());
    boolean zoned = column.kind() == ColumnKind.ZONED_TIMESTAMP;
    field
        .setType(Type.INT64)
        .setLogicalType(
            timeOnly
                ? LogicalType.TIME(new TimeType(false, unit))
                : LogicalType.TIMESTAMP(new TimestampType(zoned, unit)));
    if (!finer) {
      // The format asks for the older annotation too, even on local times.
      field.setConverted_type(
          timeOnly ? ConvertedType.TIME_MICROS : ConvertedType.TIMESTAMP_MICROS);
    }
    return finer ? 1 : MICRO;
  }

  /**
   * The declared precision and scale, if they are usual and hold every value. Else those that the
   * values need.
   */
  private static int setDecimal(SchemaElement field, ExportColumn column, int rows) {
    CellCursor cell = column.values().cursor();
    boolean declared = column.precision() > 0 && column.precision() <= USUAL_DIGITS;
    long whole = 0;
    long scale = 0;
    for (int row = 0; row < rows; row++) {
      if (!cell.moveTo(row)) {
        continue;
      } else if (cell.isFloating()) {
        throw column.unfit(
            row, "a decimal of Parquet cannot be " + cell.real() + ". CAST the column to DOUBLE");
      }
      BigDecimal number = cell.decimal();
      number = number.scale() > scale ? number.stripTrailingZeros() : number;
      scale = Math.max(scale, number.scale());
      whole =
          number.signum() == 0
              ? whole
              : Math.max(whole, (long) number.precision() - number.scale());
      if (whole + scale > MOST_DIGITS) {
        throw column.unfit(
            row,
            "with this number the column needs over "
                + MOST_DIGITS
                + " digits, which readers of Parquet do not hold. ROUND it, or CAST it to DOUBLE");
      }
    }
    boolean fits =
        declared && scale <= column.scale() && whole <= column.precision() - column.scale();
    // Where a decimal keeps its scale but has room to spare, the files of a folder agree more
    // often.
    boolean keepsScale =
        column.precision() > 0 && column.scale() >= scale && whole + column.scale() <= USUAL_DIGITS;
    int places = fits || keepsScale ? column.scale() : (int) scale;
    int digits = fits ? column.precision() : Math.max(USUAL_DIGITS, (int) whole + places);
    setDecimal(field, digits, places);
    return places;
  }

  private static void setDecimal(SchemaElement field, int digits, int places) {
    field
        .setLogicalType(LogicalType.DECIMAL(new DecimalType(places, digits)))
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(digits)
        .setScale(places);
    if (digits <= LONG_DIGITS) {
      field.setType(digits <= INT_DIGITS ? Type.INT32 : Type.INT64);
    } else {
      field
          .setType(Type.FIXED_LEN_BYTE_ARRAY)
          .setType_length(BigInteger.TEN.pow(digits).bitLength() / Byte.SIZE + 1);
    }
  }

  /** The values of some rows that are stored as INT64, if they can be had at once. */
  boolean copyLongs(CellCursor cell, int from, int to, long[] into) {
    boolean copied =
        field.type == Type.INT64
            && column.kind() != ColumnKind.NUMERIC
            && cell.copyLongs(from, to, into);
    for (int i = 0; copied && unit == MICRO && i < to - from; i++) {
      into[i] /= MICRO;
    }
    return copied;
  }

  /** The cursor's value, in a column that is stored as INT32 or INT64. */
  long whole(CellCursor cell, int row) {
    return switch (column.kind()) {
      case NUMERIC, DECFLOAT -> cell.decimal().movePointRight(unit).longValueExact();
      case DATE -> cell.day();
      case TIME -> cell.whole() / unit;
      case TIMESTAMP, ZONED_TIMESTAMP -> timestamp(cell, row);
      default -> cell.whole();
    };
  }

  private long timestamp(CellCursor cell, int row) {
    long seconds = cell.day() * 86_400 - cell.offsetSeconds();
    long perSecond = unit == 1 ? 1_000_000_000 : 1_000_000;
    long ofDay = unit == 1 ? cell.nanos() : cell.nanos() / MICRO;
    if (Math.abs(seconds)
        > (unit == 1 ? Long.MAX_VALUE / 1_000_000_000 : Long.MAX_VALUE / 1_000_000) - 86_401) {
      throw column.unfit(
          row,
          unit == 1
              ? "the column has nanoseconds, which Parquet holds only from 1678 to 2261, and not on"
                  + " "
                  + LocalDate.ofEpochDay(cell.day())
                  + ". CAST it to TIMESTAMP(6)"
              : "Parquet holds no time on "
                  + LocalDate.ofEpochDay(cell.day())
                  + ". Make it NULL with CASE");
    }
    return seconds * perSecond + ofDay;
  }

  /** Puts the cursor's decimal in two's complement, high byte first. */
  void putDecimal(CellCursor cell, ByteBuffer out) {
    byte[] bytes = cell.decimal().setScale(unit).unscaledValue().toByteArray();
    for (int i = bytes.length; i < field.type_length; i++) {
      out.put((byte) (bytes[0] >> 7));
    }
    out.put(bytes);
  }
}
