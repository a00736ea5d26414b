package org.rollingmatch.core.plan;

import static org.rollingmatch.core.Fault.INVALID_VALUE;
import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.WindowOptions;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/**
 * The values that go with a match's {@link WindowOptions}.
 *
 * @param count that of TAKE. It is NONE if there is none, or if it is NULL or not yet known
 * @param arguments one for each measure; empty for {@code COUNT(*)}
 */
public record WindowPlan(
    Limit count, List<MatchPlan.SortItem> chooseBy, List<Optional<Argument>> arguments) {
  /** The plan of a match that takes the closest row. */
  public static final WindowPlan NONE = new WindowPlan(Limit.NONE, List.of(), List.of());

  private static final BigDecimal MOST_TAKEN = BigDecimal.valueOf(Integer.MAX_VALUE);

  /**
   * A measure's argument, as master cells that are NULL where its FILTER is not true.
   *
   * @param read the cell that is summed or sorted
   * @param given the cell that MIN, CLOSEST and the like give. It is another one only where the
   *     values travel in one form and sort in another
   */
  public record Argument(Field read, int given) {
    public Argument(Field field) {
      this(field, field.index());
    }
  }

  public WindowPlan {
    chooseBy = List.copyOf(chooseBy);
    arguments = List.copyOf(arguments);
    if (count instanceof Limit.Constant constant && !isPositiveInteger(constant)) {
      throw badCount(constant.text());
    }
  }

  private static boolean isPositiveInteger(Limit.Constant count) {
    if (!count.kind().isNumber()
        || (count.amount() instanceof Double real && !Double.isFinite(real))) {
      return false;
    }
    BigDecimal amount = RollArithmetic.decimal(count.amount());
    return amount.signum() > 0 && amount.stripTrailingZeros().scale() <= 0;
  }

  /** The error for a count that is not what TAKE needs. */
  public static MatchException badCount(String written) {
    return INVALID_VALUE
        .error(
            "TAKE needs ALL, or a positive whole number as a literal or a ?, but has %s.", written)
        .in(Part.TAKE);
  }

  /** The count of a TAKE that has one. No key has more rows than an int holds. */
  int rows() {
    if (count instanceof Limit.Constant constant) {
      return RollArithmetic.decimal(constant.amount()).min(MOST_TAKEN).intValue();
    }
    throw badCount("NULL");
  }

  /** The master cell that holds the argument of a measure other than {@code COUNT(*)}. */
  public int given(int measure) {
    return arguments.get(measure).orElseThrow().given;
  }

  /** Every master cell that the window reads. */
  public IntStream cells() {
    return IntStream.concat(
        chooseBy.stream().mapToInt(MatchPlan.SortItem::cell),
        arguments.stream()
            .flatMap(Optional::stream)
            .flatMapToInt(argument -> IntStream.of(argument.read.index(), argument.given)));
  }

  void check(WindowOptions options, List<CellType> master) {
    if (options.chooses() == chooseBy.isEmpty() || options.measures().size() != arguments.size()) {
      throw new IllegalStateException("CHOOSE BY and MEASURES must come with their values");
    }
    for (int i = 0; i < arguments.size(); i++) {
      Measure.Aggregate aggregate = options.measures().get(i).aggregate();
      if (aggregate != Measure.Aggregate.COUNT) {
        Field field = arguments.get(i).orElseThrow().read;
        checkArgument(aggregate, field.name(), master.get(field.index()).kind());
      }
    }
  }

  /** Refuses an argument whose type an aggregate cannot take. */
  public static void checkArgument(Measure.Aggregate aggregate, String name, ValueKind kind) {
    if (aggregate.need() == Measure.Need.NUMBERS && !kind.isNumber() && kind != ValueKind.UNTYPED) {
      throw WRONG_TYPE
          .error(
              "%s takes numbers, but %s is %s. CAST it to a number.",
              aggregate, name, kind.describe())
          .in(Part.MEASURES);
    }
  }
}
