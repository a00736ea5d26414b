package org.rollingmatch.files.json;

import static org.rollingmatch.core.Fault.BAD_FILE;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.rollingmatch.files.folder.DataFile;

/**
 * Walks the rows of a file to its end: those in the attribute {@code rows}, and those that follow
 * the object, as in {@code .ndjson}. It checks their number and their lengths.
 */
final class JsonRows {
  private static final String ROWS = "rows";
  private static final Set<String> ONLY_ONCE =
      Set.of(Header.VERSION, Header.RECORDS, Header.COLUMNS, ROWS);

  interface Visitor {
    /** The parser is at the value, and must stay there. Rows count from 1. */
    void visit(long row, int column, JsonParser json) throws IOException;
  }

  private final DataFile file;
  private final int width;
  private final long records;
  private final Visitor visitor;
  private long row;

  JsonRows(DataFile file, int width, long records, Visitor visitor) {
    this.file = file;
    this.width = width;
    this.records = records;
    this.visitor = visitor;
  }

  void read(JsonParser json) throws IOException {
    Set<String> seen = new HashSet<>();
    json.nextToken();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      if (ONLY_ONCE.contains(name) && !seen.add(name)) {
        throw file.damaged("it has the attribute " + name + " twice");
      }
      JsonToken value = json.nextToken();
      if (!name.equals(ROWS) || value == JsonToken.VALUE_NULL) {
        json.skipChildren();
      } else if (value == JsonToken.START_ARRAY) {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          readRow(json);
        }
      } else {
        throw file.damaged("its attribute rows is not an array");
      }
    }
    while (json.nextToken() != null) {
      readRow(json);
    }
    if (row != records) {
      throw file.damaged("its attribute records counts " + records + " rows, but it has " + row);
    }
  }

  private void readRow(JsonParser json) throws IOException {
    row++;
    if (json.currentToken() != JsonToken.START_ARRAY) {
      throw file.damaged("row " + row + " is not an array of values");
    }
    long values = 0;
    for (; json.nextToken() != JsonToken.END_ARRAY; values++) {
      if (values < width) {
        visitor.visit(row, (int) values, json);
      }
      json.skipChildren();
    }
    if (values != width) {
      throw BAD_FILE.error(
          "%s, row %d has %d values, but there are %d columns. Correct the row, with null for each"
              + " missing value.",
          file.name(), row, values, width);
    }
  }
}
