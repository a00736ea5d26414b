package org.rollingmatch.core.columnar;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.packed.KeyCodes;
import org.rollingmatch.core.packed.PackedReach;
import org.rollingmatch.core.packed.PackedRolls;
import org.rollingmatch.core.packed.WindowBounds;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.plan.SideLimit;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.rule.DuplicateReport;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.scan.RowScan;
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.core.store.StoredColumn;

/**
 * Matches columns in memory: codes the keys, turns roll values into longs, and picks a scan.
 *
 * <p>The {@link SortedMasterScan}, the {@link MergeScan} and the {@link WindowMergeScan} work on
 * primitives, on all cores. THROUGH, pair tests and values too wide for a long are sorted in the
 * same way, and then go to a {@link RowScan}.
 */
public final class ColumnMatch {
  private final MatchPlan plan;
  private final MatchContext context;
  private final List<StoredColumn> left;
  private final List<StoredColumn> master;
  private final Reports reports;
  private final SharedWork shared;
  private final int leftRows;
  private final int masterRows;
  private final Winners winners;

  public ColumnMatch(
      MatchPlan plan,
      MatchContext context,
      List<StoredColumn> left,
      List<StoredColumn> master,
      Reports reports,
      SharedWork shared) {
    this.shared = shared;
    this.plan = plan;
    this.context = context;
    this.left = left;
    this.master = master;
    this.reports = reports;
    this.leftRows = left.get(0).size();
    this.masterRows = master.get(0).size();
    this.winners = new Winners(plan, master, leftRows, context.needsStatuses(plan.options()));
  }

  public Winners run() {
    KeyCodes codes = KeyCodes.of(plan, left, master, shared);
    context.checkCanceled().run();
    PackedRolls rolls = PackedRolls.of(plan, left, master);
    context.checkCanceled().run();
    if (rolls.form() == PackedRolls.Form.RANKS) {
      scanRows(codes, rolls);
    } else {
      scanPacked(codes, rolls);
    }
    for (int i = 0; context.needsStatuses(plan.options()) && i < leftRows; i++) {
      if (rolls.left()[i] == PackedRolls.MISSING) {
        winners.miss(i, MatchStatus.NULL_ROLL);
      }
    }
    for (int i = 0; context.countsStatuses() && i < leftRows; i++) {
      reports.statuses().add(winners.status(i));
    }
    return winners;
  }

  private void scanPacked(KeyCodes codes, PackedRolls rolls) {
    Runnable scan =
        switch (plan.contributors()) {
          case NEIGHBOURS -> () -> reportDuplicates(scanColumns(codes, rolls));
          case WINDOW -> () -> scanWindows(codes, rolls);
          case CLOSEST_UNENDED, CLOSEST_PASSING, PASSING_WINDOW -> () -> scanRows(codes, rolls);
        };
    scan.run();
  }

  /**
   * The left for a scan that groups nothing by key, if that suits the match. Such a scan gives no
   * statuses.
   */
  private Optional<OrderedLeft> orderedLeft(boolean suits, PackedRolls rolls) {
    return suits && !context.needsStatuses(plan.options())
        ? OrderedLeft.of(rolls.left(), leftRows, masterRows)
        : Optional.empty();
  }

  private void scanWindows(KeyCodes codes, PackedRolls rolls) {
    PackedReach back = PackedReach.of(plan, left, rolls, Side.BACK);
    PackedReach forward = PackedReach.of(plan, left, rolls, Side.FORWARD);
    Optional<WindowBounds> bounds = WindowBounds.of(plan, rolls, back, forward);
    List<KeyTotals.Column> totaled = KeyTotals.columns(plan, master, rolls);
    Optional<OrderedLeft> ordered = orderedLeft(bounds.isPresent() && !totaled.isEmpty(), rolls);
    if (ordered.isPresent()) {
      if (new SortedWindowScan(
              codes, ordered.get(), rolls.master(), masterRows, bounds.orElseThrow(), winners)
          .run(totaled)) {
        return;
      }
      Arrays.fill(winners.rows(), Winners.NONE);
    }

    List<Integer> carried =
        plan.window()
            .cells()
            .distinct()
            .filter(cell -> master.get(cell).packedValues() != null)
            .limit(KeyGroups.MOST_CARRIED)
            .boxed()
            .toList();
    long[][] toCarry =
        carried.stream().map(cell -> master.get(cell).packedValues()).toArray(long[][]::new);
    PackedTimeline.Inputs inputs =
        new PackedTimeline.Inputs(
            KeyGroups.of(codes, codes.master(), rolls.master(), masterRows, toCarry),
            carried,
            master,
            rolls,
            back,
            forward);
    KeyGroups leftGroups = KeyGroups.of(codes, codes.left(), rolls.left(), leftRows);
    context.checkCanceled().run();
    new WindowMergeScan(plan, context, leftGroups, inputs, winners)
        .run(codes, reports.duplicates());
  }

