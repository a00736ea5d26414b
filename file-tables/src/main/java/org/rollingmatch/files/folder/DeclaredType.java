package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.files.column.ColumnKind;

/** The types that the setting {@code types} can give a column. */
public enum DeclaredType {
  VARCHAR(ColumnKind.TEXT),
  BIGINT(ColumnKind.BIGINT),
  NUMERIC(ColumnKind.NUMERIC),
  DOUBLE(ColumnKind.DOUBLE),
  BOOLEAN(ColumnKind.BOOLEAN),
  DATE(ColumnKind.DATE),
  TIME(ColumnKind.TIME),
  TIMESTAMP(ColumnKind.TIMESTAMP),
  EPOCH_SECONDS(ColumnKind.NUMERIC),
  EPOCH_MILLIS(ColumnKind.NUMERIC),
  EPOCH_MICROS(ColumnKind.NUMERIC),
  EPOCH_NANOS(ColumnKind.NUMERIC);

  /** A name, in double quotes if it has a comma, then a type, then a comma or the end. */
  private static final Pattern ITEM =
      Pattern.compile("\\G\\s*(?:\"((?:[^\"]|\"\")++)\"|([^,]*?[^,\\s]))\\s+(\\w+)\\s*(?:,|$)");

  private final ColumnKind readAs;

  DeclaredType(ColumnKind readAs) {
    this.readAs = readAs;
  }

  /** The kind that a file's reader is asked for. A count since 1970 is converted afterwards. */
  public ColumnKind readAs() {
    return readAs;
  }

  /** If this is a count since 1970, the nanoseconds in its unit. */
  public OptionalLong epochUnit() {
    return switch (this) {
      case EPOCH_SECONDS -> OptionalLong.of(1_000_000_000);
      case EPOCH_MILLIS -> OptionalLong.of(1_000_000);
      case EPOCH_MICROS -> OptionalLong.of(1_000);
      case EPOCH_NANOS -> OptionalLong.of(1);
      default -> OptionalLong.empty();
    };
  }

  /** The setting that gives a column this type. */
  String setting(String column) {
    boolean plain = column.chars().noneMatch(c -> c == ',' || c == '"');
    return "types=" + (plain ? column : '"' + column.replace("\"", "\"\"") + '"') + " " + this;
  }

  /** Parses a list such as {@code subjid VARCHAR, day DATE}. */
  static Map<String, DeclaredType> parse(String list) {
    Map<String, DeclaredType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Matcher item = ITEM.matcher(list);
    for (int end = 0; !list.substring(end).isBlank(); end = item.end()) {
      if (!item.find()) {
        throw INVALID_OPTION.error(
            "'%s' in types is not a column and its type. Write types=subjid VARCHAR, day DATE.",
            list.substring(end).strip());
      }
      String column = item.group(1) == null ? item.group(2) : item.group(1).replace("\"\"", "\"");
      types.put(column, FileSettings.choice("The type of " + column, item.group(3), values()));
    }
    return types;
  }
}
