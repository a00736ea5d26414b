package org.rollingmatch.core.rule;

import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchStatus;

/**
 * Decides between the neighbours of a left value. Every scan finds neighbours in its own way and
 * asks here, so direction, STRICTLY, ENDS and PREFER have one meaning.
 *
 * <p>A set of neighbours is a mask of {@link #BELOW}, {@link #EQUAL} and {@link #ABOVE}.
 */
public final class NeighbourRules {
  public static final int BELOW = 1;
  public static final int ABOVE = 2;
  public static final int EQUAL = 4;

  private final int[] candidates = new int[8];
  private final int preferred;

  public NeighbourRules(MatchOptions options) {
    preferred = options.prefer().orElse(Side.BACK) == Side.BACK ? BELOW : ABOVE;
    for (int present = 0; present < candidates.length; present++) {
      if ((present & EQUAL) != 0 && !options.strictly()) {
        candidates[present] = EQUAL;
      } else {
        int looks =
            (options.looks(Side.BACK, (present & ~BELOW) != 0) ? BELOW : 0)
                | (options.looks(Side.FORWARD, (present & ~ABOVE) != 0) ? ABOVE : 0);
        candidates[present] = present & looks;
      }
    }
  }

  /** Which of the eligible neighbours that are present are candidates. */
  public int candidates(int present) {
    return candidates[present];
  }

  /** The closer side, given how the distance below compares with the distance above. */
  public int closer(int comparison) {
    if (comparison == 0) {
      return preferred;
    }
    return comparison < 0 ? BELOW : ABOVE;
  }

  /** Why a left row that has a roll value has no winner. */
  public static MatchStatus unmatched(boolean anyEligible, boolean anyCandidate) {
    if (anyCandidate) {
      return MatchStatus.OUT_OF_LIMIT;
    }
    return anyEligible ? MatchStatus.NO_CANDIDATE : MatchStatus.NO_MASTER;
  }
}
