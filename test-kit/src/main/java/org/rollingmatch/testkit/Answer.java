package org.rollingmatch.testkit;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One output row. Answers are equal when their numbers are the same, whatever their scale.
 *
 * @param leftId null in an unused master row
 * @param masterId null if unmatched, and under MEASURES
 * @param status null without audit, as are the distance, the duplicates and the rank
 * @param distance a {@code Double} if a roll column is REAL or DOUBLE, else a {@code BigDecimal}
 * @param measures each null, a String, a {@code BigDecimal}, a {@code Double} or {@link About}
 */
public record Answer(
    @Nullable Integer leftId,
    @Nullable Integer masterId,
    @Nullable String status,
    @Nullable Number distance,
    @Nullable Integer duplicates,
    @Nullable Integer rank,
    List<@Nullable Object> measures) {
  /** By left row, with unused master rows last. */
  public static final Comparator<Answer> BY_LEFT =
      Comparator.comparing(Answer::leftId, Comparator.nullsLast(Comparator.naturalOrder()));

  static final Comparator<Answer> BY_BOTH =
      BY_LEFT.thenComparing(Answer::masterId, Comparator.nullsLast(Comparator.naturalOrder()));

  /** A floating-point result, which must be right to twelve digits of the largest term. */
  record About(double value, double largestTerm) {
    boolean admits(@Nullable Object actual) {
      return actual instanceof Double real
          && (Double.compare(real, value) == 0
              || (Double.isFinite(value)
                  && Math.abs(real - value) <= 1e-12 * largestTerm + Double.MIN_NORMAL));
    }
  }

  public Answer {
    distance = (Number) plain(distance);
    List<@Nullable Object> plain = new ArrayList<>();
    measures.forEach(value -> plain.add(plain(value)));
    measures = plain;
  }

  /** A row of a match that takes the closest row. */
  public Answer(
      int leftId,
      @Nullable Integer masterId,
      @Nullable String status,
      @Nullable Number distance,
      @Nullable Integer duplicates) {
    this(leftId, masterId, status, distance, duplicates, null, List.of());
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue() + 0.0;
    }
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }

  /** A row from the columns that {@link ScenarioSql#columns} selects. */
  public static Answer of(Options options, List<@Nullable Object> row) {
    int measures = options.window().measures().size();
    List<@Nullable Object> audit =
        new ArrayList<>(row.subList(1 + Math.max(1, measures), row.size()));
    audit.addAll(Collections.nCopies(4, null));
    return new Answer(
        integer(row.get(0)),
        measures > 0 ? null : integer(row.get(1)),
        (String) audit.get(0),
        (Number) audit.get(1),
        integer(audit.get(2)),
        integer(audit.get(3)),
        row.subList(1, 1 + measures));
  }

  private static @Nullable Integer integer(@Nullable Object value) {
    return value == null ? null : ((Number) value).intValue();
  }

  Answer withoutAudit() {
    return new Answer(leftId, masterId, null, null, null, null, measures);
  }

  Answer withoutRank() {
    return new Answer(leftId, masterId, status, distance, duplicates, null, measures);
  }

  /** Whether a row is this expected one. */
  boolean admits(Answer actual) {
    List<@Nullable Object> wanted = new ArrayList<>(measures);
    for (int i = 0; i < Math.min(wanted.size(), actual.measures.size()); i++) {
      if (wanted.get(i) instanceof About about && about.admits(actual.measures.get(i))) {
        wanted.set(i, actual.measures.get(i));
      }
    }
    return actual.equals(new Answer(leftId, masterId, status, distance, duplicates, rank, wanted));
  }
}
