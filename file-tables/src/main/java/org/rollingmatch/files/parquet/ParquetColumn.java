package org.rollingmatch.files.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.h2.engine.Constants;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.parquet.Conversion.Form;

/**
 * A top-level field of a Parquet file: its SQL type, and how to convert its values.
 *
 * @param leaf the position of its chunk in each row group
 */
record ParquetColumn(FileColumn column, Conversion conversion, SchemaElement field, int leaf) {
  private static final int UNSIGNED_LONG_DIGITS = 20;
  private static final long MILLI = 1_000_000;
  private static final long MICRO = 1_000;

  /** A type, before the column has a name. */
  private record Reading(ColumnKind kind, Conversion conversion) {
    Reading(ColumnKind kind, Form form) {
      this(kind, new Conversion(form, 0, false));
    }
  }

  static ParquetColumn nested(DataFile file, SchemaElement field) {
    boolean variant = field.isSetLogicalType() && field.logicalType.isSetVARIANT();
    return refused(file, field, variant ? "a variant" : "a list, map or struct", "");
  }

  private static ParquetColumn refused(
      DataFile file, SchemaElement field, String what, String wayOut) {
    FileColumn column =
        new FileColumn(field.name, ColumnKind.TEXT)
            .withProblem(
                "%s, column %s: %s cannot be read. Name the other columns instead of *%s.",
                file.name(), field.name, what, wayOut);
    return new ParquetColumn(column, new Conversion(Form.NONE, 0, false), field, -1);
  }

