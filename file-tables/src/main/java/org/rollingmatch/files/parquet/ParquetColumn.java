package org.rollingmatch.files.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.UUID;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.h2.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;

/** A top-level field of a Parquet file: its SQL type, and how to convert one of its values. */
record ParquetColumn(FileColumn column, Converter converter) {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final int UNSIGNED_LONG_DIGITS = 20;
  private static final Set<LogicalTypeAnnotation> TEXT_TYPES =
      Set.of(
          LogicalTypeAnnotation.stringType(),
          LogicalTypeAnnotation.enumType(),
          LogicalTypeAnnotation.jsonType());

  /** Adds the current value of {@code in}, which is not null, to {@code out}. */
  interface Converter {
    void add(ColumnReader in, SegmentBuilder out);
  }

  static ParquetColumn of(String file, Type field) {
    String name = field.getName();
    if (!field.isPrimitive() || field.isRepetition(Type.Repetition.REPEATED)) {
      FileColumn nested =
          new FileColumn(name, ColumnKind.TEXT)
              .withProblem(
                  "%s, column %s: a list, map or struct cannot be read. Name the other columns"
                      + " instead of *.",
                  file, name);
      return new ParquetColumn(nested, (in, out) -> out.addNull());
    }
    PrimitiveTypeName physical = field.asPrimitiveType().getPrimitiveTypeName();
    LogicalTypeAnnotation logical = field.getLogicalTypeAnnotation();
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return decimal(name, physical, decimal.getPrecision(), decimal.getScale());
    }
    return switch (physical) {
      case BOOLEAN ->
          of(name, ColumnKind.BOOLEAN, (in, out) -> out.addLong(in.getBoolean() ? 1 : 0));
      case FLOAT -> of(name, ColumnKind.REAL, (in, out) -> out.addDouble(in.getFloat()));
      case DOUBLE -> of(name, ColumnKind.DOUBLE, (in, out) -> out.addDouble(in.getDouble()));
      case INT32 -> int32(name, logical);
      case INT64 -> int64(name, logical);
      case INT96 -> of(name, ColumnKind.TIMESTAMP, ParquetColumn::addInt96);
      case BINARY, FIXED_LEN_BYTE_ARRAY -> binary(name, logical);
    };
  }

  private static ParquetColumn of(String name, ColumnKind kind, Converter converter) {
    return new ParquetColumn(new FileColumn(name, kind), converter);
  }

  private static ParquetColumn decimal(
      String name, PrimitiveTypeName physical, int precision, int scale) {
    Converter converter =
        switch (physical) {
          case INT32 -> (in, out) -> out.addDecimal(in.getInteger(), scale);
          case INT64 -> (in, out) -> out.addDecimal(in.getLong(), scale);
          default ->
              (in, out) ->
                  out.addDecimal(new BigDecimal(new BigInteger(in.getBinary().getBytes()), scale));
        };
    return new ParquetColumn(new FileColumn(name, precision, scale), converter);
  }

  private static ParquetColumn int32(String name, @Nullable LogicalTypeAnnotation logical) {
    if (logical instanceof DateLogicalTypeAnnotation) {
      return of(name, ColumnKind.DATE, (in, out) -> out.addEpochDay(in.getInteger(), 0));
    }
    if (logical instanceof TimeLogicalTypeAnnotation time) {
      long unit = nanosPer(time.getUnit());
      return of(name, ColumnKind.TIME, (in, out) -> out.addLong(in.getInteger() * unit));
    }
    if (logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
      return of(
          name,
          ColumnKind.BIGINT,
          (in, out) -> out.addLong(Integer.toUnsignedLong(in.getInteger())));
    }
    return of(name, ColumnKind.INTEGER, (in, out) -> out.addLong(in.getInteger()));
  }

  private static ParquetColumn int64(String name, @Nullable LogicalTypeAnnotation logical) {
    if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
      long unit = nanosPer(timestamp.getUnit());
      long perDay = DateTimeUtils.NANOS_PER_DAY / unit;
      return of(
          name,
          timestamp.isAdjustedToUTC() ? ColumnKind.ZONED_TIMESTAMP : ColumnKind.TIMESTAMP,
          (in, out) -> {
            long value = in.getLong();
            out.addEpochDay(Math.floorDiv(value, perDay), Math.floorMod(value, perDay) * unit);
          });
    }
    if (logical instanceof TimeLogicalTypeAnnotation time) {
      long unit = nanosPer(time.getUnit());
      return of(name, ColumnKind.TIME, (in, out) -> out.addLong(in.getLong() * unit));
    }
    if (logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
      return new ParquetColumn(
          new FileColumn(name, UNSIGNED_LONG_DIGITS, 0),
          (in, out) -> out.addDecimal(new BigDecimal(Long.toUnsignedString(in.getLong()))));
    }
    return of(name, ColumnKind.BIGINT, (in, out) -> out.addLong(in.getLong()));
  }

  private static long nanosPer(TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> 1_000_000;
      case MICROS -> 1_000;
      case NANOS -> 1;
    };
  }

  /**
   * The older form of timestamp: eight bytes of nanoseconds of the day, then four of Julian day.
   */
  private static void addInt96(ColumnReader in, SegmentBuilder out) {
    ByteBuffer bytes = ByteBuffer.wrap(in.getBinary().getBytes()).order(ByteOrder.LITTLE_ENDIAN);
    out.addEpochDay(bytes.getInt(Long.BYTES) - JULIAN_DAY_OF_1970, bytes.getLong(0));
  }

  private static ParquetColumn binary(String name, @Nullable LogicalTypeAnnotation logical) {
    if (LogicalTypeAnnotation.uuidType().equals(logical)) {
      return of(
          name,
          ColumnKind.TEXT,
          (in, out) -> {
            ByteBuffer bytes = ByteBuffer.wrap(in.getBinary().getBytes());
            out.addText(new UUID(bytes.getLong(), bytes.getLong()).toString());
          });
    }
    boolean text = logical != null && TEXT_TYPES.contains(logical);
    return of(
        name,
        text ? ColumnKind.TEXT : ColumnKind.BINARY,
        (in, out) -> {
          byte[] bytes = in.getBinary().getBytesUnsafe();
          if (bytes.length == 0) {
            out.addNull();
          } else {
            out.addText(bytes, 0, bytes.length);
          }
        });
  }
}
