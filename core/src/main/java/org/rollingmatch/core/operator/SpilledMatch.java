package org.rollingmatch.core.operator;

import java.util.Comparator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ExternalSorter;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.row.SpilledRows;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.scan.RowCursor;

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

  private final MatchPlan plan;
  private final MatchContext context;
  private final RowLayout leftLayout;
  private final RowLayout masterLayout;
  private final Reports reports;

  private final OutputCodec output;

  SpilledMatch(MatchPlan plan, MatchContext context) {
    this.plan = plan;
    this.context = context;
    this.leftLayout = RowLayout.left(plan);
    this.masterLayout = RowLayout.master(plan);
    this.reports = new Reports(plan);
    this.output = new OutputCodec(plan);
  }

  MatchResult run(RowSource leftSource, RowSource masterSource) {
    SpilledRows left = new SpilledRows(leftLayout.codec(), context.spillFiles().get());
    SpilledRows outcomes = null;
    try (ExternalSorter byPosition =
        new ExternalSorter(output.rowCodec(), Comparator.comparingLong(Row::position), context)) {
      // The left goes to disk first, which frees the columns that held its start.
      left.addAll(leftLayout.rows(leftSource, context));
      scan(left, masterLayout.rows(masterSource, context), byPosition);
      outcomes = new SpilledRows(output.rowCodec(), context.spillFiles().get());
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
    try (ExternalSorter masterSorter =
            new ExternalSorter(masterLayout.codec(), order(masterLayout), context);
        ExternalSorter leftSorter =
            new ExternalSorter(leftLayout.codec(), order(leftLayout), context)) {
      boolean needsUnusedRows = plan.options().join().addsUnusedRows();
      RowStream masterRows =
          sort(master, row -> needsUnusedRows || masterLayout.canMatch(row), masterSorter);
      RowStream leftRows = cancelable(sort(left.stream(0, left.size()), row -> true, leftSorter));
      try (MatchCursor rows =
          new RowCursor(plan, context, leftRows, masterRows, reports, Ties.STORED_ORDER)) {
        while (rows.next()) {
          context.poll(rows.rowNumber());
          outcomes.add(output.store(rows));
        }
      }
    }
  }

  /** Rows that can match nothing sort first. The scan still gives each its status. */
  private static Comparator<Row> order(RowLayout layout) {
    return (a, b) -> {
      boolean first = layout.canMatch(a);
      boolean second = layout.canMatch(b);
      return first && second ? layout.compare(a, b) : Boolean.compare(first, second);
    };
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
      return output.leftPosition(outcomes.get(row));
    }

    @Override
    public Storage storage() {
      return Storage.SORTED_ON_DISK;
    }

    @Override
    @Nullable Object left(long row, int cell) {
      long position = leftPosition(row);
      return position == MatchCursor.NO_LEFT_ROW ? null : left.get(position).cell(cell);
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
      return output.status(outcomes.get(row));
    }

    @Override
    long duplicates(long row) {
      return output.duplicates(outcomes.get(row));
    }

    @Override
    long rank(long row) {
      return output.rank(outcomes.get(row));
    }

    @Override
    @Nullable Object measure(long row, int measure) {
      return output.measure(outcomes.get(row), measure);
    }

    @Override
    public void close() {
      try (outcomes) {
        left.close();
      }
    }
  }
}