  /**
   * A field with one value in each row.
   *
   * @param writer the program that wrote the file
   */
  static ParquetColumn of(
      DataFile file,
      SchemaElement field,
      int leaf,
      List<ColumnChunk> chunks,
      @Nullable String writer) {
    for (ColumnChunk chunk : chunks) {
      if (chunk.isSetCrypto_metadata() || !chunk.isSetMeta_data()) {
        return refused(file, field, "an encrypted column", "");
      }
      if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
        return refused(file, field, "a column that lies in another file", ", or read that file");
      }
    }
    if (field.converted_type == ConvertedType.INTERVAL) {
      return refused(file, field, "an INTERVAL", ", or write it as a number of seconds or days");
    }
    // A logical type that is newer than the library is read as one that has no member.
    boolean modern = field.isSetLogicalType() && field.logicalType.isSet();
    Reading reading =
        modern
            ? logical(field, field.logicalType)
            : field.isSetConverted_type() ? legacy(field) : plain(field);
    if (reading == null) {
      return refused(file, field, "a type that is unknown or does not fit its bytes", "");
    }
    // The files of a folder mostly have the same names, which are then held once.
    String name = field.name.intern();
    Conversion conversion = reading.conversion;
    FileColumn column = new FileColumn(name, reading.kind);
    if (conversion.form() == Form.UNSIGNED_LONG) {
      column = new FileColumn(name, UNSIGNED_LONG_DIGITS, 0);
    } else if (reading.kind == ColumnKind.NUMERIC) {
      int precision = modern ? field.logicalType.getDECIMAL().precision : field.precision;
      column = new FileColumn(name, precision, (int) conversion.unit());
    } else if (showsInfinity(conversion, chunks, writer)) {
      conversion = new Conversion(conversion.form(), conversion.unit(), true);
      column =
          column.withWarning(
              "%s, column %s: infinity is read as the end of the year %d, and -infinity as the"
                  + " start of the year %d. They sort last and first, but are no dates to"
                  + " calculate with.",
              file.name(), name, Conversion.INFINITE_YEAR, -Conversion.INFINITE_YEAR);
    }
    return new ParquetColumn(column, conversion, field, leaf);
  }

  /** Null if the annotation cannot apply to the field. */
  private static @Nullable Reading logical(SchemaElement field, LogicalType type) {
    return switch (type.getSetField()) {
      case STRING, ENUM, JSON -> bytes(field, ColumnKind.TEXT, Form.TEXT);
      case BSON, GEOMETRY, GEOGRAPHY -> bytes(field, ColumnKind.BINARY, Form.BYTES);
      case UUID -> fixed(field, 2 * Long.BYTES, ColumnKind.TEXT, Form.UUID);
      case FLOAT16 -> fixed(field, Short.BYTES, ColumnKind.REAL, Form.FLOAT16);
      case DECIMAL -> decimal(field, type.getDECIMAL().precision, type.getDECIMAL().scale);
      case DATE -> date(field);
      case TIME -> time(field, nanosPer(type.getTIME().unit));
      case TIMESTAMP ->
          timestamp(field, nanosPer(type.getTIMESTAMP().unit), type.getTIMESTAMP().isAdjustedToUTC);
      case INTEGER -> integer(field, type.getINTEGER().isSigned);
      case UNKNOWN -> new Reading(ColumnKind.EMPTY, Form.NONE);
      default -> null;
    };
  }

  /** The annotations of older writers, whose timestamps are in UTC. */
  private static @Nullable Reading legacy(SchemaElement field) {
    return switch (field.converted_type) {
      case UTF8, ENUM, JSON -> bytes(field, ColumnKind.TEXT, Form.TEXT);
      case BSON -> bytes(field, ColumnKind.BINARY, Form.BYTES);
      case DECIMAL -> decimal(field, field.precision, field.scale);
      case DATE -> date(field);
      case TIME_MILLIS -> time(field, MILLI);
      case TIME_MICROS -> time(field, MICRO);
      case TIMESTAMP_MILLIS -> timestamp(field, MILLI, true);
      case TIMESTAMP_MICROS -> timestamp(field, MICRO, true);
      case INT_8, INT_16, INT_32, INT_64 -> integer(field, true);
      case UINT_8, UINT_16, UINT_32, UINT_64 -> integer(field, false);
      default -> null;
    };
  }

  /** Under an unknown annotation, bytes are still bytes, but a number may mean anything. */
  private static @Nullable Reading plain(SchemaElement field) {
    if (field.isSetLogicalType()) {
      return bytes(field, ColumnKind.BINARY, Form.BYTES);
    }
    return switch (field.type) {
      case BOOLEAN -> new Reading(ColumnKind.BOOLEAN, Form.BOOLEAN);
      case FLOAT -> new Reading(ColumnKind.REAL, Form.FLOAT);
      case DOUBLE -> new Reading(ColumnKind.DOUBLE, Form.DOUBLE);
      case INT32, INT64 -> integer(field, true);
      case INT96 -> new Reading(ColumnKind.TIMESTAMP, Form.INT96);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(field, ColumnKind.BINARY, Form.BYTES);
    };
  }

  private static boolean isBytes(SchemaElement field) {
    return field.type == Type.BYTE_ARRAY
        || (field.type == Type.FIXED_LEN_BYTE_ARRAY && field.type_length > 0);
  }

  private static @Nullable Reading bytes(SchemaElement field, ColumnKind kind, Form form) {
    return isBytes(field) ? new Reading(kind, form) : null;
  }

  private static @Nullable Reading fixed(
      SchemaElement field, int length, ColumnKind kind, Form form) {
    boolean fits = field.type == Type.FIXED_LEN_BYTE_ARRAY && field.type_length == length;
    return fits ? new Reading(kind, form) : null;
  }

  private static @Nullable Reading integer(SchemaElement field, boolean signed) {
    return switch (field.type) {
      case INT32 ->
          signed
              ? new Reading(ColumnKind.INTEGER, Form.INT)
              : new Reading(ColumnKind.BIGINT, Form.UNSIGNED_INT);
      case INT64 ->
          signed
              ? new Reading(ColumnKind.BIGINT, Form.LONG)
              : new Reading(ColumnKind.NUMERIC, Form.UNSIGNED_LONG);
      default -> null;
    };
  }

  private static @Nullable Reading decimal(SchemaElement field, int precision, int scale) {
    Form form =
        switch (field.type) {
          case INT32 -> Form.INT_DECIMAL;
          case INT64 -> Form.LONG_DECIMAL;
          default -> isBytes(field) ? Form.BYTES_DECIMAL : null;
        };
    boolean valid =
        precision > 0
            && precision <= Constants.MAX_NUMERIC_PRECISION
            && scale >= 0
            && scale <= precision;
    return form != null && valid
        ? new Reading(ColumnKind.NUMERIC, new Conversion(form, scale, false))
        : null;
  }

  private static @Nullable Reading date(SchemaElement field) {
    return field.type == Type.INT32 ? new Reading(ColumnKind.DATE, Form.DATE) : null;
  }

  /** Many writers mark every time as adjusted to UTC, so that mark is passed over. */
  private static @Nullable Reading time(SchemaElement field, long unit) {
    Form form =
        switch (field.type) {
          case INT32 -> Form.INT_TIME;
          case INT64 -> Form.LONG_TIME;
          default -> null;
        };
    return form == null || unit == 0
        ? null
        : new Reading(ColumnKind.TIME, new Conversion(form, unit, false));
  }

  private static @Nullable Reading timestamp(SchemaElement field, long unit, boolean zoned) {
    ColumnKind kind = zoned ? ColumnKind.ZONED_TIMESTAMP : ColumnKind.TIMESTAMP;
    return field.type == Type.INT64 && unit != 0
        ? new Reading(kind, new Conversion(Form.TIMESTAMP, unit, false))
        : null;
  }

  /** Zero if the unit is unknown. */
  private static long nanosPer(TimeUnit unit) {
    if (unit.isSetMILLIS()) {
      return MILLI;
    }
    return unit.isSetMICROS() ? MICRO : unit.isSetNANOS() ? 1 : 0;
  }

  /**
   * Whether a date or timestamp may be infinite, which DuckDB writes as the greatest number or its
   * negative. The bounds of the chunks tell, so that the warning is known before any page is read.
   * To other writers, those numbers of nanoseconds are ordinary times in 2262 and 1677.
   */
  private static boolean showsInfinity(
      Conversion conversion, List<ColumnChunk> chunks, @Nullable String writer) {
    boolean duckDb = writer != null && writer.startsWith("DuckDB");
    if (conversion.form() != Form.DATE
        && (conversion.form() != Form.TIMESTAMP || (conversion.unit() == 1 && !duckDb))) {
      return false;
    }
    for (ColumnChunk chunk : chunks) {
      Statistics bounds = chunk.meta_data.statistics;
      if (bounds != null
          && (isInfinite(bounds.getMin_value()) || isInfinite(bounds.getMax_value()))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isInfinite(byte @Nullable [] bound) {
    if (bound == null) {
      return false;
    }
    ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
    return switch (bound.length) {
      case Integer.BYTES -> Math.abs(bytes.getInt()) == Integer.MAX_VALUE;
      case Long.BYTES -> Math.abs(bytes.getLong()) == Long.MAX_VALUE;
      default -> false;
    };
  }

  /** What the library's decoders need to know of the field. */
  ColumnDescriptor descriptor() {
    boolean required = field.repetition_type == FieldRepetitionType.REQUIRED;
    PrimitiveType type =
        new PrimitiveType(
            required ? Repetition.REQUIRED : Repetition.OPTIONAL,
            field.type == Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(field.type.name()),
            field.type_length,
            field.name);
    return new ColumnDescriptor(new String[] {field.name}, type, 0, required ? 0 : 1);
  }
}
