package org.rollingmatch.core.plan;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.ValueKind;

/**
 * A match over two inputs whose rows are arrays of cells. Building one reports every mistake that
 * shows in the options or the types, before a row is read.
 *
 * @param rollFields if the roll values are rows or texts, their fields, each in one type as a key
 *     is. The roll cell of each input is then that of its first field
 * @param pairTest the terms of ON that need both rows, if any; given the left and the master row
 */
public record MatchPlan(
    MatchOptions options,
    List<Key> keys,
    List<Key> rollFields,
    Left left,
    Master master,
    Optional<PairTest> pairTest,
    WindowPlan window,
    Spelling spelling) {

  /** How messages spell the option that would mend a fault. */
  public enum Spelling {
    CLAUSE,
    FUNCTION
  }

  /** Whether NULL keys are equal. */
  public enum NullKeys {
    /** A NULL key matches nothing. */
    DISTINCT,
    /** A NULL key matches a NULL key. */
    MATCH,
    /** A function call that does not say: an error if the key has NULLs on both sides. */
    UNDECIDED,
    /** A USING that does not say: DISTINCT, with a warning if a left row has a NULL key. */
    UNSTATED;

    public boolean nullsMatch() {
      return this == MATCH;
    }
  }

  /** A pair of key cells. The front end has brought them to one type, the left cell's. */
  public record Key(int left, int master, NullKeys nulls, String name) {}

  /** An item of KEEP BY or CHOOSE BY. */
  public record SortItem(int cell, boolean descending, boolean nullsFirst) {}

  /**
   * The left input.
   *
   * @param leftCondition a cell that is NULL in rows for which the left-only terms of ON are not
   *     true
   */
  public record Left(
      List<CellType> types,
      Field roll,
      Limit backLimit,
      Limit forwardLimit,
      OptionalInt leftCondition) {
    public Left {
      types = List.copyOf(types);
    }

    Limit limit(Side side) {
      return side == Side.BACK ? backLimit : forwardLimit;
    }

    public CellType rollType() {
      return types.get(roll.index());
    }
  }

  /**
   * The master input, without the rows that fail the master-only terms of ON. Under RIGHT and FULL
   * those stay, with NULL as their roll value.
   */
  public record Master(
      String name, List<CellType> types, Field roll, Optional<Field> end, List<SortItem> keepBy) {
    public Master {
      types = List.copyOf(types);
      keepBy = List.copyOf(keepBy);
    }

    public CellType rollType() {
      return types.get(roll.index());
    }
  }

  public MatchPlan {
    keys = List.copyOf(keys);
    if (options.through() != master.end().isPresent()) {
      throw new IllegalStateException("THROUGH and the master's end must come together");
    }
    rollFields = List.copyOf(rollFields);
    RollDomain domain = domain(rollFields, left, master);
    if (domain == RollDomain.ORDER
        && (options.through() || options.direction() == MatchOptions.Direction.NEAREST)) {
      throw RollDomain.noDistance(left.roll().name(), options.through() ? Part.THROUGH : Part.ROLL);
    } else if (options.through()) {
      domain(left, master, master.end().orElseThrow(), Part.THROUGH);
    }
    for (Side side : Side.values()) {
      new SideLimit(left, domain, side).checkPlan();
    }
    window.check(options.window(), master.types());
  }

  /** A match that takes the closest row. */
  public MatchPlan(
      MatchOptions options,
      List<Key> keys,
      Left left,
      Master master,
      Optional<PairTest> pairTest,
      Spelling spelling) {
    this(options, keys, List.of(), left, master, pairTest, WindowPlan.NONE, spelling);
  }

  public OutputRows outputRows() {
    return OutputRows.of(options);
  }

  public Contributors contributors() {
    return Contributors.of(options, pairTest.isPresent());
  }

  /**
   * How many rows TAKE leaves in a window, before any ties. A count that is NULL is refused only
   * here, when the match runs.
   */
  public int mostRowsInWindow() {
    return options.window().take().hasCount() ? window.rows() : Integer.MAX_VALUE;
  }

  /** The master's cells that decide a match, beside its keys and roll value. */
  public IntStream masterCellsBesideRoll() {
    return IntStream.concat(
        master.end().stream().mapToInt(Field::index),
        IntStream.concat(master.keepBy().stream().mapToInt(SortItem::cell), window.cells()));
  }

  /** The scale of roll values and distances. */
  public RollDomain domain() {
    return domain(rollFields, left, master);
  }

  /** The scale on which left values meet the ends of master rows. */
  public RollDomain endDomain() {
    return domain(left, master, master.end().orElseThrow(), Part.THROUGH);
  }

  private static RollDomain domain(List<Key> rollFields, Left left, Master master) {
    return rollFields.isEmpty() ? domain(left, master, master.roll(), Part.TO) : RollDomain.ORDER;
  }

  private static RollDomain domain(Left left, Master master, Field field, Part part) {
    ValueKind kind = master.types().get(field.index()).kind();
    return RollDomain.of(left.rollType().kind(), left.roll().name(), kind, field.name(), part);
  }

  /** The error for an UNDECIDED key that has NULLs on both sides. */
  public static MatchException undecidedNulls(Key key) {
    return INVALID_OPTION.error(
        "The key %s is NULL in both left and master rows. Add null_keys=MATCH to match them, as"
            + " SAS does, or null_keys=DISTINCT to leave them unmatched, as SQL does.",
        key.name());
  }
}
