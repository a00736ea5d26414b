package org.rollingmatch.core.scan;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.SideLimit;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.rule.DuplicateReport;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.rule.Ties;

/**
 * The merge scan over sorted streams of rows: exact on every type, for every option, at any size.
 *
 * <p>It pairs up the keys, and leaves the rows of one key to a {@link KeyScan}.
 */
public final class RowScan implements AutoCloseable {
  /** Which rows can match, and how a left row's keys compare with a master row's. */
  public record Keys(
      Predicate<Row> leftCanMatch, Predicate<Row> masterCanMatch, Comparator<Row> order) {
    public static Keys of(RowLayout left, RowLayout master) {
      return new Keys(left::canMatch, master::canMatch, (l, m) -> left.compareKeys(l, master, m));
    }
  }

  private record Example(Row left, Outcome outcome) {}

  private final RowStream leftRows;
  private final RowStream masterRows;
  private final Keys keys;
  private final Reports reports;
  private final Ties ties;
  private final SideLimit back;
  private final SideLimit forward;
  private final KeyScan scan;

  /** A master row of the key that {@link #scan} is on, if it is on one. */
  private @Nullable Row keyRow;

  /**
   * The left row that the warning about duplicates will cite, until its duplicates have all been
   * counted.
   */
  private @Nullable Example uncounted;

  private @Nullable Row nextMaster;
  private boolean started;
  private @Nullable Row left;
  private Outcome outcome = Outcome.miss(MatchStatus.NO_MASTER);

  public RowScan(
      MatchPlan plan,
      MatchContext context,
      RowStream leftRows,
      RowStream masterRows,
      Keys keys,
      Reports reports,
      Ties ties) {
    this.leftRows = leftRows;
    this.masterRows = masterRows;
    this.keys = keys;
    this.reports = reports;
    this.ties = ties;
    this.back = new SideLimit(plan.left(), plan.domain(), Side.BACK);
    this.forward = new SideLimit(plan.left(), plan.domain(), Side.FORWARD);
    this.scan =
        switch (plan.contributors()) {
          case NEIGHBOURS -> new NeighbourScan(plan);
          case CLOSEST_UNENDED -> new ThroughScan(plan);
          case CLOSEST_PASSING -> new PairScan(plan, context, ties);
          case WINDOW, PASSING_WINDOW -> new WindowScan(plan, context, ties);
        };
  }

  /** Moves to the next left row, whether or not it gives an output row. */
  public boolean nextLeftRow() {
    if (!started) {
      started = true;
      readMaster();
    }
    left = leftRows.next();
    if (left == null) {
      countExample();
      // A later row out of order could have won, so the rest must pass the check too.
      while (nextMaster != null) {
        readMaster();
      }
      return false;
    }
    outcome = match(left);
    Outcome contest = matched() ? scan.contest(outcome) : null;
    if (contest != null) {
      reportDuplicates(left, contest);
    }
    return true;
  }

  /** Under TAKE alone, moves to the left row's next master row, if it has another. */
  public boolean nextTaken() {
    Outcome next = matched() ? scan.nextTaken() : null;
    outcome = next == null ? outcome : next;
    return next != null;
  }

  private void reportDuplicates(Row leftRow, Outcome contest) {
    DuplicateReport report = reports.duplicates();
    boolean first = report.isEmpty();
    if (report.add(leftRow.position(), contest.row()::cell, contest.duplicates())) {
      uncounted = new Example(leftRow, contest);
    }
    if (first) {
      countExample(); // A stream keeps its first example, and may be closed before its end.
    }
    if (ties == Ties.FAIL && contest.tied()) {
      throw report.unsettled(contest.row()::cell, scan.allDuplicates(leftRow, contest));
    }
  }

  /**
   * Counts the duplicates of the warning's example. That waits until the scan leaves the key, since
   * a later left row may become the example.
   */
  private void countExample() {
    Example example = uncounted;
    uncounted = null;
    if (example != null) {
      Outcome won = example.outcome();
      reports.duplicates().setExample(won.row()::cell, scan.allDuplicates(example.left(), won));
    }
  }

  private Outcome match(Row row) {
    LeftBounds bounds = LeftBounds.of(row, back, forward);
    if (!keys.leftCanMatch.test(row)) {
      reports.nullKeys().add(row);
      return Outcome.miss(row.roll() == null ? MatchStatus.NULL_ROLL : MatchStatus.NO_MASTER);
    }
    if (keyRow == null || keys.order.compare(row, keyRow) != 0) {
      while (nextMaster != null && keys.order.compare(row, nextMaster) > 0) {
        readMaster();
      }
      keyRow = nextMaster != null && keys.order.compare(row, nextMaster) == 0 ? nextMaster : null;
      if (keyRow == null) {
        return Outcome.miss(MatchStatus.NO_MASTER);
      }
      countExample();
      scan.start(() -> takeMasterOf(row));
    }
    return scan.match(bounds);
  }

  private @Nullable Row takeMasterOf(Row leftRow) {
    Row row = nextMaster;
    if (row == null || keys.order.compare(leftRow, row) != 0) {
      return null;
    }
    readMaster();
    return row;
  }

  private void readMaster() {
    do {
      nextMaster = masterRows.next();
    } while (nextMaster != null && !keys.masterCanMatch.test(nextMaster));
  }

  public @Nullable Row winner() {
    return outcome.winner();
  }

  public Row left() {
    return requireNonNull(left);
  }

  public boolean matched() {
    return outcome.winner() != null;
  }

  public MatchStatus status() {
    return outcome.status();
  }

  public long duplicates() {
    return outcome.duplicates();
  }

  /** A measure of a left row that has matched. */
  public @Nullable Object measure(int measure) {
    return scan.measure(measure);
  }

  @Override
  public void close() {
    scan.close();
  }
}