  private ColumnDuplicates scanColumns(KeyCodes codes, PackedRolls rolls) {
    WinnerChooser chooser = new WinnerChooser(plan, left, rolls, winners);
    Optional<OrderedLeft> ordered = orderedLeft(SortedMasterScan.suits(plan), rolls);
    if (ordered.isPresent()) {
      ColumnDuplicates duplicates = new ColumnDuplicates(plan, master);
      boolean strictly = plan.options().strictly();
      if (new SortedMasterScan(
              codes, rolls, ordered.get(), masterRows, strictly, duplicates, winners.rows())
          .run(chooser)) {
        return duplicates;
      }
      Arrays.fill(winners.rows(), Winners.NONE);
    }
    List<Object> madeFrom =
        List.of(
            codes,
            master.get(plan.master().roll().index()),
            rolls.form(),
            rolls.scale(),
            plan.domain());
    Optional<KeyGroups> earlier = shared.find(madeFrom, KeyGroups.class);
    KeyRanges groups =
        KeyRanges.of(
            () -> KeyGroups.of(codes, codes.left(), rolls.left(), leftRows),
            () ->
                earlier.orElseGet(
                    () -> KeyGroups.of(codes, codes.master(), rolls.master(), masterRows)),
            codes.count());
    // The ranks of rows and texts depend on the left too.
    if (plan.domain() != RollDomain.ORDER) {
      shared.keep(madeFrom, groups.master(), (long) (Long.BYTES + Integer.BYTES) * masterRows);
    }
    context.checkCanceled().run();
    ColumnDuplicates duplicates = new ColumnDuplicates(plan, master);
    new MergeScan(groups, chooser, duplicates, winners.rows()).run();
    return duplicates;
  }

  private void reportDuplicates(ColumnDuplicates duplicates) {
    DuplicateReport report = reports.duplicates();
    int[] beaten = duplicates.beaten();
    boolean audit = plan.options().audit();
    if (beaten == null || !(audit || report.wanted())) {
      return;
    }
    for (int i = 0; i < leftRows; i++) {
      int winner = winners.rows()[i];
      if (winner != Winners.NONE && beaten[winner] > 0) {
        report.add(i, cell -> master.get(cell).get(winner), beaten[winner]);
        if (audit) {
          winners.setDuplicates(i, beaten[winner]);
        }
      }
    }
  }

  private void scanRows(KeyCodes codes, PackedRolls rolls) {
    checkLimits();
    RowStream leftStream =
        grouped(codes, codes.left(), rolls.left(), left, RowLayout.left(plan), limitCells());
    RowStream masterStream =
        grouped(
            codes,
            codes.master(),
            rolls.master(),
            master,
            RowLayout.master(plan),
            plan.masterCellsBesideRoll());
    RowScan.Keys keys =
        new RowScan.Keys(row -> true, row -> true, Comparator.comparingInt(GroupedRows::keyCode));
    LoggedRows taken =
        plan.options().form() == MatchOptions.Form.TAKEN_ROWS
            ? new LoggedRows(leftRows, context)
            : null;
    try (RowScan scan =
        new RowScan(plan, context, leftStream, masterStream, keys, reports, Ties.STORED_ORDER)) {
      while (scan.nextLeftRow()) {
        note(scan, taken);
      }
    } catch (RuntimeException | Error e) {
      if (taken != null) {
        taken.close();
      }
      throw e;
    }
    if (taken != null) {
      winners.setTaken(taken);
    }
  }

  private void note(RowScan scan, @Nullable LoggedRows taken) {
    int row = (int) scan.left().position();
    if (!scan.matched()) {
      winners.miss(row, scan.status());
      return;
    }
    winners.rows()[row] = plan.options().form() == MatchOptions.Form.MEASURES ? 0 : winnerOf(scan);
    if (plan.options().audit()) {
      winners.setDuplicates(row, (int) scan.duplicates());
    }
    for (int measure = 0; measure < plan.window().arguments().size(); measure++) {
      winners.measures().set(row, measure, scan.measure(measure));
    }
    if (taken != null) {
      int rank = 0;
      do {
        taken.add(row, rank++, winnerOf(scan), (int) scan.duplicates());
      } while (scan.nextTaken());
      winners.setTakenCount(row, rank);
    }
  }

  private static int winnerOf(RowScan scan) {
    return (int) requireNonNull(scan.winner()).position();
  }

  /** Checks every left row's limits, since rows that can match nothing never reach the scan. */
  private void checkLimits() {
    for (Side side : Side.values()) {
      SideLimit reach = new SideLimit(plan.left(), plan.domain(), side);
      for (int i = 0; reach.cell() >= 0 && i < leftRows; i++) {
        reach.from(0L, left.get(reach.cell()).get(i));
      }
    }
  }

  private IntStream limitCells() {
    return Stream.of(Side.values())
        .mapToInt(side -> new SideLimit(plan.left(), plan.domain(), side).cell());
  }

  private RowStream grouped(
      KeyCodes codes,
      long[] entries,
      long[] packedValues,
      List<StoredColumn> columns,
      RowLayout layout,
      IntStream cells) {
    return new GroupedRows(
        KeyGroups.of(codes, entries, packedValues, columns.get(0).size()),
        packedValues,
        columns,
        plan.pairTest().isPresent() ? IntStream.range(0, columns.size()) : cells,
        layout,
        context);
  }
}
