package org.rollingmatch.core.scan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Scratch;
import org.rollingmatch.core.plan.Contributors;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.window.LeftValue;
import org.rollingmatch.core.window.MeasureFormat;
import org.rollingmatch.core.window.Measurer;
import org.rollingmatch.core.window.Timeline;
import org.rollingmatch.core.window.Window;
import org.rollingmatch.core.window.WindowTables;

/** Matches TAKE, CHOOSE BY and MEASURES on rows. It holds one key's master rows, which spill. */
final class WindowScan implements KeyScan, LeftValue {
  private final MatchPlan plan;
  private final List<MeasureFormat> formats;
  private final PassingRows keyRows;

  /** Null if all left rows of a key share one timeline. */
  private final @Nullable PassingTimeline passing;

  private final Timeline timeline;
  private final Window window;
  private final Scratch scratch;
  private final @Nullable Object[] measures;
  private @Nullable WindowTables tables;
  private @Nullable LeftBounds bounds;
  private int rank;

  WindowScan(MatchPlan plan, MatchContext context, Ties ties) {
    this.plan = plan;
    this.formats = MeasureFormat.of(plan);
    this.keyRows = new PassingRows(plan, context);
    this.passing =
        plan.contributors() == Contributors.PASSING_WINDOW
            ? new PassingTimeline(plan, context, keyRows)
            : null;
    this.timeline = passing == null ? keyRows.all() : passing;
    this.scratch = new Scratch(context);
    this.measures = new Object[formats.size()];
    this.window = new Window(plan, ties, timeline, this);
  }

  @Override
  public void start(RowStream master) {
    keyRows.start(master);
    tables = null;
    if (passing != null) {
      passing.start();
    }
  }

  @Override
  public Outcome match(LeftBounds left) {
    bounds = left;
    if (passing != null) {
      passing.moveTo(left);
      tables = null;
    }
    window.locate();
    if (window.size() == 0) {
      return Outcome.miss(passing == null ? window.whyEmpty() : passing.whyEmpty(left));
    }
    tables = tables == null ? new WindowTables(plan, formats, timeline, scratch) : tables;
    for (int i = 0; i < measures.length; i++) {
      measures[i] = measure(i, tables.measurer(i));
    }
    rank = 0;
    return outcome(plan.options().window().chooses() ? tables.choose(window) : window.placeOf(0));
  }

  private @Nullable Object measure(int measure, Measurer measurer) {
    long result = measurer.measure(window);
    if (result == Measurer.NULL) {
      return null;
    } else if (formats.get(measure) == MeasureFormat.CELL) {
      return timeline.cell((int) result, plan.window().given(measure));
    }
    return result == Measurer.WIDE ? measurer.wide(window) : formats.get(measure).number(result);
  }

  private Outcome outcome(int place) {
    return new Outcome(
        MatchStatus.MATCHED,
        row(place),
        plan.options().audit() ? window.duplicatesOf(place) : 0,
        false);
  }

  private Row row(int place) {
    return passing == null ? keyRows.all().get(place) : passing.get(place);
  }

  @Override
  public @Nullable Outcome nextTaken() {
    return ++rank < window.size() ? outcome(window.placeOf(rank)) : null;
  }

  @Override
  public @Nullable Object measure(int measure) {
    return measures[measure];
  }

  @Override
  public @Nullable Outcome contest(Outcome outcome) {
    int place = window.contest().place();
    return place == Window.NONE
        ? null
        : new Outcome(
            MatchStatus.MATCHED, row(place), window.duplicatesOf(place), window.contest().isTied());
  }

  @Override
  public int zone(int place) {
    LeftBounds left = requireNonNull(bounds);
    Row row = row(place);
    int side = left.place(row);
    if (side == 0) {
      return EQUAL;
    } else if (side < 0) {
      return left.holds(row) ? BELOW : FAR_BELOW;
    }
    return left.holds(row) ? ABOVE : FAR_ABOVE;
  }

  @Override
  public int compareDistances(int below, int above) {
    LeftBounds left = requireNonNull(bounds);
    return RollArithmetic.compare(left.distance(row(below)), left.distance(row(above)));
  }

  @Override
  public double distance(int place) {
    return requireNonNull(bounds).distance(row(place)).doubleValue();
  }

  @Override
  public void close() {
    try (keyRows;
        passing;
        scratch) {
      tables = null;
    }
  }
}
