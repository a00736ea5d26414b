package org.rollingmatch.core.window;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.Measure.Aggregate;
import org.rollingmatch.core.memory.Scratch;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.type.ValueKind;

/**
 * What CHOOSE BY and MEASURES need to know of one {@link Timeline}, so that a window's width does
 * not matter. Once they are made, several threads may read them, unless they {@link #needEngine}.
 */
public final class WindowTables {
  private final MatchPlan plan;
  private final Timeline rows;
  private final Scratch scratch;
  private final @Nullable MasterColumn[] columns;
  private final @Nullable Chooser chooser;
  private final Measurer[] measurers;

  /** Reads the timeline. The tables last until the scratch is used for others. */
  public WindowTables(MatchPlan plan, List<MeasureFormat> formats, Timeline rows, Scratch scratch) {
    this.plan = plan;
    this.rows = rows;
    this.scratch = scratch;
    this.columns = new MasterColumn[plan.master().types().size()];
    scratch.reuse();
    List<MatchPlan.SortItem> items = plan.window().chooseBy();
    this.chooser =
        items.isEmpty()
            ? null
            : new Chooser(rows, order(items), plan.options().reaches(Side.BACK), scratch);
    this.measurers = new Measurer[plan.window().arguments().size()];
    for (int i = 0; i < measurers.length; i++) {
      Optional<WindowPlan.Argument> argument = plan.window().arguments().get(i);
      if (argument.isEmpty()) {
        measurers[i] = Window::size;
      } else if (formats.get(i) == MeasureFormat.PACKED_CELL) {
        measurers[i] = packedMeasurer(aggregate(plan, i), argument.get().read());
      } else {
        measurers[i] = measurer(aggregate(plan, i), argument.get().read());
      }
    }
  }

  private static Aggregate aggregate(MatchPlan plan, int measure) {
    return plan.options().window().measures().get(measure).aggregate();
  }

  /** Whether the engine compares values for them, which must stay on the caller's thread. */
  public static boolean needEngine(MatchPlan plan) {
    List<Optional<WindowPlan.Argument>> arguments = plan.window().arguments();
    IntStream extremes =
        IntStream.range(0, arguments.size())
            .filter(i -> aggregate(plan, i).need() == Measure.Need.ORDER)
            .map(i -> arguments.get(i).orElseThrow().read().index());
    return IntStream.concat(
            extremes, plan.window().chooseBy().stream().mapToInt(MatchPlan.SortItem::cell))
        .anyMatch(cell -> !ValueOrder.sortsAsNumber(plan.master().types().get(cell).kind()));
  }

  /** Whether packed values of a kind tell their own order. */
  public static boolean sortsAsPacked(ValueKind kind) {
    return ValueOrder.sortsAsNumber(kind) && kind != ValueKind.DECIMAL;
  }

  private MasterColumn column(int cell) {
    MasterColumn column = columns[cell];
    if (column == null) {
      column = new MasterColumn(rows, cell, plan.master().types().get(cell), scratch);
      columns[cell] = column;
    }
    return column;
  }

  private ValueOrder order(List<MatchPlan.SortItem> items) {
    return new ValueOrder(rows, plan.master().types(), items, column(items.get(0).cell()));
  }

  private Measurer measurer(Aggregate aggregate, Field argument) {
    MasterColumn column = column(argument.index());
    Readings readings = new Readings(rows, column, plan.options().keep() == Keep.LAST);
    return switch (aggregate) {
      case COUNT -> column::count;
      case SUM, AVG -> sum(column, argument.name(), aggregate == Aggregate.AVG);
      case STDDEV_SAMP -> new Deviations(column, scratch);
      case MIN, MAX ->
          extreme(
              column, new MatchPlan.SortItem(argument.index(), aggregate == Aggregate.MAX, false));
      case CLOSEST -> readings::closest;
      case EARLIEST -> readings::earliest;
      case LATEST -> readings::latest;
      case INTERPOLATE -> readings::interpolate;
    };
  }

  private Measurer packedMeasurer(Aggregate aggregate, Field argument) {
    MasterColumn column = column(argument.index());
    if (aggregate.need() == Measure.Need.ORDER && sortsAsPacked(column.kind())) {
      return new Extremes(column, aggregate == Aggregate.MAX, scratch);
    }
    Measurer places = measurer(aggregate, argument);
    return window -> {
      long place = places.measure(window);
      return place == Measurer.NULL ? place : column.packed((int) place);
    };
  }

  private Measurer sum(MasterColumn column, String name, boolean mean) {
    if (column.kind() == ValueKind.FLOAT) {
      RealSums sums =
          new RealSums(
              rows.size(), place -> column.isNull(place) ? 0 : column.real(place), scratch);
      return window -> {
        int count = column.count(window);
        return count == 0
            ? Measurer.NULL
            : Measurer.ofReal(sums.quotient(window, mean ? count : 1));
      };
    }
    ExactSums sums = new ExactSums(column, name, scratch);
    return !mean
        ? sums
        : window -> {
          int count = column.count(window);
          return count == 0 ? Measurer.NULL : Measurer.ofReal(sums.quotient(window, count));
        };
  }

  private Measurer extreme(MasterColumn column, MatchPlan.SortItem item) {
    FirstRows first = new FirstRows(order(List.of(item)), FirstRows.Equals.LOWEST_PLACE, scratch);
    return window -> {
      int place = first.among(window.cover());
      return column.isNull(place) ? Measurer.NULL : place;
    };
  }

  /** The place of the row that CHOOSE BY takes from a window that has rows. */
  public int choose(Window window) {
    return requireNonNull(chooser).choose(window);
  }

  /** A measure by its number. It takes only windows that have rows. */
  public Measurer measurer(int measure) {
    return measurers[measure];
  }
}
