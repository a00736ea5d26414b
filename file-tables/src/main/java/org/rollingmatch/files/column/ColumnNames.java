package org.rollingmatch.files.column;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells apart the columns of a file that repeats a name. */
public final class ColumnNames {
  private ColumnNames() {}

  /** The names, each repeat in any letter case with the first free suffix of _2, _3 and so on. */
  public static List<String> unique(List<String> names) {
    Set<String> taken =
        names.stream().map(ColumnNames::key).collect(Collectors.toCollection(HashSet::new));
    Map<String, Integer> lastSuffixes = new HashMap<>();
    List<String> unique = new ArrayList<>();
    for (String name : names) {
      int suffix = lastSuffixes.getOrDefault(key(name), 0) + 1;
      while (suffix > 1 && !taken.add(key(name + "_" + suffix))) {
        suffix++;
      }
      lastSuffixes.put(key(name), suffix);
      unique.add(suffix == 1 ? name : name + "_" + suffix);
    }
    return unique;
  }

  /** What names have in common that H2 takes to be the same. */
  public static String key(String name) {
    return name.toUpperCase(Locale.ENGLISH);
  }
}
