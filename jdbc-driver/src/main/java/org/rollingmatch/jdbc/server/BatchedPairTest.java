package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.Contributors;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/**
 * Runs a match whose ON has terms on both rows, which only the server can judge.
 *
 * <p>A round trip for each pair would be too slow. So the match runs in rounds. A pair that has not
 * been judged is noted and guessed at: false, so that the walk goes on, until the left row has used
 * its guesses, and then true. The server judges the noted pairs in batches. Guesses grow fourfold,
 * so rounds are logarithmic in the longest walk. A round that needs no guess is the result.
 *
 * <p>Both inputs stay on the heap, with four bytes for each pair that was judged.
 */
final class BatchedPairTest {
  private static final int BATCH = 50_000;

  /** As many as leave half of the heap free, with room for the arrays to grow. */
  private static final long MOST_PAIRS = Runtime.getRuntime().maxMemory() / 24;

  /** A left and a master row. Each has its number in a further, last cell. */
  record Pair(@Nullable Object[] left, @Nullable Object[] master) {}

  /** Tells which pairs pass. */
  interface Judge {
    boolean[] passes(List<Pair> pairs) throws SQLException;
  }

  private final MatchPlan plan;
  private final MatchContext context;
  private final List<@Nullable Object[]> left;
  private final List<@Nullable Object[]> master;

  /** For each left row, ascending: twice the number of each judged master row, plus 1 if passed. */
  private final int[][] verdicts;

  /** For each left row, twice the numbers of the master rows guessed at in this round. */
  private final int[][] guessed;

  private final int[] guessCounts;
  private long guessesAllowed;
  private long pairs;
  private boolean anyGuess;

  /** Reads the inputs. */
  BatchedPairTest(MatchPlan plan, MatchContext context, RowSource leftRows, RowSource masterRows) {
    this.plan = plan;
    this.context = context;
    this.left = numbered(leftRows, plan.left().types().size());
    this.master = numbered(masterRows, plan.master().types().size());
    this.verdicts = new int[left.size()][];
    this.guessed = new int[left.size()][];
    this.guessCounts = new int[left.size()];
    // Starting with one guess pays only where the walk ends at the first pair that passes.
    this.guessesAllowed =
        switch (Contributors.of(plan.options(), true)) {
          case NEIGHBOURS, CLOSEST_UNENDED, CLOSEST_PASSING -> 1;
        };
    Arrays.fill(verdicts, new int[0]);
    Arrays.fill(guessed, new int[0]);
  }

  private List<@Nullable Object[]> numbered(RowSource source, int cells) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    @Nullable Object[] row = new Object[cells];
    while (source.next(row)) {
      context.checkCanceled().run();
      @Nullable Object[] copy = Arrays.copyOf(row, cells + 1);
      copy[cells] = (long) rows.size();
      rows.add(copy);
    }
    return rows;
  }

  MatchResult run(Judge judge) throws SQLException {
    MatchOptions options = plan.options();
    // A guess must not fail KEEP UNIQUE. An audit tries the same pairs, and more.
    MatchOptions trial =
        options.keep() != Keep.UNIQUE
            ? options
            : new MatchOptions(
                options.join(),
                options.direction(),
                options.strictly(),
                options.prefer(),
                options.ends(),
                options.through(),
                Keep.FIRST,
                true,
                options.form());
    while (true) {
      MatchResult result = round(trial);
      if (!anyGuess && trial.equals(options)) {
        return result;
      }
      result.close();
      if (anyGuess) {
        judgeGuesses(judge);
        guessesAllowed = Math.min(4 * guessesAllowed, Integer.MAX_VALUE);
      } else {
        trial = options;
      }
    }
  }

  private MatchResult round(MatchOptions options) {
    MatchPlan.Left l = plan.left();
    MatchPlan.Master m = plan.master();
    anyGuess = false;
    MatchPlan tested =
        new MatchPlan(
            options,
            plan.keys(),
            new MatchPlan.Left(
                withNumber(l.types()),
                l.roll(),
                l.backLimit(),
                l.forwardLimit(),
                l.leftCondition()),
            new MatchPlan.Master(m.name(), withNumber(m.types()), m.roll(), m.end(), m.keepBy()),
            Optional.of(this::test),
            plan.spelling());
    return new MatchOperator(tested, context).run(source(left), source(master));
  }

  private static List<CellType> withNumber(List<CellType> types) {
    return Stream.concat(types.stream(), Stream.of(JavaCell.LONG)).toList();
  }

  private static RowSource source(List<@Nullable Object[]> rows) {
    Iterator<@Nullable Object[]> each = rows.iterator();
    return row -> {
      boolean found = each.hasNext();
      if (found) {
        System.arraycopy(each.next(), 0, row, 0, row.length);
      }
      return found;
    };
  }

  private boolean test(@Nullable Object[] leftRow, @Nullable Object[] masterRow) {
    int l = number(leftRow, plan.left().types().size());
    int failed = 2 * number(masterRow, plan.master().types().size());
    if (Arrays.binarySearch(verdicts[l], failed) >= 0) {
      return false;
    } else if (Arrays.binarySearch(verdicts[l], failed + 1) >= 0) {
      return true;
    }
    if (++pairs > MOST_PAIRS) {
      throw TOO_LARGE.error(
          "The terms of ON that need both rows reject so many pairs that more than %,d would have"
              + " to go to the server. Add a key or a WITHIN, or write the term as THROUGH.",
          MOST_PAIRS);
    }
    anyGuess = true;
    if (guessCounts[l] == guessed[l].length) {
      guessed[l] = Arrays.copyOf(guessed[l], 2 * guessCounts[l] + 2);
    }
    guessed[l][guessCounts[l]++] = failed;
    return guessCounts[l] >= guessesAllowed;
  }

  private static int number(@Nullable Object[] row, int cell) {
    return ((Long) requireNonNull(row[cell])).intValue();
  }

  private void judgeGuesses(Judge judge) throws SQLException {
    List<Pair> batch = new ArrayList<>();
    int firstRow = 0;
    for (int l = 0; l < left.size(); l++) {
      guessed[l] = Arrays.stream(guessed[l], 0, guessCounts[l]).distinct().toArray();
      guessCounts[l] = 0;
      for (int entry : guessed[l]) {
        batch.add(new Pair(left.get(l), master.get(entry / 2)));
      }
      if (batch.size() >= BATCH || (l == left.size() - 1 && !batch.isEmpty())) {
        remember(firstRow, l, judge.passes(batch));
        batch.clear();
        firstRow = l + 1;
      }
    }
  }

  private void remember(int firstRow, int lastRow, boolean[] passed) {
    int pair = 0;
    for (int l = firstRow; l <= lastRow; l++) {
      int known = verdicts[l].length;
      verdicts[l] = Arrays.copyOf(verdicts[l], known + guessed[l].length);
      for (int entry : guessed[l]) {
        verdicts[l][known++] = entry + (passed[pair++] ? 1 : 0);
      }
      Arrays.sort(verdicts[l]);
      guessed[l] = new int[0];
    }
  }
}
