package org.rollingmatch.core;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.util.List;
import java.util.stream.Stream;

/**
 * A way to do less work for the same rows. Each can be switched off, to show that it changes none.
 */
public enum Shortcut {
  /** The WHERE after a match drops left rows before it. */
  LEFT_FILTERS,
  /** What that WHERE asks of a left key drops master rows too. */
  KEY_FILTERS,
  /** An index finds the master rows next to each left row. */
  INDEX_PROBES,
  /** A term of ON that limits the distance ends the search for a winner. */
  DISTANCE_BOUNDS,
  /** A join finds the rows with a key without reading all others. */
  RESULT_LOOKUPS,
  /** A plan is kept for further executions of its statement. */
  KEPT_PLANS,
  /** An input that is held in columns is read as those, without a query. */
  WHOLE_COLUMNS,
  /** The matches of a statement copy, code and sort a column once between them. */
  SHARED_WORK,
  /** Inputs that do not fit in memory are matched in parts that do. */
  PARTS,
  /** On files, a row finds its group by hash. */
  HASHED_GROUPS;

  /** The system property that lists the shortcuts to do without, with commas between them. */
  public static final String PROPERTY = "rollingmatch.without";

  public boolean isOn() {
    String setting = System.getProperty(PROPERTY, "");
    return setting.isBlank()
        || !Stream.of(setting.split(",")).map(Shortcut::parse).toList().contains(this);
  }

  private static Shortcut parse(String name) {
    return Stream.of(values())
        .filter(shortcut -> shortcut.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                INVALID_OPTION.error(
                    "%s has '%s', which is none of %s.", PROPERTY, name, List.of(values())));
  }
}
