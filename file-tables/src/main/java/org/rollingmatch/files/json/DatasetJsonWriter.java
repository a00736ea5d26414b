package org.rollingmatch.files.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import org.rollingmatch.files.column.CellCursor;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.export.ExportColumn;
import org.rollingmatch.files.export.ExportTable;
import org.rollingmatch.files.sas.SasFormat;

/** Writes CDISC Dataset-JSON 1.1, as one object or with a row on each line. */
public final class DatasetJsonWriter {
  private final ExportTable table;
  private final String name;
  private final JsonGenerator json;

  private DatasetJsonWriter(ExportTable table, JsonGenerator json) {
    this.table = table;
    this.name = table.name().toUpperCase(Locale.ROOT);
    this.json = json;
  }

  public static void write(ExportTable table, boolean rowsAsLines, OutputStream out)
      throws IOException {
    table.checkNamesDiffer();
    try (JsonGenerator json = new JsonFactory().setRootValueSeparator("\n").createGenerator(out)) {
      DatasetJsonWriter writer = new DatasetJsonWriter(table, json);
      json.writeStartObject();
      writer.writeAttributes();
      if (rowsAsLines) {
        json.writeEndObject();
        writer.writeRows();
      } else {
        json.writeArrayFieldStart("rows");
        writer.writeRows();
        json.writeEndArray();
        json.writeEndObject();
      }
      json.writeRaw('\n');
    }
  }

  private void writeAttributes() throws IOException {
    json.writeStringField(
        "datasetJSONCreationDateTime", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    json.writeStringField(Header.VERSION, "1.1.0");
    json.writeStringField("itemGroupOID", "IG." + name);
    json.writeNumberField(Header.RECORDS, table.rows());
    json.writeStringField("name", name);
    json.writeStringField("label", table.label());
    json.writeArrayFieldStart(Header.COLUMNS);
    for (ExportColumn column : table.columns()) {
      writeColumn(column);
    }
    json.writeEndArray();
  }

  private void writeColumn(ExportColumn column) throws IOException {
    if (column.name().isBlank()) {
      throw column.unfit("its name is blank. Rename it with AS");
    }
    String type =
        switch (column.kind()) {
          case EMPTY, TEXT, BINARY -> "string";
          case BOOLEAN -> "boolean";
          case INTEGER, BIGINT -> "integer";
          case NUMERIC, DECFLOAT -> "decimal";
          case REAL -> "float";
          case DOUBLE -> "double";
          case DATE -> "date";
          case TIME -> "time";
          case TIMESTAMP, ZONED_TIMESTAMP -> "datetime";
        };
    json.writeStartObject();
    json.writeStringField("itemOID", "IT." + name + "." + column.name());
    json.writeStringField("name", column.name());
    json.writeStringField("label", column.label());
    json.writeStringField("dataType", type);
    if (Set.of("decimal", "date", "time", "datetime").contains(type)) {
      json.writeStringField("targetDataType", type.equals("decimal") ? type : "integer");
    }
    OptionalInt length =
        column.kind() == ColumnKind.TEXT
            ? OptionalInt.of(textLength(column))
            : column.stated().length();
    if (length.isPresent()) {
      json.writeNumberField("length", length.getAsInt());
    }
    String format = SasFormat.of(column).map(SasFormat::toString).orElse("");
    if (!format.isEmpty()) {
      json.writeStringField("displayFormat", format);
    }
    json.writeEndObject();
  }

  private int textLength(ExportColumn column) {
    CellCursor cell = column.values().cursor();
    int longest = 1;
    for (int row = 0; row < table.rows(); row++) {
      table.poll(row);
      String text = cell.moveTo(row) ? new String(cell.bytes(), UTF_8) : "";
      longest = Math.max(longest, text.codePointCount(0, text.length()));
      column.checkLength(longest, "characters", row);
    }
    return column.stated().length().orElse(longest);
  }

  private void writeRows() throws IOException {
    CellCursor[] cells = table.cursors();
    for (int row = 0; row < table.rows(); row++) {
      table.poll(row);
      json.writeStartArray();
      for (int i = 0; i < cells.length; i++) {
        if (cells[i].moveTo(row)) {
          writeValue(table.columns().get(i), cells[i], row);
        } else {
          json.writeNull();
        }
      }
      json.writeEndArray();
    }
  }

  private void writeValue(ExportColumn column, CellCursor cell, int row) throws IOException {
    switch (column.kind()) {
      case BOOLEAN -> json.writeBoolean(cell.whole() != 0);
      case INTEGER, BIGINT -> json.writeNumber(cell.whole());
      case REAL, DOUBLE -> json.writeNumber(column.finite(cell, row));
      case NUMERIC, DECFLOAT -> json.writeString(decimal(column, cell, row));
      case TIME ->
          json.writeString(
              DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(cell.whole())));
      case DATE, TIMESTAMP, ZONED_TIMESTAMP -> json.writeString(dateTime(column, cell, row));
      case EMPTY, TEXT -> json.writeString(new String(cell.bytes(), UTF_8));
      case BINARY -> throw column.noBytes(row);
    }
  }

  private static String decimal(ExportColumn column, CellCursor cell, int row) {
    BigDecimal number =
        cell.isFloating() ? BigDecimal.valueOf(column.finite(cell, row)) : cell.decimal();
    if ((long) Math.max(0, number.scale())
            + Math.max(0L, (long) number.precision() - number.scale())
        > DataType.MAX_DIGITS) {
      throw column.unfit(
          row,
          "the number has over "
              + DataType.MAX_DIGITS
              + " digits. ROUND it, or CAST it to VARCHAR");
    }
    return number.toPlainString();
  }

  private static String dateTime(ExportColumn column, CellCursor cell, int row) {
    column.checkYear(cell.day(), row);
    LocalDate date = LocalDate.ofEpochDay(cell.day());
    if (column.kind() == ColumnKind.DATE) {
      return date.toString();
    }
    String time =
        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
            date.atTime(LocalTime.ofNanoOfDay(cell.nanos())));
    return column.kind() == ColumnKind.TIMESTAMP
        ? time
        : time + ZoneOffset.ofTotalSeconds(cell.offsetSeconds());
  }
}
