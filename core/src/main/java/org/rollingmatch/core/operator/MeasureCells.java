package org.rollingmatch.core.operator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.window.MeasureFormat;

/**
 * A row's measures as cells that can be spilled. An exact sum has three, of which the one for its
 * class is set: whole, decimal, or not finite.
 */
final class MeasureCells {
  private final List<MeasureFormat> formats;
  private final List<CellType> types = new ArrayList<>();
  private final int[] firstCells;

  MeasureCells(MatchPlan plan) {
    formats = MeasureFormat.of(plan);
    firstCells = new int[formats.size()];
    for (int measure = 0; measure < formats.size(); measure++) {
      firstCells[measure] = types.size();
      types.addAll(
          switch (formats.get(measure)) {
            case COUNT -> List.of(JavaCell.LONG);
            case REAL -> List.of(JavaCell.DOUBLE);
            case EXACT_SUM -> List.of(JavaCell.LONG, JavaCell.DECIMAL, JavaCell.DOUBLE);
            case CELL, PACKED_CELL ->
                List.of(plan.master().types().get(plan.window().given(measure)));
          });
    }
  }

  List<CellType> types() {
    return types;
  }

  /** Sets the cells of a row, from a first one on. */
  void put(IntFunction<@Nullable Object> measures, @Nullable Object[] cells, int first) {
    Arrays.fill(cells, first, first + types.size(), null);
    for (int measure = 0; measure < firstCells.length; measure++) {
      Object value = measures.apply(measure);
      int byClass =
          formats.get(measure) != MeasureFormat.EXACT_SUM || value instanceof Long
              ? 0
              : value instanceof Double ? 2 : 1;
      cells[first + firstCells[measure] + byClass] = value;
    }
  }

  @Nullable Object get(int measure, IntFunction<@Nullable Object> cells) {
    Object value = cells.apply(firstCells[measure]);
    for (int i = 1;
        value == null && i < 3 && formats.get(measure) == MeasureFormat.EXACT_SUM;
        i++) {
      value = cells.apply(firstCells[measure] + i);
    }
    return value;
  }
}
