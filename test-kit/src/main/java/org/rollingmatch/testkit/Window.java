package org.rollingmatch.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.Options.SortColumn;
import org.rollingmatch.testkit.Options.SortItem;

/**
 * What a generated match makes of its window.
 *
 * @param addsUnused whether LEFT becomes FULL, and INNER becomes RIGHT
 * @param take null without TAKE; {@link #ALL}, or the count
 */
public record Window(
    boolean addsUnused,
    @Nullable Integer take,
    boolean withTies,
    List<SortItem> chooseBy,
    List<Measure> measures) {
  public static final int ALL = Integer.MAX_VALUE;

  /** The closest row, and no unused ones. */
  public static final Window NONE = new Window(false, null, false, List.of(), List.of());

  /** What a measure computes. */
  public enum Aggregate {
    COUNT,
    SUM,
    AVG,
    STDDEV_SAMP,
    MIN,
    MAX,
    CLOSEST,
    EARLIEST,
    LATEST,
    INTERPOLATE
  }

  /**
   * One measure.
   *
   * @param column null for {@code COUNT(*)}
   * @param filtered whether it has {@code FILTER (WHERE x > 0)}
   */
  public record Measure(Aggregate aggregate, @Nullable SortColumn column, boolean filtered) {
    /** The type of its values, as far as reading them goes. */
    public ColumnType type(Scenario scenario) {
      ColumnType argument =
          column == SortColumn.TAG
              ? ColumnType.TEXT
              : column == SortColumn.T_END ? scenario.endType() : ColumnType.INTEGER;
      return switch (aggregate) {
        case COUNT -> ColumnType.BIGINT;
        case SUM -> argument.isFloat() ? ColumnType.DOUBLE : ColumnType.DECFLOAT;
        case AVG, STDDEV_SAMP, INTERPOLATE -> ColumnType.DOUBLE;
        case MIN, MAX, CLOSEST, EARLIEST, LATEST -> argument;
      };
    }
  }

  /** Whether the match has any of TAKE, CHOOSE BY and MEASURES. */
  public boolean isUsed() {
    return take != null || !chooseBy.isEmpty() || !measures.isEmpty();
  }

  /** Whether it has TAKE alone. */
  public boolean givesEachRow() {
    return take != null && chooseBy.isEmpty() && measures.isEmpty();
  }

  /** Draws the words for a match in a direction. */
  static Window random(Dice dice, Options.Direction direction, ColumnType endType) {
    int form = dice.between(0, 6);
    Integer take =
        form == 0 || (form > 2 && dice.oneIn(2)) ? null : dice.pick(List.of(1, 2, 3, 5, 20, ALL));
    boolean withTies = take != null && take != ALL && dice.oneIn(3);
    List<SortItem> chooseBy = new ArrayList<>();
    for (int items = form == 3 || form == 4 ? dice.between(1, 2) : 0; items > 0; items--) {
      // PostgreSQL tells apart two zoned times of one instant.
      SortColumn column =
          dice.pick(
              List.of(
                  SortColumn.GRADE,
                  SortColumn.TAG,
                  endType == ColumnType.ZONED_TIME ? SortColumn.GRADE : SortColumn.T_END));
      chooseBy.add(new SortItem(column, dice.oneIn(2), dice.oneIn(3)));
    }
    List<Measure> measures = new ArrayList<>();
    for (int count = form > 4 ? dice.between(1, 5) : 0; count > 0; count--) {
      measures.add(measure(dice, direction, endType));
    }
    return new Window(
        form == 0 || (measures.isEmpty() && dice.oneIn(4)), take, withTies, chooseBy, measures);
  }

  private static Measure measure(Dice dice, Options.Direction direction, ColumnType endType) {
    Aggregate aggregate =
        direction == Options.Direction.NEAREST && dice.oneIn(5)
            ? Aggregate.INTERPOLATE
            : dice.pick(List.of(Aggregate.values()).subList(0, 9));
    boolean wide = endType == ColumnType.WIDE_DECIMAL || endType == ColumnType.FINE_DECIMAL;
    List<SortColumn> columns = new ArrayList<>(List.of(SortColumn.GRADE, SortColumn.MID));
    if (endType.isNumber()
        && !(wide && aggregate == Aggregate.SUM && !dice.has(Feature.WIDE_SUMS))) {
      columns.addAll(List.of(SortColumn.T_END, SortColumn.T_END));
    }
    if (!Set.of(Aggregate.SUM, Aggregate.AVG, Aggregate.STDDEV_SAMP, Aggregate.INTERPOLATE)
        .contains(aggregate)) {
      columns.add(SortColumn.TAG);
    }
    return new Measure(
        aggregate,
        aggregate == Aggregate.COUNT && dice.oneIn(2) ? null : dice.pick(columns),
        dice.oneIn(3));
  }
}
