package org.rollingmatch.core.sql;

import static org.rollingmatch.core.Fault.UNSUPPORTED;
import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.plan.DistanceBound;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.OutputRows;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.ValueKind;

/**
 * Turns a {@link SqlMatch} into the operator's plan, for a database that gives the inputs' rows.
 *
 * <p>The constructor settles the keys, and any fields of the roll values. {@link #bindTerms} then
 * settles what may depend on parameters, and is called again when they change. {@link #plan} comes
 * last, once the caller has added any further cells that it wants to read.
 *
 * @param <E> what the database throws
 */
public final class SqlPlanner<E extends Exception> {
  /** The rows of one input, as a database lays them out. */
  public interface Cells {
    /** The index of a cell that holds an expression. It is added if there is none. */
    int cell(String sql);

    /** The types of the cells so far. */
    List<? extends CellType> types();

    /** The kind of an expression, which need not be a cell. */
    ValueKind kind(String sql);

    default Field field(SqlMatch.Term term) {
      return new Field(cell(term.sql()), term.name());
    }
  }

  /** What depends on how the database compares and computes. */
  public interface Database<E extends Exception> {
    /** Whether the master is one table, whose stored order no filter can change. */
    boolean masterIsTable();

    /** Whether a test of the left key is safe on every master key, and means the same there. */
    boolean testsAlike(SqlMatch.Key key, SqlMatch.KeyTest test) throws E;

    void filterMaster(String condition);

    /** Adds a cell to each input, which are equal exactly where the two keys are. */
    MatchPlan.Key keyCells(SqlMatch.Key key) throws E;

    /** Adds a cell to each input, which compare as a field of two rows does. */
    MatchPlan.Key orderedCells(SqlMatch.Key field) throws E;

    /** A limit: its value if that is constant, and otherwise a cell of the left row. */
    Limit limit(SqlMatch.Term term, Side side, RollDomain domain) throws E;

    /** The index of a master cell that sorts as an expression does. */
    int sortCell(String sql) throws E;

    /** The index of a master cell that holds an expression in the form that the output takes. */
    int outputCell(String sql);

    /** The master cells that sort its rows into stored order; none if they arrive in it. */
    List<Integer> storedOrderCells();
  }

  /** Tells the type of an expression over the tables that stand in for the match. */
  public interface Kinds<E extends Exception> {
    ValueKind of(String sql) throws E;
  }

  private final SqlMatch match;
  private final Cells left;
  private final Cells master;
  private final Database<E> database;
  private final List<MatchPlan.Key> keys = new ArrayList<>();
  private final List<MatchPlan.Key> rollFields = new ArrayList<>();
  private final List<MatchPlan.SortItem> order = new ArrayList<>();
  private Limit back = Limit.NONE;
  private Limit forward = Limit.NONE;
  private WindowPlan window = WindowPlan.NONE;

  public SqlPlanner(SqlMatch match, Cells left, Cells master, Database<E> database) throws E {
    this.match = match;
    this.left = left;
    this.master = master;
    this.database = database;
    for (SqlMatch.Key key : match.keys()) {
      keys.add(database.keyCells(key));
      skipUnwantedKeys(key);
    }
    for (SqlMatch.Key field : writtenRollFields()) {
      rollFields.add(database.orderedCells(field));
    }
  }

  /** The fields of roll values that are rows or texts; none of any others. */
  private List<SqlMatch.Key> writtenRollFields() {
    String from = match.leftRoll().sql();
    String to = match.masterRoll().sql();
    if (match.rollForm() instanceof SqlMatch.RollForm.Single single
        && !(single.mayBeText() && RollDomain.areText(left.kind(from), master.kind(to)))) {
      return List.of();
    }
    if (!Stream.of(match.backLimit(), match.forwardLimit())
        .allMatch(new SqlMatch.Bound.Known(Limit.NONE)::equals)) {
      throw RollDomain.noDistance(
          match.leftRoll().name(),
          match.backLimit() instanceof SqlMatch.Bound.Computed
              ? Part.BACK_LIMIT
              : Part.FORWARD_LIMIT);
    }
    String name =
        match.rollForm() instanceof SqlMatch.RollForm.Row row
            ? row.firstName()
            : match.masterRoll().name();
    return Stream.concat(
            Stream.of(new SqlMatch.Key(from, to, MatchPlan.NullKeys.DISTINCT, name, List.of())),
            match.laterRollFields().stream())
        .toList();
  }

  /** The scale of the roll values. Refuses values that cannot be compared. */
  public RollDomain domain() {
    return !rollFields.isEmpty()
        ? RollDomain.ORDER
        : RollDomain.of(
            left.kind(match.leftRoll().sql()),
            match.leftRoll().name(),
            master.kind(match.masterRoll().sql()),
            match.masterRoll().name(),
            Part.TO);
  }

