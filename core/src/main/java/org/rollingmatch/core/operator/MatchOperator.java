package org.rollingmatch.core.operator;

import java.util.Arrays;
import java.util.List;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.columnar.ColumnMatch;
import org.rollingmatch.core.columnar.ColumnStore;
import org.rollingmatch.core.columnar.StoredColumn;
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

/**
 * Runs one match. Every front end comes through here.
 *
 * <pre>
 * run:     rows --> columns --fit--> {@link ColumnMatch}: code keys, sort, scan --> result
 *                      \--too big--> {@link SpilledMatch}: sort on disk, {@link RowScan} --> result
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
    UndecidedNullKeyCheck watch = new UndecidedNullKeyCheck(plan);
    RowSource leftSource = watch.left(left);
    RowSource masterSource = watch.master(master);
    ColumnStore leftRows = ColumnStore.left(plan, context);
    ColumnStore masterRows = ColumnStore.master(plan, context);
    try {
      if (leftRows.load(leftSource) && masterRows.load(masterSource)) {
        Reports reports = new Reports(plan);
        reports.nullKeys().addAll(cell -> leftRows.columns().get(cell).wasGivenNull());
        Winners winners =
            new ColumnMatch(plan, context, leftRows.columns(), masterRows.columns(), reports).run();
        reports
            .dropped()
            .add(() -> Arrays.stream(winners.rows()).filter(row -> row == Winners.NONE).count());
        MemoryResult.Inputs inputs = new MemoryResult.Inputs(leftRows, masterRows);
        return plan.options().form() == MatchOptions.Form.TAKEN_ROWS
            ? new TakenResult(plan, reports, inputs, winners, context)
            : new WinnerResult(plan, reports, inputs, winners);
      }
      return new SpilledMatch(plan, context)
          .run(leftRows.drain(leftSource), masterRows.drain(masterSource));
    } catch (RuntimeException | Error e) {
      leftRows.close();
      masterRows.close();
      throw e;
    }
  }

  /**
   * Matches columns that are already in memory, outside the budget. UNDECIDED keys are DISTINCT.
   */
  public Winners match(List<StoredColumn> left, List<StoredColumn> master) {
    return new ColumnMatch(plan, context, left, master, new Reports(plan)).run();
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
