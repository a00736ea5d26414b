package org.rollingmatch.testkit;

import static org.rollingmatch.testkit.ColumnType.BIGINT;
import static org.rollingmatch.testkit.ColumnType.DATE;
import static org.rollingmatch.testkit.ColumnType.DECIMAL;
import static org.rollingmatch.testkit.ColumnType.DOUBLE;
import static org.rollingmatch.testkit.ColumnType.INTEGER;
import static org.rollingmatch.testkit.ColumnType.REAL;
import static org.rollingmatch.testkit.ColumnType.TIMESTAMP;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Chooses a pair of roll types, then draws values and limits for it. Values lie a few steps from
 * one of a few anchors, and limits are whole or half steps, so that ties, duplicates and values
 * exactly on a limit are common even at the ends of a type.
 */
final class RollValues {
  private static final List<String> MOMENTS =
      List.of(
          "1970-01-01T00:00",
          "2024-03-10T02:30", // a gap in New York
          "2024-11-03T01:30", // an overlap there
          "2024-03-31T00:00",
          "2024-02-29T12:00",
          "2023-01-31T00:00",
          "2023-02-28T00:00",
          "2262-04-11T23:47:16.854775807"); // the last nanosecond that a long holds
  private static final List<String> DISTANT_MOMENTS =
      List.of(
          "0001-01-01T00:00",
          "9999-12-31T23:59:59.999999999",
          "1582-10-10T00:00", // the Julian calendar's gap
          "1677-09-21T00:12:43.145224192");
  private static final List<ZoneOffset> OFFSETS =
      Stream.of("Z", "+05:30", "-08:00", "+14:00").map(ZoneOffset::of).toList();

  final ColumnType leftType;
  final ColumnType masterType;
  final ColumnType endType;
  private final Dice dice;
  private final int digits;
  private final int spread;
  private final List<BigDecimal> anchors = new ArrayList<>();
  private final BigDecimal step;
  private final boolean specials;

  RollValues(Dice dice, int spread) {
    this.dice = dice;
    this.spread = spread;
    digits = dice.has(Feature.NANOSECONDS) ? 9 : dice.has(Feature.MICROSECONDS) ? 6 : 3;
    List<ColumnType> family = family();
    leftType = dice.pick(family);
    masterType = dice.oneIn(2, Feature.MIXED_ROLL_TYPES) ? dice.pick(family) : leftType;
    boolean calendar = family.contains(DATE);
    endType = calendar && dice.oneIn(2, Feature.MIXED_ROLL_TYPES) ? dice.pick(family) : masterType;
    List<BigDecimal> choices = dice.has(Feature.DISTANCES) ? anchorChoices() : numbers("500");
    for (int count = dice.oneIn(3) ? dice.between(2, 3) : 1; count > 0; count--) {
      anchors.add(dice.pick(choices));
    }
    step = dice.has(Feature.DISTANCES) ? dice.pick(stepChoices()) : BigDecimal.ONE;
    specials = dice.oneIn(2, Feature.SPECIAL_FLOATS);
  }

  private List<ColumnType> family() {
    if (!dice.has(Feature.DISTANCES)) {
      return List.of(INTEGER);
    }
    List<ColumnType> exact = new ArrayList<>(List.of(INTEGER, BIGINT, BIGINT, DECIMAL));
    if (dice.has(Feature.WIDE_DECIMALS)) {
      exact.addAll(List.of(ColumnType.WIDE_DECIMAL, ColumnType.FINE_DECIMAL));
    }
    if (dice.has(Feature.DECFLOAT)) {
      exact.add(ColumnType.DECFLOAT);
    }
    List<ColumnType> calendar = List.of(DATE, TIMESTAMP);
    List<ColumnType> floats = List.of(DOUBLE, DOUBLE, DOUBLE, REAL, REAL, INTEGER, DECIMAL);
    List<List<ColumnType>> families =
        new ArrayList<>(List.of(exact, exact, exact, floats, floats, calendar, calendar, calendar));
    if (dice.has(Feature.TIME)) {
      families.add(List.of(ColumnType.TIME));
    }
    if (dice.has(Feature.ZONED_TIME)) {
      families.add(List.of(ColumnType.ZONED_TIME));
    }
    if (dice.has(Feature.ZONED_TIMESTAMP)) {
      families.add(List.of(ColumnType.ZONED_TIMESTAMP));
    }
    if (dice.has(Feature.INTERVALS)) {
      families.add(List.of(ColumnType.DURATION));
    }
    return dice.pick(families);
  }

  /** Whether every engine adds and subtracts these values without rounding or overflow. */
  boolean addExactly() {
    if (!leftType.isNumber()) {
      return leftType == masterType
          && (leftType == TIMESTAMP
              || leftType == ColumnType.ZONED_TIMESTAMP
              || (leftType == ColumnType.DURATION && dice.has(Feature.INTERVAL_SUMS)));
    }
    return List.of(INTEGER, BIGINT, DECIMAL).containsAll(List.of(leftType, masterType))
        && anchors.stream().allMatch(anchor -> Math.abs(anchor.doubleValue()) <= 1000);
  }

