package org.rollingmatch.core.columnar;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Form;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Scratch;
import org.rollingmatch.core.packed.KeyCodes;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.DuplicateReport;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.store.ReadAhead;
import org.rollingmatch.core.window.MeasureFormat;
import org.rollingmatch.core.window.Window;
import org.rollingmatch.core.window.WindowTables;

/**
 * Sorts each key's rows and finds the window of each left row, for TAKE, CHOOSE BY and MEASURES.
 * Threads take ranges of keys, and share the left rows of a crowded key.
 *
 * <p>The rows of TAKE alone are only counted. They are found again as they are read.
 */
final class WindowMergeScan {
  private final MatchPlan plan;
  private final MatchContext context;
  private final KeyGroups left;
  private final PackedTimeline.Inputs inputs;
  private final Winners winners;
  private final KeepOrder order;
  private final boolean onOneThread;

  /**
   * For each left row that depends on a choice among duplicates: how many lost, above the winner's
   * position. Made for the first.
   */
  private volatile long @Nullable [] contests;

  WindowMergeScan(
      MatchPlan plan,
      MatchContext context,
      KeyGroups left,
      PackedTimeline.Inputs inputs,
      Winners winners) {
    this.plan = plan;
    this.context = context;
    this.left = left;
    this.inputs = inputs;
    this.winners = winners;
    this.order = new KeepOrder(plan);
    this.onOneThread = order.hasItems() || WindowTables.needEngine(plan);
  }

  void run(KeyCodes codes, DuplicateReport report) {
    KeyRanges keys = new KeyRanges(left, inputs.groups());
    keys.scan(onOneThread ? 1 : Parallel.parts(keys.rows()), KeyPart::new);
    long[] found = contests;
    for (int row = 0; found != null && row < found.length; row++) {
      int winner = (int) found[row];
      report.add(row, cell -> inputs.master().get(cell).get(winner), found[row] >>> Integer.SIZE);
    }
    if (plan.options().form() == Form.TAKEN_ROWS) {
      winners.setTaken(new FoundAgain(plan, inputs, codes, winners.rows()));
    }
  }

  private synchronized long[] allocateContests() {
    if (contests == null) {
      contests = new long[winners.rows().length];
    }
    return contests;
  }

  private final class KeyPart implements KeyRanges.Part {
    private final Scratch scratch = new Scratch(context);
    private final List<MeasureFormat> formats = winners.measures().formats();
    private final LeftRows rows = new LeftRows();

    @Override
    public void scan(int key, boolean crowded) {
      rows.timeline.moveToKey(key);
      if (order.hasItems() || plan.options().keep() == Keep.LAST) {
        rows.timeline.orderDuplicates(order);
      }
      WindowTables tables = new WindowTables(plan, formats, rows.timeline, scratch);
      int start = left.starts()[key];
      int end = left.starts()[key + 1];
      if (crowded) {
        Parallel.slices(
            end - start,
            (part, from, to) -> new LeftRows().match(key, tables, start + from, start + to));
      } else {
        rows.match(key, tables, start, end);
      }
    }

    @Override
    public void close() {
      scratch.close();
    }
  }

  /** One thread's way through left rows. */
  private final class LeftRows {
    private final PackedTimeline timeline = new PackedTimeline(inputs);
    private final Window window = new Window(plan, Ties.STORED_ORDER, timeline, timeline);
    private final Form form = plan.options().form();

    void match(int key, WindowTables tables, int from, int to) {
      timeline.moveToKey(key);
      for (int place = from; place < to; place++) {
        int row = left.rows()[place];
        if (onOneThread) {
          context.poll(place);
        }
        timeline.moveToLeft(row, left.values()[place]);
        window.locate();
        if (window.size() == 0) {
          winners.miss(row, window.whyEmpty());
        } else {
          match(row, tables);
        }
      }
    }

    private void match(int row, WindowTables tables) {
      if (form == Form.MEASURES) {
        winners.rows()[row] = 0;
        winners.measures().compute(row, tables, window, timeline);
      } else if (form == Form.TAKEN_ROWS) {
        // No winner is read, so its entry keeps the place from which the window is found again.
        winners.rows()[row] = window.backEnd();
        winners.setTakenCount(row, window.size());
      } else {
        int place = tables.choose(window);
        winners.rows()[row] = timeline.position(place);
        if (plan.options().audit()) {
          winners.setDuplicates(row, window.duplicatesOf(place));
        }
      }
      int contested = window.contest().place();
      if (contested != Window.NONE) {
        long[] known = contests;
        (known == null ? allocateContests() : known)[row] =
            ((long) window.duplicatesOf(contested) << Integer.SIZE) | timeline.position(contested);
      }
    }
  }

  /** Locates a left row's window again when its rows are asked for. */
  private static final class FoundAgain implements TakenRows {
    private static final int AHEAD = 64;

    private final ReadAhead ahead = new ReadAhead();
    private final int[] placesAhead = new int[AHEAD];
    private final KeyGroups groups;
    private final KeyCodes codes;
    private final long[] leftValues;
    private final int[] backEnds;
    private final PackedTimeline timeline;
    private final Window window;
    private int located = Winners.NONE;
    private int place;

    FoundAgain(MatchPlan plan, PackedTimeline.Inputs inputs, KeyCodes codes, int[] backEnds) {
      this.backEnds = backEnds;
      this.groups = inputs.groups();
      this.codes = codes;
      this.leftValues = inputs.rolls().left();
      this.timeline = new PackedTimeline(inputs);
      this.window = new Window(plan, Ties.STORED_ORDER, timeline, timeline);
    }

    @Override
    public void moveTo(int left, int rank) {
      if (left != located) {
        if (left == located + 1 && left % AHEAD == 0) {
          readAhead(left);
        }
        timeline.moveToKey(codes.code(codes.left()[left]));
        timeline.moveToLeft(left, leftValues[left]);
        window.startNear(backEnds[left]);
        window.locate();
        located = left;
      }
      place = window.placeOf(rank);
    }

    /** Brings the last row back of each of the next left rows' windows into the cache. */
    private void readAhead(int first) {
      for (int i = 0; i < AHEAD; i++) {
        int left = first + i;
        boolean matched = left < backEnds.length && backEnds[left] != Winners.NONE;
        placesAhead[i] =
            matched ? groups.starts()[codes.code(codes.left()[left])] + backEnds[left] - 1 : -1;
      }
      ahead.read(groups.values(), placesAhead, 0);
      ahead.read(groups.rows(), placesAhead);
    }

    @Override
    public int position() {
      return timeline.position(place);
    }

    @Override
    public int duplicates() {
      return window.duplicatesOf(place);
    }
  }
}