  /** Leaves unread the master rows of keys that the statement's WHERE rules out on the left. */
  private void skipUnwantedKeys(SqlMatch.Key key) throws E {
    boolean needsUnusedRows =
        switch (OutputRows.of(match.options())) {
          case EACH_LEFT_ROW, SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> false;
          case ALSO_UNUSED_ROWS -> true;
        };
    if (needsUnusedRows || !database.masterIsTable()) {
      return;
    }
    for (SqlMatch.KeyTest test : key.tests()) {
      if (database.testsAlike(key, test)) {
        database.filterMaster("(" + key.master() + ") " + test.sql());
      }
    }
  }

  /** Settles the limits, the order of duplicates and the window. */
  public void bindTerms() throws E {
    back = limit(match.backLimit(), Side.BACK);
    forward = limit(match.forwardLimit(), Side.FORWARD);
    order.clear();
    order.addAll(sortItems(match.keepBy()));
    database
        .storedOrderCells()
        .forEach(cell -> order.add(new MatchPlan.SortItem(cell, false, false)));
    List<Optional<WindowPlan.Argument>> arguments = new ArrayList<>();
    for (Optional<SqlMatch.Term> term : match.window().arguments()) {
      Measure measure = match.options().window().measures().get(arguments.size());
      arguments.add(term.isEmpty() ? Optional.empty() : Optional.of(argument(measure, term.get())));
    }
    window =
        new WindowPlan(
            limit(match.window().count(), Side.BACK),
            sortItems(match.window().chooseBy()),
            arguments);
  }

  private List<MatchPlan.SortItem> sortItems(List<SqlMatch.SortItem> items) throws E {
    List<MatchPlan.SortItem> cells = new ArrayList<>();
    for (SqlMatch.SortItem item : items) {
      cells.add(
          new MatchPlan.SortItem(
              database.sortCell(item.sql()), item.descending(), item.nullsFirst()));
    }
    return cells;
  }

  private WindowPlan.Argument argument(Measure measure, SqlMatch.Term term) throws E {
    return switch (measure.aggregate().need()) {
      case NUMBERS -> new WindowPlan.Argument(master.field(term));
      case ORDER ->
          new WindowPlan.Argument(
              new Field(database.sortCell(term.sql()), term.name()),
              database.outputCell(term.sql()));
      case PRESENCE ->
          new WindowPlan.Argument(new Field(database.outputCell(term.sql()), term.name()));
    };
  }

  private Limit limit(SqlMatch.Bound bound, Side side) throws E {
    return bound instanceof SqlMatch.Bound.Computed computed
        ? database.limit(computed.term(), side, domain())
        : ((SqlMatch.Bound.Known) bound).limit();
  }

  /** The plan over the cells so far. Making it checks the types and the constant limits. */
  public MatchPlan plan(Optional<PairTest> pairTest) {
    Field from =
        rollFields.isEmpty()
            ? left.field(match.leftRoll())
            : new Field(rollFields.get(0).left(), match.leftRoll().name());
    OptionalInt condition = match.leftConditionValue().stream().mapToInt(left::cell).findFirst();
    Field to =
        rollFields.isEmpty()
            ? master.field(match.masterRoll())
            : new Field(rollFields.get(0).master(), match.masterRoll().name());
    Optional<Field> end = match.masterEnd().map(master::field);
    return new MatchPlan(
        match.options(),
        keys,
        rollFields,
        new MatchPlan.Left(List.copyOf(left.types()), from, back, forward, condition),
        new MatchPlan.Master(match.master().name(), List.copyOf(master.types()), to, end, order),
        pairTest,
        window,
        match.spelling());
  }

  /** For each side that has one, a condition that ends the walk where it is not true. */
  public Map<Side, String> distanceConditions(Kinds<E> kinds) throws E {
    ValueKind from = left.kind(match.leftRoll().sql());
    ValueKind to = master.kind(match.masterRoll().sql());
    Map<Side, String> conditions = new EnumMap<>(Side.class);
    for (DistanceBound<String> bound : match.distanceBounds()) {
      boolean monotone = bound.isMonotone(from, to, !rollFields.isEmpty());
      if (monotone && !(bound.needsUnzonedOperand(to) && kinds.of(bound.fixed()).isZoned())) {
        String sql = String.join(" ", bound.moving(), bound.operator(), bound.fixed());
        conditions.merge(bound.side(), sql, (first, second) -> first + " AND " + second);
      }
    }
    return conditions;
  }

  /** The error for an expression of one input that is computed from several rows. */
  public static MatchException aggregateInInput(SqlMatch.Input input) {
    return UNSUPPORTED.error(
        "An aggregate or window function cannot stand in a match's expressions on %s. Compute it in"
            + " a subquery, and match that.",
        input.name());
  }

  /** The error for a pair test that is computed from several rows. */
  public static MatchException aggregateInPairTest() {
    return UNSUPPORTED.error(
        "An aggregate or window function cannot stand in ON. Compute it in a subquery.");
  }

  /**
   * The error for a key, or a field of the roll values, whose two types the database cannot
   * compare.
   */
  public static MatchException incomparableKey(String name, String leftType, String masterType) {
    return WRONG_TYPE.error(
        "%s is %s on the left and %s in the master, which cannot be compared. CAST one of"
            + " them.",
        name, leftType, masterType);
  }
}
