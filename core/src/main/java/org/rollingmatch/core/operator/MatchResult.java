package org.rollingmatch.core.operator;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.scan.MatchCursor;

/**
 * A finished match, which can be read many times, by one thread. Closing frees memory and files.
 */
public abstract class MatchResult implements AutoCloseable {
  private final MatchPlan plan;
  private final Reports reports;

  MatchResult(MatchPlan plan, Reports reports) {
    this.plan = plan;
    this.reports = reports;
  }

  /** The number of left rows, matched or not. */
  public abstract long leftRows();

  /** Whether the rows are on disk, where reading them out of order is slow. */
  public abstract boolean spilled();

  /** At most one warning about duplicates, and then at most one about NULL keys. */
  public final List<String> warnings() {
    return reports.warnings();
  }

  /** A new cursor before the first row. Rows come in the left's order. */
  public final Reader open() {
    return new Reader();
  }

  @Override
  public abstract void close();

  abstract @Nullable Object left(long position, int cell);

  abstract @Nullable Object master(long position, int cell);

  abstract boolean matched(long position);

  abstract MatchStatus status(long position);

  abstract long duplicates(long position);

  /** A cursor that can also jump. */
  public final class Reader extends MatchCursor {
    private final long size = leftRows();
    private long position = -1;

    private Reader() {
      super(plan);
    }

    /** Moves to the left row at a {@link #position}. */
    public void moveTo(long position) {
      this.position = Objects.checkIndex(position, size);
    }

    @Override
    public boolean advance() {
      return ++position < size;
    }

    @Override
    public long position() {
      return position;
    }

    @Override
    public @Nullable Object left(int cell) {
      return MatchResult.this.left(position, cell);
    }

    @Override
    public @Nullable Object master(int cell) {
      return MatchResult.this.master(position, cell);
    }

    @Override
    public boolean matched() {
      return MatchResult.this.matched(position);
    }

    @Override
    public MatchStatus status() {
      return MatchResult.this.status(position);
    }

    @Override
    public long duplicates() {
      return MatchResult.this.duplicates(position);
    }

    @Override
    public List<String> warnings() {
      return reports.warnings();
    }
  }
}
