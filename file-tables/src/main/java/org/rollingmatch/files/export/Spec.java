package org.rollingmatch.files.export;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.folder.FileText;

/** The rows of an EXPORT's SPEC: for some variables, any of a label, a length and a format. */
public final class Spec {
  public static final Spec NONE = new Spec();

  /** What one row says. */
  public record Entry(Description description, OptionalInt length) {
    static final Entry NONE = new Entry(Description.NONE, OptionalInt.empty());
  }

  /** A length as SAS writes it, or as a number of any type reads. */
  private static final Pattern LENGTH = Pattern.compile("\\$? *0*([1-9]\\d{0,8})(?:\\.0*)?");

  private final Map<String, Entry> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Spec() {}

  /**
   * Reads all rows. Other columns than the four, and rows with none of them filled, play no part.
   */
  public static Spec read(ResultSet rows) throws SQLException {
    Map<String, Integer> positions = new HashMap<>();
    ResultSetMetaData columns = rows.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      positions.putIfAbsent(columns.getColumnLabel(i).toLowerCase(Locale.ROOT), i);
    }
    if (!positions.containsKey("variable")
        || Stream.of("label", "length", "format").noneMatch(positions::containsKey)) {
      throw Fault.UNKNOWN_COLUMN.error(
          "SPEC needs the column variable, and one or more of label, length and format. Rename its"
              + " columns with AS, in a query.");
    }
    Spec spec = new Spec();
    for (int row = 1; rows.next(); row++) {
      String variable = cell(rows, positions.get("variable"));
      Description description =
          new Description(cell(rows, positions.get("label")), cell(rows, positions.get("format")));
      spec.add(
          row, variable, new Entry(description, length(cell(rows, positions.get("length")), row)));
    }
    return spec;
  }

  private static String cell(ResultSet rows, @Nullable Integer position) throws SQLException {
    return position == null ? "" : requireNonNullElse(rows.getString(position), "").strip();
  }

  private static OptionalInt length(String text, int row) {
    Matcher digits = LENGTH.matcher(text);
    if (!text.isEmpty() && !digits.matches()) {
      throw Fault.INVALID_VALUE.error(
          "SPEC, row %d: the length %s is not a positive whole number.", row, FileText.quote(text));
    }
    return text.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(digits.group(1)));
  }

  private void add(int row, String variable, Entry entry) {
    if (variable.isEmpty() && !entry.equals(Entry.NONE)) {
      throw Fault.INVALID_VALUE.error(
          "SPEC, row %d: the variable is blank. Name it, or leave the row out.", row);
    } else if (!variable.isEmpty() && entries.put(variable, entry) != null) {
      throw Fault.INVALID_VALUE.error(
          "SPEC, row %d: %s has a row already. Keep one for each variable, as with SPEC (SELECT *"
              + " FROM spec WHERE dataset = 'ADAE').",
          row, variable);
    }
  }

  /** Refuses a variable that is not among the names of a result's columns. */
  public void checkNames(List<String> names) {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    known.addAll(names);
    List<String> unknown = entries.keySet().stream().filter(name -> !known.contains(name)).toList();
    if (!unknown.isEmpty()) {
      throw Fault.UNKNOWN_COLUMN.error(
          "SPEC names %s, which the rows do not have. Select it, or take it out of SPEC.",
          String.join(", ", unknown));
    }
  }

  Entry of(String column) {
    return entries.getOrDefault(column, Entry.NONE);
  }
}
