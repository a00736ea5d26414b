package org.rollingmatch.core.rule;

import static org.rollingmatch.core.Fault.DUPLICATE_MASTER_ROW;

import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.MatchPlan;

/**
 * Counts the left rows that a duplicate won, keeps one as an example, and words the warning or the
 * error.
 */
public final class DuplicateReport {
  private final MatchPlan plan;
  private final boolean clause;
  private long leftRows;
  private long examplePosition = Long.MAX_VALUE;
  private String example = "";
  private LongUnaryOperator positions = LongUnaryOperator.identity();

  DuplicateReport(MatchPlan plan) {
    this.plan = plan;
    this.clause = plan.spelling() == MatchPlan.Spelling.CLAUSE;
  }

  /**
   * From now on, left rows come by their numbers in a part of the input. This gives their positions
   * in the whole.
   */
  public void renumber(LongUnaryOperator inWhole) {
    positions = inWhole;
  }

  /** Whether duplicates matter: KEEP is UNIQUE, or was not given. */
  public boolean wanted() {
    return plan.options().reportsDuplicates();
  }

  /**
   * Notes that the winner of a left row beat {@code lost} duplicates.
   *
   * @return whether that row is now the example
   */
  public boolean add(long leftPosition, IntFunction<@Nullable Object> winner, long lost) {
    if (lost == 0 || !wanted()) {
      return false;
    }
    if (plan.options().keep() == Keep.UNIQUE) {
      throw DUPLICATE_MASTER_ROW
          .error(
              clause
                  ? "KEEP UNIQUE: %s. Add a key, or use KEEP FIRST BY (...)."
                  : "keep=UNIQUE: %s. Add a key, or use keep=FIRST and keep_by.",
              describe(winner, lost))
          .in(Part.KEEP);
    }
    leftRows++;
    if (positions.applyAsLong(leftPosition) >= examplePosition) {
      return false;
    }
    examplePosition = positions.applyAsLong(leftPosition);
    setExample(winner, lost);
    return true;
  }

  public void setExample(IntFunction<@Nullable Object> winner, long lost) {
    example = describe(winner, lost);
  }

  public boolean isEmpty() {
    return leftRows == 0;
  }

  /** The error for duplicates that only a stored order could settle, where there is none. */
  public MatchException unsettled(IntFunction<@Nullable Object> winner, long lost) {
    return DUPLICATE_MASTER_ROW.error(
        "%s, and there is no stored order to choose by. Name columns that tell them apart in %s.",
        describe(winner, lost), clause ? "KEEP FIRST BY (...)" : "keep_by");
  }

  Optional<String> warning() {
    if (isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%d left %s matched duplicate master rows, and the first stored won. For example, %s."
                + " Add %s to choose and to silence this warning.",
            leftRows,
            leftRows == 1 ? "row" : "rows",
            example,
            clause
                ? "KEEP FIRST, KEEP LAST or KEEP FIRST BY (...)"
                : "keep=FIRST, keep=LAST or keep_by"));
  }

  private String describe(IntFunction<@Nullable Object> row, long lost) {
    StringJoiner cells = new StringJoiner(" and ");
    Stream.concat(plan.keys().stream(), plan.rollFields().stream())
        .forEach(key -> cells.add(key.name() + " = " + text(row, key.master())));
    if (plan.rollFields().isEmpty()) {
      Field roll = plan.master().roll();
      cells.add(roll.name() + " = " + text(row, roll.index()));
    }
    return plan.master().name() + " has " + (lost + 1) + " rows with " + cells;
  }

  private String text(IntFunction<@Nullable Object> row, int index) {
    Object cell = row.apply(index);
    return cell == null ? "NULL" : plan.master().types().get(index).text(cell);
  }
}
