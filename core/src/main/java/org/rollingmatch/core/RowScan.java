package org.rollingmatch.core;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;

/**
 * The merge scan over sorted streams of rows: exact on every type, for every option, at any size.
 *
 * <p>It pairs up the keys, and leaves the rows of one key to a {@link KeyScan}.
 */
final class RowScan extends MatchCursor {
  /** Which rows can match, and how a left row's keys compare with a master row's. */
  record Keys(Predicate<Row> leftCanMatch, Predicate<Row> masterCanMatch, Comparator<Row> order) {
    static Keys of(RowLayout left, RowLayout master) {
      return new Keys(left::canMatch, master::canMatch, (l, m) -> left.compareKeys(l, master, m));
    }
  }

  private final RowStream leftRows;
  private final RowStream masterRows;
  private final Keys keys;
  private final DuplicateReport report;
  private final MatchOperator.Ties ties;
  private final Reach back;
  private final Reach forward;
  private final KeyScan scan;

  /** A master row of the key that {@link #scan} is on, if it is on one. */
  private @Nullable Row keyRow;

  private @Nullable Row nextMaster;
  private boolean started;
  private @Nullable Row left;
  private Outcome outcome = Outcome.miss(MatchStatus.NO_MASTER);

  RowScan(
      MatchPlan plan,
      Workspace workspace,
      RowStream leftRows,
      RowStream masterRows,
      Keys keys,
      DuplicateReport report,
      MatchOperator.Ties ties) {
    super(plan);
    this.leftRows = leftRows;
    this.masterRows = masterRows;
    this.keys = keys;
    this.report = report;
    this.ties = ties;
    this.back = new Reach(plan.left(), plan.domain(), Side.BACK);
    this.forward = new Reach(plan.left(), plan.domain(), Side.FORWARD);
    if (plan.pairTest().isPresent()) {
      scan = new PairScan(plan, workspace, ties);
    } else {
      scan = plan.options().through() ? new ThroughScan(plan) : new NeighbourScan(plan);
    }
  }

  @Override
  boolean advance() {
    if (!started) {
      started = true;
      readMaster();
    }
    left = leftRows.next();
    if (left == null) {
      // A later row out of order could have won, so the rest must pass the check too.
      while (nextMaster != null) {
        readMaster();
      }
      return false;
    }
    outcome = match(left);
    Row winner = outcome.winner();
    if (winner != null && outcome.duplicates() > 0) {
      report.add(left.position(), winner::cell, outcome.duplicates());
      if (ties == MatchOperator.Ties.FAIL && outcome.tied()) {
        throw report.unsettled(winner::cell, outcome.duplicates());
      }
    }
    return true;
  }

  private Outcome match(Row row) {
    Window window = new Window(row, back.of(row), forward.of(row));
    if (!keys.leftCanMatch.test(row)) {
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
      scan.start(() -> takeMasterOf(row));
    }
    return scan.match(window);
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

  @Nullable Row winner() {
    return outcome.winner();
  }

  @Override
  public long position() {
    return requireNonNull(left).position();
  }

  @Override
  public @Nullable Object left(int cell) {
    return requireNonNull(left).cell(cell);
  }

  @Override
  public @Nullable Object master(int cell) {
    Row winner = outcome.winner();
    return winner == null ? null : winner.cell(cell);
  }

  @Override
  public boolean matched() {
    return outcome.winner() != null;
  }

  @Override
  public MatchStatus status() {
    return outcome.status();
  }

  @Override
  public long duplicates() {
    return outcome.duplicates();
  }

  @Override
  public Optional<String> warning() {
    return report.warning();
  }

  @Override
  public void close() {
    scan.close();
  }
}
