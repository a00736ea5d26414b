package org.rollingmatch.files.json;

import static org.rollingmatch.core.Fault.BAD_FILE;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.h2.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.folder.FileText;

/**
 * One column. Call {@link #observe} for each of its values; {@link #column} then gives its SQL
 * type, and {@link #add} converts its values.
 */
final class JsonColumn {

  private final String file;
  private final String name;
  private final Description description;
  private final DataType type;
  private String problem = "";
  private int wholeDigits = 1;
  private int scale;
  private boolean beyondLong;
  private boolean hasZones;
  private boolean hasLocalTimes;

  JsonColumn(
      String file, String name, Description description, String dataType, String targetDataType) {
    this.file = file;
    this.name = name;
    this.description = description;
    Optional<DataType> known = DataType.of(dataType, targetDataType);
    type = known.orElse(DataType.TEXT);
    if (known.isEmpty()) {
      problem =
          "%s, column %s: the dataType %s is not one of Dataset-JSON 1.1. Correct it in the file."
              .formatted(file, name, FileText.quote(dataType));
    }
  }

  /** Takes note of the parser's current value. The first that does not fit becomes the problem. */
  void observe(long row, JsonParser json) throws IOException {
    if (!problem.isEmpty()) {
      return;
    }
    Object value;
    try {
      value = value(json);
    } catch (DataType.MisfitException e) {
      problem = misfit(row, json);
      return;
    }
    if (value instanceof BigDecimal number) {
      wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
      scale = Math.max(scale, number.scale());
      beyondLong |= type == DataType.INTEGER && !fitsLong(number);
    }
    hasZones |= value instanceof OffsetDateTime;
    hasLocalTimes |= value instanceof LocalDateTime;
    if (hasZones && hasLocalTimes) {
      problem =
          place(row)
              + ": some times have a zone and some have none. Give all of them a zone, or remove"
              + " targetDataType to read them as text.";
    }
  }

  private static boolean fitsLong(BigDecimal whole) {
    return whole.precision() < 19 || whole.unscaledValue().bitLength() < Long.SIZE;
  }

  FileColumn column() {
    if (!problem.isEmpty()) {
      return new FileColumn(name, ColumnKind.TEXT).withProblem("%s", problem);
    }
    ColumnKind whole = ColumnKind.ofWholeNumbers(wholeDigits);
    ColumnKind kind =
        switch (type) {
          case TEXT -> ColumnKind.TEXT;
          case INTEGER -> beyondLong ? ColumnKind.NUMERIC : whole;
          case DECIMAL -> ColumnKind.NUMERIC;
          case DOUBLE -> ColumnKind.DOUBLE;
          case BOOLEAN -> ColumnKind.BOOLEAN;
          case DATE -> ColumnKind.DATE;
          case DATETIME -> hasZones ? ColumnKind.ZONED_TIMESTAMP : ColumnKind.TIMESTAMP;
          case TIME -> ColumnKind.TIME;
        };
    FileColumn column =
        kind == ColumnKind.NUMERIC
            ? new FileColumn(name, wholeDigits + scale, scale)
            : new FileColumn(name, kind);
    return column.withDescription(description);
  }

  /** Adds the parser's current value. */
  void add(long row, JsonParser json, SegmentBuilder out) throws IOException {
    Object value;
    try {
      value = value(json);
    } catch (DataType.MisfitException e) {
      throw BAD_FILE.error("%s", misfit(row, json));
    }
    if (value == null) {
      out.addNull();
    } else if (value instanceof String text) {
      out.addText(text);
    } else if (value instanceof BigDecimal number) {
      out.addDecimal(number);
    } else if (value instanceof Double number) {
      out.addDouble(number);
    } else if (value instanceof Boolean flag) {
      out.addLong(flag ? 1 : 0);
    } else if (value instanceof LocalDate date) {
      out.addEpochDay(date.toEpochDay(), 0);
    } else if (value instanceof LocalDateTime time) {
      out.addEpochDay(time.toLocalDate().toEpochDay(), time.toLocalTime().toNanoOfDay());
    } else if (value instanceof OffsetDateTime time) {
      out.addDateTime(
          DateTimeUtils.dateValueFromAbsoluteDay(time.toLocalDate().toEpochDay()),
          time.toLocalTime().toNanoOfDay(),
          time.getOffset().getTotalSeconds());
    } else {
      out.addLong(((LocalTime) value).toNanoOfDay());
    }
  }

  /** Null for a missing or blank value. Text loses the blanks that SAS pads it with. */
  private @Nullable Object value(JsonParser json) throws IOException, DataType.MisfitException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    String text = json.getText();
    int end = text.length();
    while (end > 0 && (text.charAt(end - 1) == ' ' || text.charAt(end - 1) == 0)) {
      end--;
    }
    return end == 0 ? null : type.parse(token, text.substring(0, end));
  }

  private String misfit(long row, JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    String shown =
        token.isStructStart()
            ? "an array or object"
            : token == JsonToken.VALUE_STRING ? FileText.quote(json.getText()) : json.getText();
    return "%s: %s is not %s. Correct the value, or the column's type, in the file."
        .formatted(place(row), shown, type.expected());
  }

  private String place(long row) {
    return file + ", row " + row + ", column " + name;
  }
}
