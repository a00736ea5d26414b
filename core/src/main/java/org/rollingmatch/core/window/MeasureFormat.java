package org.rollingmatch.core.window;

import java.util.List;
import java.util.stream.IntStream;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.type.ValueKind;

/** What the long from a {@link Measurer} stands for. */
public enum MeasureFormat {
  COUNT,
  REAL,
  EXACT_SUM,
  /** The place of a cell of the measure's argument. */
  CELL,
  /**
   * That cell's packed value, which spares a later read from far away. Only a timeline that can
   * {@link Timeline#copyPacked copy} the cell may ask for this.
   */
  PACKED_CELL;

  /** The format of each of a plan's measures. */
  public static List<MeasureFormat> of(MatchPlan plan) {
    return IntStream.range(0, plan.window().arguments().size())
        .mapToObj(measure -> of(plan, measure))
        .toList();
  }

  private static MeasureFormat of(MatchPlan plan, int measure) {
    return switch (plan.options().window().measures().get(measure).aggregate()) {
      case COUNT -> COUNT;
      case AVG, STDDEV_SAMP, INTERPOLATE -> REAL;
      case MIN, MAX, CLOSEST, EARLIEST, LATEST -> CELL;
      case SUM ->
          plan.master().types().get(plan.window().given(measure)).kind() == ValueKind.FLOAT
              ? REAL
              : EXACT_SUM;
    };
  }

  /** The number that a result stands for, unless that is NULL, wide or a cell. */
  public Number number(long result) {
    return switch (this) {
      case COUNT -> Long.valueOf(result);
      case REAL -> Double.valueOf(Double.longBitsToDouble(result));
      case EXACT_SUM -> Measurer.sum(result);
      case CELL, PACKED_CELL -> throw new IllegalStateException("a cell is no number");
    };
  }
}
