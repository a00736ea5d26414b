package org.rollingmatch.testkit;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The words of a generated match. A null component is one that the statement leaves out. */
public record Options(
    boolean inner,
    Direction direction,
    boolean strictly,
    @Nullable Direction prefer,
    @Nullable Ends ends,
    boolean through,
    @Nullable Limit backLimit,
    @Nullable Limit forwardLimit,
    @Nullable Keep keep,
    List<SortItem> keepBy,
    Set<Term> terms,
    boolean audit,
    Window window) {

  /** Where to look from the left value. */
  public enum Direction {
    BACK,
    FORWARD,
    NEAREST
  }

  /** Which outermost master rows match a left value outside them all. */
  public enum Ends {
    NONE,
    FIRST,
    LAST,
    BOTH
  }

  /** Which duplicate wins. */
  public enum Keep {
    FIRST,
    LAST,
    UNIQUE
  }

  /** A term of ON beside the keys. It reads the {@code x} of the rows, which may be NULL. */
  public enum Term {
    /** {@code l.x > 0}. */
    LEFT_ONLY,
    /** {@code m.x > 0}. */
    MASTER_ONLY,
    /** {@code l.x <> m.x}. */
    TWO_SIDED,
    /** A {@link DistanceTerm} such as {@code l.t - m.t <= l.x}. */
    BOUND_BACK,
    /** One such as {@code m.t <= l.t + l.x}. */
    BOUND_FORWARD
  }

  /** Where a limit comes from. */
  public enum Source {
    CONSTANT,
    PARAMETER,
    LEFT_COLUMN
  }

  /** The master columns that sort items and measures may name, as they are named in SQL. */
  public enum SortColumn {
    GRADE,
    TAG,
    MID,
    T_END
  }

  /**
   * One side's limit. Whatever its source, each left row also holds its value.
   *
   * @param value null for a NULL limit, and for a left column
   */
  public record Limit(Source source, ColumnType type, @Nullable Object value) {}

  /** One item of KEEP BY or CHOOSE BY. */
  public record SortItem(SortColumn column, boolean descending, boolean nullsFirst) {}

  public Options {
    keepBy = List.copyOf(keepBy);
    terms = Set.copyOf(terms);
  }
}
