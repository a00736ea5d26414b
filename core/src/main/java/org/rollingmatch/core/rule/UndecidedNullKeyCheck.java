package org.rollingmatch.core.rule;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.RowSource;

/** Fails a match as soon as an UNDECIDED key has been NULL on both sides. */
public final class UndecidedNullKeyCheck {
  private final MatchPlan.Key[] keys;
  private final boolean[] nullOnLeft;

  public UndecidedNullKeyCheck(MatchPlan plan) {
    keys =
        plan.keys().stream()
            .filter(key -> key.nulls() == MatchPlan.NullKeys.UNDECIDED)
            .toArray(MatchPlan.Key[]::new);
    nullOnLeft = new boolean[keys.length];
  }

  /** The left input, which must be read first. */
  public RowSource left(RowSource source) {
    return keys.length == 0 ? source : new Watched(source, true);
  }

  public RowSource master(RowSource source) {
    return keys.length == 0 ? source : new Watched(source, false);
  }

  private final class Watched implements RowSource {
    private final RowSource source;
    private final boolean left;

    Watched(RowSource source, boolean left) {
      this.source = source;
      this.left = left;
    }

    @Override
    public boolean next(@Nullable Object[] row) {
      if (!source.next(row)) {
        return false;
      }
      for (int k = 0; k < keys.length; k++) {
        if (left) {
          nullOnLeft[k] |= row[keys[k].left()] == null;
        } else if (nullOnLeft[k] && row[keys[k].master()] == null) {
          throw MatchPlan.undecidedNulls(keys[k]);
        }
      }
      return true;
    }

    @Override
    public Optional<Columns> columns() {
      Optional<Columns> whole = source.columns();
      for (int k = 0; whole.isPresent() && k < keys.length; k++) {
        Columns all = whole.get();
        if (left) {
          nullOnLeft[k] = all.cells().get(keys[k].left()).hasNull(all.rows());
        } else if (nullOnLeft[k] && all.cells().get(keys[k].master()).hasNull(all.rows())) {
          throw MatchPlan.undecidedNulls(keys[k]);
        }
      }
      return whole;
    }

    @Override
    public long expectedRows() {
      return source.expectedRows();
    }
  }
}
