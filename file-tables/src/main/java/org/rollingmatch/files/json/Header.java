package org.rollingmatch.files.json;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileText;

/**
 * The attributes of a data set other than its rows. They may come in any order, so nothing is
 * judged until the version is known, and the rows are passed over if an attribute follows them.
 */
final class Header {
  static final String VERSION = "datasetJSONVersion";
  static final String RECORDS = "records";
  static final String COLUMNS = "columns";
  private static final String LABEL = "label";
  private static final Set<String> COLUMN_ATTRIBUTES =
      Set.of("name", LABEL, "dataType", "targetDataType", "displayFormat");

  /** How much of a file is searched for the version, when only the label is wanted. */
  private static final int SEARCHED_BYTES = 4 << 20;

  private final DataFile file;
  private final Set<String> seen = new HashSet<>();
  private final List<Map<String, String>> columns = new ArrayList<>();
  private String records = "";
  private String label = "";
  private long bytesRead;

  private Header(DataFile file) {
    this.file = file;
  }

  /** Reads as far as is needed to know the columns and the number of rows. */
  static Header read(JsonSource source, Runnable checkCanceled) throws IOException {
    Header header = new Header(source.file());
    source.parse(
        bytes -> checkCanceled.run(),
        json -> header.readUntil(json, Set.of(VERSION, RECORDS, COLUMNS)));
    return header;
  }

  /** Reads as far as the label. Throws if the start of the file does not give the version. */
  static String label(JsonSource source) throws IOException {
    Header header = new Header(source.file());
    source.parse(header::limitSearch, json -> header.readUntil(json, Set.of(VERSION, LABEL)));
    return header.label;
  }

  private void limitSearch(int bytes) {
    bytesRead += bytes;
    if (bytesRead > SEARCHED_BYTES && !seen.contains(VERSION)) {
      throw otherJson("does not start as Dataset-JSON does");
    }
  }

  private void readUntil(JsonParser json, Set<String> wanted) throws IOException {
    boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
    while (isObject && !seen.containsAll(wanted) && json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      json.nextToken();
      if (wanted.contains(name) && seen.add(name)) {
        switch (name) {
          case VERSION -> checkVersion(json.getValueAsString(""));
          case RECORDS -> records = json.getValueAsString("");
          case LABEL -> label = json.getValueAsString("");
          default -> readColumns(json);
        }
      }
      json.skipChildren();
    }
    if (!seen.contains(VERSION)) {
      throw otherJson("is not Dataset-JSON");
    }
  }

  private void checkVersion(String version) {
    if (!version.equals("1.1") && !version.startsWith("1.1.")) {
      throw otherJson("has the Dataset-JSON version " + FileText.quote(version));
    }
  }

  private MatchException otherJson(String what) {
    return BAD_FILE.error(
        "%s %s. Of JSON files, only CDISC Dataset-JSON 1.1 is read. Convert it to that, or to CSV.",
        file.name(), what);
  }

  private void readColumns(JsonParser json) throws IOException {
    if (json.currentToken() != JsonToken.START_ARRAY) {
      return;
    }
    while (json.nextToken() != JsonToken.END_ARRAY) {
      Map<String, String> column = new HashMap<>();
      boolean isObject = json.currentToken() == JsonToken.START_OBJECT;
      while (isObject && json.nextToken() == JsonToken.FIELD_NAME) {
        String name = json.currentName();
        json.nextToken();
        if (COLUMN_ATTRIBUTES.contains(name)) {
          column.put(name, json.getValueAsString(""));
        }
        json.skipChildren();
      }
      json.skipChildren();
      if (columns.size() <= TableReader.MAX_COLUMNS) {
        columns.add(column);
      }
    }
  }

  /** The number of rows that the file says it has. */
  long records() {
    try {
      return new BigDecimal(records).longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw file.damaged(
          "its attribute records, the number of rows, is missing or no whole number");
    }
  }

  List<JsonColumn> columns() {
    if (columns.isEmpty()) {
      throw file.damaged("it lists no columns");
    }
    if (columns.size() > TableReader.MAX_COLUMNS) {
      throw TOO_LARGE.error(
          "%s has over %,d columns, the most allowed.", file.name(), TableReader.MAX_COLUMNS);
    }
    List<JsonColumn> described = new ArrayList<>();
    for (Map<String, String> column : columns) {
      String name = column.getOrDefault("name", "");
      if (name.isBlank()) {
        throw file.damaged("column " + (described.size() + 1) + " has no name");
      }
      described.add(
          new JsonColumn(
              file.name(),
              name,
              new Description(
                  column.getOrDefault(LABEL, ""), column.getOrDefault("displayFormat", "")),
              column.getOrDefault("dataType", ""),
              column.getOrDefault("targetDataType", "")));
    }
    return described;
  }
}
