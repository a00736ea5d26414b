package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rollingmatch.files.column.ColumnKind;

/**
 * How to read one table. Each setting answers a question that a file can leave open, and is empty
 * if the user did not give it. One for a column overrides one for its table, and that one for the
 * folder.
 */
public final class FileSettings {
  /** What separates a number's whole part from its fraction. */
  public enum DecimalMark {
    POINT,
    COMMA
  }

  /** What separates cells. */
  public enum Delimiter {
    TAB('\t'),
    SEMICOLON(';'),
    COMMA(','),
    PIPE('|'),
    /** One space or several. */
    SPACE(' ');

    public final byte character;

    Delimiter(char character) {
      this.character = (byte) character;
    }
  }

  /** What stands before a quote that is part of a quoted cell. */
  public enum Escape {
    QUOTE,
    BACKSLASH
  }

  /** What to do with a row that has fewer cells than the header. */
  public enum ShortRows {
    ERROR,
    FILL
  }

  /** What to do with the totals or the notes under a table. */
  public enum LastRows {
    SKIP,
    KEEP
  }

  public final Optional<Charset> encoding;

  /** The encoding that is given for this table itself, which alone overrides a file's own. */
  public final Optional<Charset> ownEncoding;

  public final Optional<Delimiter> delimiter;
  public final Escape escape;

  /** The line of the column names, counted from 1; or 0 if the file has none. */
  public final Optional<Integer> headerLine;

  /** The first line that may hold a row. */
  public final Optional<Integer> dataLine;

  public final ShortRows shortRows;
  public final Optional<LastRows> totalsRow;
  public final Optional<LastRows> notes;

  private final String table;
  private final List<GivenSetting> given;
  private final Map<String, DeclaredType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** By column, and under the empty name for all others. */
  private final Map<String, DatePattern> dateFormats = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Map<String, DecimalMark> decimals = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * Checks every value.
   *
   * @param table the name by which messages tell the user to give the table a setting
   * @param given those that apply to the table, a later one overriding an earlier
   */
  FileSettings(String table, List<GivenSetting> given) {
    this.table = table;
    this.given = given;
    encoding = value(Setting.ENCODING).map(FileSettings::charset);
    ownEncoding =
        encoding.filter(any -> own().anyMatch(each -> each.setting() == Setting.ENCODING));
    delimiter = choice(Setting.DELIMITER, Delimiter.values());
    escape = choice(Setting.ESCAPE, Escape.values()).orElse(Escape.QUOTE);
    headerLine = line(Setting.HEADER_LINE);
    dataLine = line(Setting.DATA_LINE);
    shortRows = choice(Setting.SHORT_ROWS, ShortRows.values()).orElse(ShortRows.ERROR);
    totalsRow = choice(Setting.TOTALS_ROW, LastRows.values());
    notes = choice(Setting.NOTES, LastRows.values());
    for (GivenSetting each : given) {
      switch (each.setting()) {
        case TYPES -> types.putAll(DeclaredType.parse(each.value()));
        case DATE_FORMAT -> dateFormats.put(each.column(), new DatePattern(each.value()));
        case DECIMAL ->
            decimals.put(each.column(), choice("decimal", each.value(), DecimalMark.values()));
        default -> {}
      }
    }
  }

  private Stream<GivenSetting> own() {
    return given.stream().filter(each -> !each.table().isEmpty());
  }

  private Optional<String> value(Setting setting) {
    return given.stream()
        .filter(each -> each.setting() == setting)
        .map(GivenSetting::value)
        .reduce((earlier, later) -> later);
  }

  /** These settings, for cells that are all rows of the table, whatever they look like. */
  public FileSettings withEveryRow() {
    Stream<GivenSetting> keep =
        Stream.of(Setting.TOTALS_ROW, Setting.NOTES)
            .map(setting -> new GivenSetting("", "", setting, "keep"));
    return new FileSettings(table, Stream.concat(given.stream(), keep).toList());
  }

  /**
   * What a message tells the user to add after the folder, to give this table a setting: {@code
   * ;ae.decimal=comma}.
   */
  public String urlSuffix(String setting) {
    return ";" + table + "." + setting;
  }

  /** The same for one column, if a URL can hold its name. */
  public String urlSuffix(String column, String setting) {
    return urlSuffix(
        column.contains(";") || column.contains("=") ? setting : column + "." + setting);
  }

  /** The same to give a column a type. */
  public String urlSuffix(String column, DeclaredType type) {
    return urlSuffix(type.setting(column));
  }

  /** The type that the setting {@code types} gives a column. */
  public Optional<DeclaredType> type(String column) {
    return Optional.ofNullable(types.get(column));
  }

  /** The kind as which a file's reader should give a column, if its type is declared. */
  public Optional<ColumnKind> declaredType(String column) {
    return type(column).map(DeclaredType::readAs);
  }

  public Optional<DatePattern> dateFormat(String column) {
    return Optional.ofNullable(dateFormats.getOrDefault(column, dateFormats.get("")));
  }

  public Optional<DecimalMark> decimal(String column) {
    return Optional.ofNullable(decimals.getOrDefault(column, decimals.get("")));
  }

  /** Whether {@code dateFormat} or {@code decimal} is given for this very column. */
  public boolean namesColumn(Setting setting, String column) {
    return (setting == Setting.DECIMAL ? decimals : dateFormats).containsKey(column);
  }

  /**
   * Throws if one of the table's own settings cannot apply to it. The folder's may not, since they
   * are for every file.
   *
   * @param applies whether a setting applies to a column, or with an empty name, to the table
   */
  public void check(String file, List<String> columns, BiPredicate<Setting, String> applies) {
    for (GivenSetting each : own().toList()) {
      Set<String> named =
          each.setting() == Setting.TYPES
              ? DeclaredType.parse(each.value()).keySet()
              : Set.of(each.column());
      for (String name : named) {
        if (!name.isEmpty() && columns.stream().noneMatch(name::equalsIgnoreCase)) {
          throw BAD_FILE.error(
              "%s has no column %s, which %s names. Its columns are: %s.",
              file, name, each.key(), String.join(", ", columns));
        }
      }
      if (!applies.test(each.setting(), each.column())) {
        throw BAD_FILE.error(
            "The setting %s cannot apply to %s, because of its format. Remove it.",
            each.key(), file);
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

  private <T extends Enum<T>> Optional<T> choice(Setting setting, T[] choices) {
    return value(setting).map(word -> choice(setting.toString(), word, choices));
  }

  static <T extends Enum<T>> T choice(String what, String word, T[] choices) {
    return Stream.of(choices)
        .filter(choice -> choice.name().equalsIgnoreCase(word.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                INVALID_OPTION.error(
                    "%s cannot be '%s'. Write one of: %s.",
                    what,
                    word,
                    Stream.of(choices)
                        .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                        .sorted()
                        .collect(Collectors.joining(", "))));
  }

  private Optional<Integer> line(Setting setting) {
    Optional<String> number = value(setting).map(String::strip);
    if (number.isPresent() && !number.get().matches("[0-9]{1,9}")) {
      throw INVALID_OPTION.error(
          "%s cannot be '%s'. Write a line's number.", setting, number.get());
    }
    return number.map(Integer::valueOf);
  }
}