  private boolean either(ColumnType type) {
    return leftType == type || masterType == type;
  }

  private boolean floating() {
    return leftType.isFloat() || masterType.isFloat();
  }

  private List<BigDecimal> anchorChoices() {
    if (leftType.isTimeOfDay()) {
      return numbers("0", "43200", "9000", "86400");
    } else if (leftType == ColumnType.DURATION) {
      return numbers("0", "0", "-86400", "9223372036");
    }
    if (!leftType.isNumber()) {
      boolean distant = dice.oneIn(3, Feature.DISTANT_YEARS);
      return (distant ? DISTANT_MOMENTS : MOMENTS)
          .stream().map(text -> Axis.of(LocalDateTime.parse(text))).toList();
    }
    List<BigDecimal> choices = numbers("0", "0", "-20", "1000");
    if (floating()) {
      choices.addAll(numbers("16777216"));
    } else if (dice.oneIn(2)) {
      choices = numbers("0", "2147483647", "-2147483648");
      if (either(BIGINT) && dice.has(Feature.BIGINT_ENDS)) {
        choices.addAll(numbers("9223372036854775807", "-9223372036854775808", "9007199254740992"));
        choices.addAll(numbers("9223372036854775807", "-9223372036854775808"));
      }
      if (either(ColumnType.WIDE_DECIMAL) || either(ColumnType.FINE_DECIMAL)) {
        choices.addAll(numbers("1e38", "-1e38", "1e18", "-1e18"));
      }
      if (either(ColumnType.DECFLOAT)) {
        choices.addAll(numbers("1e60", "-1e60", "1e-50"));
      }
    }
    return choices;
  }

  private List<BigDecimal> stepChoices() {
    if (leftType.isNumber()) {
      List<BigDecimal> steps = numbers("1", "1", "2", "0.5", "0.1", "1000");
      if (either(ColumnType.FINE_DECIMAL) || either(ColumnType.DECFLOAT)) {
        steps.addAll(numbers("1e-20", "1e-20"));
      }
      return steps;
    }
    List<BigDecimal> steps = numbers("1800", "21600");
    if (!leftType.isTimeOfDay()) {
      steps.addAll(numbers("86400", "86400", "864000"));
    }
    if (!either(DATE)) {
      steps.addAll(List.of(BigDecimal.ONE, BigDecimal.valueOf(1, digits)));
      steps.add(BigDecimal.valueOf(1, digits));
    }
    return steps;
  }

  private static List<BigDecimal> numbers(String... texts) {
    return new ArrayList<>(Stream.of(texts).map(BigDecimal::new).toList());
  }

  /** A roll value, which may be NaN. */
  Object value(ColumnType type) {
    if (type.isFloat() && specials && dice.oneIn(10)) {
      return type == REAL ? (Object) Float.NaN : (Object) Double.NaN;
    }
    return orderedValue(type);
  }

  /** A roll value other than NaN. */
  Object orderedValue(ColumnType type) {
    if (type.isFloat() && specials && dice.oneIn(4)) {
      double max = type == REAL ? Float.MAX_VALUE : Double.MAX_VALUE;
      double min = type == REAL ? Float.MIN_NORMAL : Double.MIN_VALUE;
      double size = dice.pick(List.of(Double.POSITIVE_INFINITY, 0.0, max, min));
      double value = dice.oneIn(2) ? size : -size;
      return type == REAL ? (Object) (float) value : (Object) value;
    }
    BigDecimal steps = BigDecimal.valueOf(dice.between(-spread, spread));
    return Axis.at(dice.pick(anchors).add(step.multiply(steps)), type, digits, dice.pick(OFFSETS));
  }

  ColumnType limitType() {
    if (floating()) {
      return dice.pick(List.of(DOUBLE, DECIMAL, INTEGER));
    }
    if (leftType.isNumber()) {
      return dice.pick(List.of(INTEGER, DECIMAL, leftType, masterType));
    }
    if (leftType == DATE && masterType == DATE && dice.oneIn(2)) {
      return dice.pick(List.of(INTEGER, DECIMAL));
    }
    return !leftType.isTimeOfDay()
            && leftType != ColumnType.DURATION
            && dice.oneIn(3, Feature.CALENDAR_LIMITS)
        ? ColumnType.MONTHS
        : ColumnType.DURATION;
  }

  Object limit(ColumnType type) {
    if (type == ColumnType.MONTHS) {
      return Period.ofMonths(dice.pick(List.of(0, 1, 1, 1, 2, 12, 13)));
    }
    BigDecimal length = step.multiply(BigDecimal.valueOf(5L * dice.between(0, 8), 1));
    if (dice.oneIn(4)) {
      length = length.add(dice.pick(anchors).subtract(dice.pick(anchors)).abs());
    }
    if (type.isNumber() && !leftType.isNumber()) {
      length = length.divide(Axis.DAY, 3, RoundingMode.FLOOR);
    }
    return Axis.at(length, type, digits, ZoneOffset.UTC);
  }
}
