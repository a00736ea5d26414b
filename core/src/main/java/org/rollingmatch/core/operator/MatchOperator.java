package org.rollingmatch.core.operator;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.columnar.ColumnMatch;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.rule.UndecidedNullKeyCheck;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.scan.RowCursor;
import org.rollingmatch.core.scan.RowScan;
import org.rollingmatch.core.store.ColumnStore;
import org.rollingmatch.core.store.InputShape;
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.core.store.StoredColumn;

/**
 * Runs one match. Every front end comes through here.
 *
 * <pre>
 * run:     rows or columns --fit--> {@link ColumnMatch}: code keys, sort, scan --> result
 *                        \--too big--> {@link PartedResult}: the same for each part --> result
 *                                    \--no such parts--> {@link SpilledMatch}: sort on disk, {@link RowScan}
 * match:   columns --> ColumnMatch --> winners
 * stream:  sorted rows --> RowScan --> cursor
 * </pre>
 */
public final class MatchOperator {

  private final MatchPlan plan;
  private final MatchContext context;

  public MatchOperator(MatchPlan plan, MatchContext context) {
    plan.mostRowsInWindow(); // Refuses a count that is NULL, even if there is no row.
    this.plan = plan;
    this.context = context;
  }

  /**
   * Matches inputs in any order and of any size. It reads the left to its end before it asks for
   * the first master row, and neither once it has returned.
   */
  public MatchResult run(RowSource left, RowSource master) {
    return run(left, master, SharedWork.NONE);
  }

  /** The same, as one of several matches that may read the same columns. */
  public MatchResult run(RowSource left, RowSource master, SharedWork shared) {
    UndecidedNullKeyCheck watch = new UndecidedNullKeyCheck(plan);
    OperatorInput leftRows = new OperatorInput(watch.left(left), InputShape.left(plan), context);
    OperatorInput masterRows =
        new OperatorInput(watch.master(master), InputShape.master(plan), context);
    Runnable closeBoth =
        () -> {
          try (masterRows) {
            leftRows.close();
          }
        };
    try {
      MatchResult result =
          leftRows.load(shared) && masterRows.load(shared)
              ? inMemory(leftRows.store(), masterRows.store(), shared)
              : inParts(leftRows, masterRows, closeBoth)
                  .orElseGet(() -> sortedOnDisk(leftRows, masterRows, closeBoth));
      result.leftRows = leftRows.count();
      result.masterRows = masterRows.count();
      return result;
    } catch (RuntimeException | Error e) {
      closeBoth.run();
      throw e;
    }
  }

  private MatchResult inMemory(ColumnStore left, ColumnStore master, SharedWork shared) {
    int leftRows = left.columns().get(0).size();
    if (plan.options().givesMasterColumns()) {
      master.packForReading(leftRows);
    }
    left.share(shared);
    master.share(shared);
    Reports reports = new Reports(plan);
    reports.nullKeys().addAll(cell -> left.columns().get(cell).hasNull(leftRows));
    Winners winners =
        new ColumnMatch(plan, context, left.columns(), master.columns(), reports, shared).run();
    reports
        .dropped()
        .add(() -> Arrays.stream(winners.rows()).filter(row -> row == Winners.NONE).count());
    MemoryResult.Inputs inputs = new MemoryResult.Inputs(left, master);
    if (plan.options().form() == MatchOptions.Form.TAKEN_ROWS) {
      return new TakenResult(plan, reports, inputs, winners, context);
    }
    left.endWork();
    master.endWork();
    return new WinnerResult(plan, reports, inputs, winners);
  }

  private Optional<MatchResult> inParts(
      OperatorInput left, OperatorInput master, Runnable closeBoth) {
    boolean hasRoom = context.budget().limit() > 0;
    if (!hasRoom || !Shortcut.PARTS.isOn()) {
      return Optional.empty();
    }
    Optional<RowSource.Columns> leftColumns = left.columns();
    Optional<RowSource.Columns> masterColumns = leftColumns.flatMap(all -> master.columns());
    return masterColumns
        .map(
            all ->
                new PartedResult(
                    plan, context, new Reports(plan), leftColumns.get(), all, closeBoth))
        .filter(PartedResult::run)
        .map(MatchResult.class::cast);
  }

  private MatchResult sortedOnDisk(OperatorInput left, OperatorInput master, Runnable closeBoth) {
    MatchResult sorted = new SpilledMatch(plan, context).run(left.rows(), master.rows());
    closeBoth.run();
    return sorted;
  }

  /**
   * Matches columns that are already in memory, outside the budget. UNDECIDED keys are DISTINCT.
   */
  public Winners match(List<StoredColumn> left, List<StoredColumn> master) {
    return new ColumnMatch(plan, context, left, master, new Reports(plan), SharedWork.NONE).run();
  }

  /**
   * Matches sorted inputs as they arrive, in memory that does not grow with the rows. THROUGH holds
   * the rows that have not ended, and a pair test or a window one key's master rows. RIGHT and FULL
   * hold all master rows. The last two spill.
   *
   * <p>Both inputs ascend by their keys, in the order of {@code CellType#compare} with NULLs last,
   * and then by roll value. A row that can match nothing (its roll value is NULL or NaN, or a key
   * is NULL and NULLs do not match) may stand anywhere. The order is checked, to the end of both
   * inputs. UNDECIDED keys are DISTINCT. The caller closes the cursor.
   */
  public MatchCursor stream(RowSource left, RowSource master, Ties ties) {
    RowLayout leftLayout = RowLayout.left(plan);
    RowLayout masterLayout = RowLayout.master(plan);
    return new RowCursor(
        plan,
        context,
        leftLayout.checkOrder(leftLayout.rows(left, context), "The left input"),
        masterLayout.checkOrder(masterLayout.rows(master, context), plan.master().name()),
        new Reports(plan),
        ties);
  }
}
