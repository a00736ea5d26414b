package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.Contributors;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.PairTest;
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
 * <p>The server also tells which pairs fail a bound on the distance. Walks end at those from the
 * next round on.
 *
 * <p>Both inputs stay on the heap, with four bytes for each pair that was judged.
 */
final class BatchedPairTest implements PairTest {
  /** The bits of a verdict, which stand below the master row's number. */
  private static final int PASSED = 1;

  private static final int ENDS_BACK = 2;
  private static final int ENDS_FORWARD = 4;
  private static final int VERDICT_BITS = 3;
  private static final int MOST_ROWS = Integer.MAX_VALUE >> VERDICT_BITS;
  private static final int UNJUDGED = -1;

  private static final int BATCH = 50_000;

  /** As many as leave half of the heap free, with room for the arrays to grow. */
  private static final long MOST_PAIRS = Runtime.getRuntime().maxMemory() / 24;

  /** A left and a master row. Each has its number in a further, last cell. */
  record Pair(@Nullable Object[] left, @Nullable Object[] master) {}

  /** Tells which pairs pass. */
  interface Judge {
    Verdicts judge(List<Pair> pairs) throws SQLException;
  }

  /** Tells for which pairs of a batch a condition is true. */
  interface Batch {
    boolean[] where(String condition) throws SQLException;
  }

  /** What the server said of each pair of a batch. */
  static final class Verdicts {
    private final int[] bits;

    private Verdicts(int[] bits) {
      this.bits = bits;
    }

    /** Asks about the test and, unless every pair passes it, about the bounds. */
    static Verdicts of(String test, Map<Side, String> bounds, Batch batch) throws SQLException {
      boolean[] passed = batch.where(test);
      int[] bits = IntStream.range(0, passed.length).map(i -> passed[i] ? PASSED : 0).toArray();
      if (Arrays.stream(bits).anyMatch(verdict -> verdict != PASSED)) {
        for (Map.Entry<Side, String> bound : bounds.entrySet()) {
          boolean[] within = batch.where(bound.getValue());
          Arrays.setAll(bits, i -> bits[i] | (within[i] ? 0 : ends(bound.getKey())));
        }
      }
      return new Verdicts(bits);
    }
  }

  private final MatchPlan plan;
  private final MatchContext context;
  private final List<@Nullable Object[]> left;
  private final List<@Nullable Object[]> master;

  /** For each left row, ascending: the number of each judged master row, above its verdict. */
  private final int[][] verdicts;

  /** For each left row, the numbers of the master rows guessed at in this round. */
  private final int[][] guessed;

  private final int[] guessCounts;
  private long guessesAllowed;
  private final boolean needsWholeWindow;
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
    this.needsWholeWindow =
        switch (Contributors.of(plan.options(), true)) {
          case NEIGHBOURS, CLOSEST_UNENDED, CLOSEST_PASSING -> false;
          case WINDOW, PASSING_WINDOW -> true;
        };
    // Starting with one guess pays only where the walk ends at the first pair that passes.
    this.guessesAllowed = needsWholeWindow ? 16 : 1;
    Arrays.fill(verdicts, new int[0]);
    Arrays.fill(guessed, new int[0]);
  }

  private List<@Nullable Object[]> numbered(RowSource source, int cells) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    @Nullable Object[] row = new Object[cells];
    while (source.next(row)) {
      context.checkCanceled().run();
      if (rows.size() == MOST_ROWS) {
        throw TOO_LARGE.error(
            "With terms of ON that need both rows, an input may have %,d rows. Filter it first.",
            MOST_ROWS);
      }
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
                options.window());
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
            plan.rollFields(),
            new MatchPlan.Left(
                withNumber(l.types()),
                l.roll(),
                l.backLimit(),
                l.forwardLimit(),
                l.leftCondition()),
            new MatchPlan.Master(m.name(), withNumber(m.types()), m.roll(), m.end(), m.keepBy()),
            Optional.of(this),
            plan.window(),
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

  private static int ends(Side side) {
    return side == Side.BACK ? ENDS_BACK : ENDS_FORWARD;
  }

  private int verdict(int leftNumber, int masterNumber) {
    int[] known = verdicts[leftNumber];
    int found = Arrays.binarySearch(known, masterNumber << VERDICT_BITS);
    int place = found >= 0 ? found : -found - 1;
    return place < known.length && known[place] >> VERDICT_BITS == masterNumber
        ? known[place] & ((1 << VERDICT_BITS) - 1)
        : UNJUDGED;
  }

  @Override
  public boolean endsAt(
      Side side,
      @Nullable Object[] leftRow,
      @Nullable Object[] masterRow,
      @Nullable Object[] farthest) {
    int l = number(leftRow, plan.left().types().size());
    int verdict = verdict(l, number(masterRow, plan.master().types().size()));
    // A window does not end at a pair that passes, so it is ended once its guesses are used.
    return verdict == UNJUDGED
        ? needsWholeWindow && guessCounts[l] >= guessesAllowed
        : (verdict & ends(side)) != 0;
  }

  @Override
  public boolean test(@Nullable Object[] leftRow, @Nullable Object[] masterRow) {
    int l = number(leftRow, plan.left().types().size());
    int m = number(masterRow, plan.master().types().size());
    int verdict = verdict(l, m);
    if (verdict != UNJUDGED) {
      return (verdict & PASSED) != 0;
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
    guessed[l][guessCounts[l]++] = m;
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
        batch.add(new Pair(left.get(l), master.get(entry)));
      }
      if (batch.size() >= BATCH || (l == left.size() - 1 && !batch.isEmpty())) {
        remember(firstRow, l, judge.judge(batch));
        batch.clear();
        firstRow = l + 1;
      }
    }
  }

  private void remember(int firstRow, int lastRow, Verdicts judged) {
    int pair = 0;
    for (int l = firstRow; l <= lastRow; l++) {
      int known = verdicts[l].length;
      verdicts[l] = Arrays.copyOf(verdicts[l], known + guessed[l].length);
      for (int entry : guessed[l]) {
        verdicts[l][known++] = (entry << VERDICT_BITS) | judged.bits[pair++];
      }
      Arrays.sort(verdicts[l]);
      guessed[l] = new int[0];
    }
  }
}
