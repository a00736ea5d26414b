package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.rollingmatch.files.column.ColumnKind;

/**
 * How to read one file. Each setting answers a question that a file can leave open, and is empty if
 * the user did not give it. A setting for the file overrides one for its folder.
 */
public final class FileSettings {
  static final List<String> NAMES =
      List.of(
          "encoding",
          "dateFormat",
          "decimal",
          "delimiter",
          "headerLine",
          "dataLine",
          "totalsRow",
          "types");

  /** What separates a number's whole part from its fraction. */
  public enum DecimalMark {
    POINT,
    COMMA
  }

  /** What to do with a last row that begins with "Total". */
  public enum TotalsRow {
    SKIP,
    KEEP
  }

  private static final Map<String, Byte> DELIMITERS =
      Map.of("comma", (byte) ',', "semicolon", (byte) ';', "tab", (byte) '\t', "pipe", (byte) '|');
  private static final Map<String, ColumnKind> TYPES =
      Map.of(
          "varchar", ColumnKind.TEXT,
          "bigint", ColumnKind.BIGINT,
          "numeric", ColumnKind.NUMERIC,
          "double", ColumnKind.DOUBLE,
          "boolean", ColumnKind.BOOLEAN,
          "date", ColumnKind.DATE,
          "time", ColumnKind.TIME,
          "timestamp", ColumnKind.TIMESTAMP);

  public final Optional<Charset> encoding;

  /** The encoding that is given for this table itself, which alone overrides a file's own. */
  public final Optional<Charset> ownEncoding;

  public final Optional<DatePattern> dateFormat;
  public final Optional<DecimalMark> decimal;
  public final Optional<Byte> delimiter;

  /** The line of the column names, counted from 1; or 0 if the file has none. */
  public final Optional<Integer> headerLine;

  /** The first line that may hold a row. */
  public final Optional<Integer> dataLine;

  public final Optional<TotalsRow> totalsRow;

  private final String table;
  private final Map<String, ColumnKind> ownTypes;
  private final Map<String, ColumnKind> folderTypes;

  FileSettings(
      String table,
      Function<String, Optional<String>> own,
      Function<String, Optional<String>> folder) {
    Function<String, Optional<String>> setting =
        name -> own.apply(name).or(() -> folder.apply(name));
    Map<String, DecimalMark> marks = Map.of("point", DecimalMark.POINT, "comma", DecimalMark.COMMA);
    Map<String, TotalsRow> totals = Map.of("skip", TotalsRow.SKIP, "keep", TotalsRow.KEEP);
    this.table = table;
    encoding = setting.apply("encoding").map(FileSettings::charset);
    ownEncoding = own.apply("encoding").map(FileSettings::charset);
    dateFormat = setting.apply("dateFormat").map(DatePattern::new);
    decimal = setting.apply("decimal").map(word -> choice("decimal", word, marks));
    delimiter = setting.apply("delimiter").map(word -> choice("delimiter", word, DELIMITERS));
    headerLine = setting.apply("headerLine").map(number -> line("headerLine", number));
    dataLine = setting.apply("dataLine").map(number -> line("dataLine", number));
    totalsRow = setting.apply("totalsRow").map(word -> choice("totalsRow", word, totals));
    ownTypes = types(own.apply("types").orElse(""));
    folderTypes = types(folder.apply("types").orElse(""));
  }

  /**
   * What a message tells the user to add after the folder, to give this file a setting: {@code
   * ;ae.decimal=comma}.
   */
  public String urlSuffix(String setting) {
    return ";" + table + "." + setting;
  }

  /** The type that the setting {@code types} gives a column. */
  public Optional<ColumnKind> declaredType(String column) {
    return Optional.ofNullable(ownTypes.getOrDefault(column, folderTypes.get(column)));
  }

  /**
   * Throws if the file's own setting {@code types} names a column that it lacks. The folder's may,
   * since it applies to every file.
   */
  public void checkDeclaredColumns(String file, List<String> columns) {
    for (String name : ownTypes.keySet()) {
      if (columns.stream().noneMatch(name::equalsIgnoreCase)) {
        throw BAD_FILE.error(
            "%s has no column %s, which %s.types names. Its columns are: %s.",
            file, name, table, String.join(", ", columns));
      }
    }
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name.strip());
    } catch (IllegalArgumentException e) {
      throw INVALID_OPTION.error(
          "'%s' is not an encoding. Write one such as UTF-8, UTF-16 or windows-1252.", name);
    }
  }

  private static <T> T choice(String setting, String word, Map<String, T> choices) {
    T chosen = choices.get(word.strip().toLowerCase(Locale.ROOT));
    if (chosen == null) {
      throw INVALID_OPTION.error(
          "%s cannot be '%s'. Write one of: %s.",
          setting, word, String.join(", ", new TreeSet<>(choices.keySet())));
    }
    return chosen;
  }

  private static int line(String setting, String number) {
    if (!number.strip().matches("[0-9]{1,9}")) {
      throw INVALID_OPTION.error("%s cannot be '%s'. Write a line's number.", setting, number);
    }
    return Integer.parseInt(number.strip());
  }

  /** Parses a list such as {@code subjid VARCHAR, day DATE}. */
  private static Map<String, ColumnKind> types(String list) {
    Map<String, ColumnKind> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String item : list.isBlank() ? new String[0] : list.split(",", -1)) {
      String pair = item.strip();
      int space = pair.lastIndexOf(' ');
      if (space < 0) {
        throw INVALID_OPTION.error(
            "'%s' in types is not a column and its type. Write types=subjid VARCHAR, day DATE.",
            pair);
      }
      String column = pair.substring(0, space).strip().replace("\"", "");
      types.put(column, choice("The type of " + column, pair.substring(space + 1), TYPES));
    }
    return types;
  }
}
