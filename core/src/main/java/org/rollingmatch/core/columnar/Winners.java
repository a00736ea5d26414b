package org.rollingmatch.core.columnar;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;

/** For each left position, the winning master position and what an audit says of it. */
public final class Winners {
  public static final int NONE = -1;

  private final int[] rows;
  private final @Nullable MatchStatus @Nullable [] reasons;
  private int @Nullable [] duplicates;

  Winners(int leftRows, boolean audit) {
    rows = new int[leftRows];
    Arrays.fill(rows, NONE);
    reasons = audit ? new MatchStatus[leftRows] : null;
  }

  public int[] rows() {
    return rows;
  }

  /** Records why a left row has no winner. Without this call, the reason is NO_MASTER. */
  void miss(int left, MatchStatus reason) {
    if (reasons != null) {
      reasons[left] = reason;
    }
  }

  void setDuplicates(int left, int count) {
    if (duplicates == null) {
      duplicates = new int[rows.length];
    }
    duplicates[left] = count;
  }

  public MatchStatus status(int left) {
    if (rows[left] != NONE) {
      return MatchStatus.MATCHED;
    }
    MatchStatus reason = requireNonNull(reasons, "the match is not audited")[left];
    return reason == null ? MatchStatus.NO_MASTER : reason;
  }

  public int duplicates(int left) {
    return duplicates == null ? 0 : duplicates[left];
  }
}
