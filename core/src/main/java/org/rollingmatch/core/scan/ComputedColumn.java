package org.rollingmatch.core.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.Measure;

/**
 * An output column that the match itself computes: a measure, or one of WITH AUDIT. These follow
 * the master's columns.
 *
 * <p>A front end gives each {@link Kind} a SQL type of its own, and needs to know no column by
 * name.
 *
 * @param name a measure's own; any other is in lower case, for the front end to fold
 * @param measure its number among the measures, if it is one
 * @param reader gives its value in the cursor's current row
 */
public record ComputedColumn(
    String name, Kind kind, OptionalInt measure, Function<MatchCursor, @Nullable Object> reader) {
  /** The most characters in a value of the kind {@link Kind#WORD}. */
  public static final int WORD_LENGTH = 12;

  /** How many more digits an exact sum has than its values. */
  public static final int SUM_DIGITS = 19;

  private static final ComputedColumn STATUS =
      audit("match_status", Kind.WORD, row -> row.status().name());
  private static final ComputedColumn DISTANCE =
      audit("match_distance", Kind.DISTANCE, MatchCursor::distance);
  private static final ComputedColumn DUPLICATES =
      audit("match_duplicates", Kind.COUNT, row -> row.matched() ? row.duplicates() : null);
  private static final ComputedColumn RANK =
      audit("match_rank", Kind.COUNT, row -> row.matched() ? row.rank() : null);

  /** What a column holds, and so the class of its values. */
  public enum Kind {
    /** A short String, never null. */
    WORD,
    /**
     * The difference of two roll values: a Long, BigDecimal or Double in the unit of their domain.
     */
    DISTANCE,
    /** A Long. */
    COUNT,
    /** A Double. */
    REAL,
    /**
     * A sum of the measure's argument: a Long or BigDecimal at any scale; or a Double, for floats
     * and where it is not finite.
     */
    SUM,
    /** A cell of the measure's argument. */
    CELL;

    public static Kind of(Measure.Aggregate aggregate) {
      return switch (aggregate) {
        case COUNT -> COUNT;
        case SUM -> SUM;
        case AVG, STDDEV_SAMP, INTERPOLATE -> REAL;
        case MIN, MAX, CLOSEST, EARLIEST, LATEST -> CELL;
      };
    }
  }

  private static ComputedColumn audit(
      String name, Kind kind, Function<MatchCursor, @Nullable Object> reader) {
    return new ComputedColumn(name, kind, OptionalInt.empty(), reader);
  }

  /** The columns of a match, in order. */
  public static List<ComputedColumn> of(MatchOptions options) {
    List<ComputedColumn> columns = new ArrayList<>();
    for (Measure measure : options.window().measures()) {
      int number = columns.size();
      Kind kind = Kind.of(measure.aggregate());
      Long ofNoRow = kind == Kind.COUNT ? Long.valueOf(0) : null;
      columns.add(
          new ComputedColumn(
              measure.name(),
              kind,
              OptionalInt.of(number),
              row -> row.matched() ? row.measure(number) : ofNoRow));
    }
    if (options.audit()) {
      columns.addAll(
          switch (options.form()) {
            case CLOSEST_ROW, CHOSEN_ROW -> List.of(STATUS, DISTANCE, DUPLICATES);
            case TAKEN_ROWS -> List.of(STATUS, DISTANCE, DUPLICATES, RANK);
            case MEASURES -> List.of(STATUS);
          });
    }
    return List.copyOf(columns);
  }

  /** The name as an engine stores it, given what that does to an unquoted one. */
  public String storedName(UnaryOperator<String> fold) {
    return measure.isPresent() ? name : fold.apply(name);
  }

  public @Nullable Object read(MatchCursor cursor) {
    return reader.apply(cursor);
  }
}
