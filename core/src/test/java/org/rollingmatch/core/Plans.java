package org.rollingmatch.core;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/** Plans and inputs for tests whose rows are {@code (key, roll value, ...)}. */
final class Plans {
  static final MatchContext ROOMY =
      new MatchContext(MemoryBudget.of(1L << 40), SpillFile::create, () -> {});
  static final MatchOptions BACK = MatchOptions.of(Join.LEFT, Direction.BACK, false);

  private Plans() {}

  static MatchPlan of(
      MatchOptions options, CellType key, CellType left, CellType master, Limit limit) {
    return new MatchPlan(
        options,
        List.of(new MatchPlan.Key(0, 0, MatchPlan.NullKeys.DISTINCT, "K")),
        new MatchPlan.Left(
            List.of(key, left), new Field(1, "LT"), limit, limit, OptionalInt.empty()),
        new MatchPlan.Master(
            "M", List.of(key, master), new Field(1, "MT"), Optional.empty(), List.of()),
        Optional.empty(),
        MatchPlan.Spelling.CLAUSE);
  }

  static MatchPlan ofLongs(MatchOptions options) {
    return of(options, JavaCell.LONG, JavaCell.LONG, JavaCell.LONG, Limit.NONE);
  }

  static MatchPlan withPairTest(MatchPlan plan, PairTest test) {
    return new MatchPlan(
        plan.options(),
        plan.keys(),
        plan.rollFields(),
        plan.left(),
        plan.master(),
        Optional.of(test),
        plan.window(),
        plan.spelling());
  }

  static RowSource source(List<Object[]> rows) {
    Iterator<Object[]> each = rows.iterator();
    return row -> {
      boolean more = each.hasNext();
      if (more) {
        System.arraycopy(each.next(), 0, row, 0, row.length);
      }
      return more;
    };
  }

  /** Rows from their cells, two by two. */
  static RowSource pairs(Object... cells) {
    return source(
        IntStream.range(0, cells.length / 2)
            .mapToObj(i -> new Object[] {cells[2 * i], cells[2 * i + 1]})
            .toList());
  }
}
