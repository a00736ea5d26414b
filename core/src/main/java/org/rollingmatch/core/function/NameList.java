package org.rollingmatch.core.function;

import static org.rollingmatch.core.Fault.INVALID_OPTION;
import static org.rollingmatch.core.Fault.SYNTAX;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads column names that are separated by spaces or commas. A name may be in quotes. */
final class NameList {
  private static final Pattern NAME =
      Pattern.compile("\"((?:[^\"]++|\"\")++)\"|`((?:[^`]++|``)++)`|([\\p{L}\\p{M}\\p{N}_$#]++)");
  private static final Pattern SEPARATORS = Pattern.compile("[\\s,]*+");
  private static final Pattern EQUALS = Pattern.compile("\\s*+=\\s*+");

  /** A column that has one name on the left and one in the master. */
  record Pair(ColumnName left, ColumnName master) {}

  private final String text;
  private final String argument;
  private int offset;

  private NameList(String text, String argument) {
    this.text = text;
    this.argument = argument;
  }

  static List<ColumnName> names(String text, String argument) {
    NameList list = new NameList(text, argument);
    List<ColumnName> names = new ArrayList<>();
    while (list.hasMore()) {
      names.add(list.name());
    }
    return names;
  }

  /** Reads items of the form NAME or LEFTNAME=MASTERNAME. */
  static List<Pair> pairs(String text, String argument) {
    NameList list = new NameList(text, argument);
    List<Pair> pairs = new ArrayList<>();
    while (list.hasMore()) {
      ColumnName left = list.name();
      pairs.add(new Pair(left, list.take(EQUALS) == null ? left : list.name()));
    }
    return pairs;
  }

  static <T> T one(List<T> items, String text, String argument) {
    if (items.size() != 1) {
      throw INVALID_OPTION.error("%s must name one column, but is '%s'.", argument, text);
    }
    return items.get(0);
  }

  private boolean hasMore() {
    take(SEPARATORS);
    return offset < text.length();
  }

  private ColumnName name() {
    Matcher name = take(NAME);
    if (name == null) {
      throw SYNTAX.error(
          "%s is '%s', which has no column name at character %d. Put an unusual name in double"
              + " quotes; compute an expression in a query in parentheses.",
          argument, text, offset + 1);
    } else if (name.group(1) != null) {
      return new ColumnName(name.group(1).replace("\"\"", "\""), true);
    }
    return name.group(2) != null
        ? new ColumnName(name.group(2).replace("``", "`"), true)
        : new ColumnName(name.group(3), false);
  }

  private @Nullable Matcher take(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(offset, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    offset = matcher.end();
    return matcher;
  }
}
