package org.rollingmatch.core.scan;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;

/**
 * An output column that the match itself computes. These follow the master's columns.
 *
 * <p>A front end gives each {@link Kind} a SQL type of its own, and needs to know no column by
 * name.
 *
 * @param name in lower case, for the front end to fold
 * @param reader gives its value in the cursor's current row
 */
public record ComputedColumn(
    String name, Kind kind, Function<MatchCursor, @Nullable Object> reader) {
  /** The most characters in a value of the kind {@link Kind#WORD}. */
  public static final int WORD_LENGTH = 12;

  /** The columns of WITH AUDIT. */
  public static final List<ComputedColumn> AUDIT =
      List.of(
          new ComputedColumn("match_status", Kind.WORD, row -> row.status().name()),
          new ComputedColumn("match_distance", Kind.DISTANCE, MatchCursor::distance),
          new ComputedColumn(
              "match_duplicates", Kind.COUNT, row -> row.matched() ? row.duplicates() : null));

  /** What a column holds, and so the class of its values. */
  public enum Kind {
    /** A short String, never null. */
    WORD,
    /**
     * The difference of two roll values: a Long, BigDecimal or Double in the unit of their domain.
     */
    DISTANCE,
    /** A Long. */
    COUNT
  }

  /** The columns of a match, in order. */
  public static List<ComputedColumn> of(MatchOptions options) {
    return switch (options.form()) {
      case CLOSEST_ROW -> options.audit() ? AUDIT : List.of();
    };
  }

  public @Nullable Object read(MatchCursor cursor) {
    return reader.apply(cursor);
  }
}
