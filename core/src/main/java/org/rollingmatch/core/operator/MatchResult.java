package org.rollingmatch.core.operator;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.scan.MatchCursor;

/**
 * A finished match, which can be read many times, by one thread. Closing frees memory and files.
 */
public abstract class MatchResult implements AutoCloseable {
  /** Where the match was made. */
  public enum Storage {
    IN_MEMORY,
    IN_PARTS,
    SORTED_ON_DISK
  }

  private final MatchPlan plan;
  private final Reports reports;

  /** How many rows the operator read of each input. */
  long leftRows;

  long masterRows;

  MatchResult(MatchPlan plan, Reports reports) {
    this.plan = plan;
    this.reports = reports;
  }

  /** The number of output rows. */
  public abstract long size();

  /** Whether the rows are on disk, where reading them out of order is slower. */
  public final boolean spilled() {
    return storage() != Storage.IN_MEMORY;
  }

  public abstract Storage storage();

  /** A left cell of all output rows as a column, where that costs no copy. */
  public Optional<ColumnSource> leftColumn(int cell) {
    return Optional.empty();
  }

  /** Likewise for a master cell. */
  public Optional<ColumnSource> masterColumn(int cell) {
    return Optional.empty();
  }

  /**
   * Likewise for a measure, whose cells are those of {@link MatchCursor#measure}, and 0 for the
   * COUNT of no row.
   */
  public Optional<ColumnSource> measureColumn(int measure) {
    return Optional.empty();
  }

  /** At most one warning each about duplicates, NULL keys and dropped rows, in that order. */
  public final List<String> warnings() {
    return reports.warnings();
  }

  /** A new cursor before the first row. Rows come in the left's order. */
  public final Reader open() {
    return new Reader();
  }

  @Override
  public abstract void close();

  /** The place in the left input of an output row's left row. */
  abstract long leftPosition(long row);

  abstract @Nullable Object left(long row, int cell);

  abstract @Nullable Object master(long row, int cell);

  abstract boolean matched(long row);

  abstract MatchStatus status(long row);

  abstract long duplicates(long row);

  abstract long rank(long row);

  abstract @Nullable Object measure(long row, int measure);

  /** A cursor that can also jump. */
  public final class Reader extends MatchCursor {
    private final long size = size();
    private long row = -1;

    private Reader() {
      super(plan);
    }

    /** Moves to the output row with a {@link #rowNumber}. */
    public void moveTo(long rowNumber) {
      row = Objects.checkIndex(rowNumber, size);
    }

    @Override
    public boolean next() {
      return ++row < size;
    }

    @Override
    public long rowNumber() {
      return row;
    }

    @Override
    public long leftPosition() {
      return MatchResult.this.leftPosition(row);
    }

    @Override
    public @Nullable Object left(int cell) {
      return MatchResult.this.left(row, cell);
    }

    @Override
    public @Nullable Object master(int cell) {
      return MatchResult.this.master(row, cell);
    }

    @Override
    public boolean matched() {
      return MatchResult.this.matched(row);
    }

    @Override
    public MatchStatus status() {
      return MatchResult.this.status(row);
    }

    @Override
    public long duplicates() {
      return MatchResult.this.duplicates(row);
    }

    @Override
    public long rank() {
      return MatchResult.this.rank(row);
    }

    @Override
    public @Nullable Object measure(int measure) {
      return MatchResult.this.measure(row, measure);
    }

    @Override
    public List<String> warnings() {
      return reports.warnings();
    }

    @Override
    protected Map<MatchStatus, Long> statuses() {
      return reports.statuses().toMap();
    }
  }
}
