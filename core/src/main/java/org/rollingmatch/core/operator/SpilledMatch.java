package org.rollingmatch.core.operator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ExternalSorter;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowCodec;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.row.SpilledRows;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.scan.RowScan;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/**
 * Matches inputs that do not fit in memory, in O(n log n) time whatever their keys.
 *
 * <pre>
 * left ----> disk -------------------------------------------------------------\
 *              \--> sort by key and value --\                                   +--> result
 * master ---------> sort by key and value --- RowScan --> sort by left position --> disk
 * </pre>
 */
final class SpilledMatch {
  private static final List<MatchStatus> STATUSES = List.of(MatchStatus.values());

  private final MatchPlan plan;
  private final MatchContext context;
  private final RowLayout leftLayout;
  private final RowLayout masterLayout;
  private final Reports reports;

  /**
   * An output row is stored under its left position, as the winner's cells, then the status, then
   * the duplicates.
   */
  private final RowCodec outcomeCodec;

  private final int statusCell;

  SpilledMatch(MatchPlan plan, MatchContext context) {
    this.plan = plan;
    this.context = context;
    this.leftLayout = RowLayout.left(plan);
    this.masterLayout = RowLayout.master(plan);
    this.reports = new Reports(plan);
    List<CellType> types = new ArrayList<>(plan.master().types());
    this.statusCell = types.size();
    types.addAll(List.of(JavaCell.LONG, JavaCell.LONG));
    this.outcomeCodec = RowCodec.plain(types);
  }

  MatchResult run(RowSource leftSource, RowSource masterSource) {
    SpilledRows left = new SpilledRows(leftLayout.codec(), context.spillFiles().get());
    SpilledRows outcomes = null;
    try (ExternalSorter byPosition =
        new ExternalSorter(outcomeCodec, Comparator.comparingLong(Row::position), context)) {
      // The left goes to disk first, which frees the columns that held its start.
      left.addAll(leftLayout.rows(leftSource, context));
      scan(left, masterLayout.rows(masterSource, context), byPosition);
      outcomes = new SpilledRows(outcomeCodec, context.spillFiles().get());
      outcomes.addAll(byPosition.sorted());
      return new Result(left, outcomes);
    } catch (RuntimeException | Error e) {
      left.close();
      if (outcomes != null) {
        outcomes.close();
      }
      throw e;
    }
  }

  private void scan(SpilledRows left, RowStream master, ExternalSorter outcomes) {
    // Left rows that can match nothing sort first; the scan gives each its status.
    Comparator<Row> leftOrder =
        (a, b) -> {
          boolean first = leftLayout.canMatch(a);
          boolean second = leftLayout.canMatch(b);
          return first && second ? leftLayout.compare(a, b) : Boolean.compare(first, second);
        };
    try (ExternalSorter masterSorter =
            new ExternalSorter(masterLayout.codec(), masterLayout::compare, context);
        ExternalSorter leftSorter = new ExternalSorter(leftLayout.codec(), leftOrder, context)) {
      RowStream masterRows = sort(master, masterLayout::canMatch, masterSorter);
      RowStream leftRows = cancelable(sort(left.stream(0, left.size()), row -> true, leftSorter));
      RowScan.Keys keys = RowScan.Keys.of(leftLayout, masterLayout);
      try (RowScan scan =
          new RowScan(plan, context, leftRows, masterRows, keys, reports, Ties.STORED_ORDER)) {
        while (scan.next()) {
          outcomes.add(outcome(scan));
        }
      }
    }
  }

  private RowStream sort(RowStream rows, Predicate<Row> wanted, ExternalSorter sorter) {
    for (Row row = rows.next(); row != null; row = rows.next()) {
      context.poll(row.position());
      if (wanted.test(row)) {
        sorter.add(row);
      }
    }
    return sorter.sorted();
  }

  private RowStream cancelable(RowStream rows) {
    return new RowStream() {
      private long count;

      @Override
      public @Nullable Row next() {
        context.poll(count++);
        return rows.next();
      }
    };
  }

  private Row outcome(RowScan scan) {
    Row winner = scan.winner();
    @Nullable Object[] cells =
        winner == null ? new Object[statusCell + 2] : Arrays.copyOf(winner.cells(), statusCell + 2);
    cells[statusCell] = (long) STATUSES.indexOf(scan.status());
    cells[statusCell + 1] = scan.duplicates();
    return new Row(scan.leftPosition(), cells, null);
  }

  private final class Result extends MatchResult {
    private final SpilledRows left;
    private final SpilledRows outcomes;

    Result(SpilledRows left, SpilledRows outcomes) {
      super(plan, reports);
      this.left = left;
      this.outcomes = outcomes;
    }

    @Override
    public long size() {
      return outcomes.size();
    }

    @Override
    long leftPosition(long row) {
      return outcomes.get(row).position();
    }

    @Override
    public boolean spilled() {
      return true;
    }

    @Override
    @Nullable Object left(long row, int cell) {
      return left.get(leftPosition(row)).cell(cell);
    }

    @Override
    @Nullable Object master(long row, int cell) {
      return outcomes.get(row).cell(cell);
    }

    @Override
    boolean matched(long row) {
      return status(row) == MatchStatus.MATCHED;
    }

    @Override
    MatchStatus status(long row) {
      return STATUSES.get(((Long) requireNonNull(master(row, statusCell))).intValue());
    }

    @Override
    long duplicates(long row) {
      return (Long) requireNonNull(master(row, statusCell + 1));
    }

    @Override
    public void close() {
      try (outcomes) {
        left.close();
      }
    }
  }
}
