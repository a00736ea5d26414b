package org.rollingmatch.core.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.plan.DistanceBound;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.scan.ComputedColumn;

/**
 * A match whose inputs and expressions are a database's own SQL, each known to be of one side.
 * Parameters are written {@code ?1}, {@code ?2} and so on.
 *
 * @param with the common table expressions that the SQL needs, as a prefix; or empty
 * @param leftRoll of a row, the first field under the name of the whole; likewise the master's
 * @param leftCondition the left-only terms of ON
 * @param pairTest the terms of ON that need both rows, over the tables that stand in for the match
 * @param distanceBounds the parts of the pair test that have the form of a limit
 * @param outputs the columns that are wanted
 * @param locate adds the place in the user's text to an error
 */
public record SqlMatch(
    MatchOptions options,
    MatchPlan.Spelling spelling,
    String with,
    Input left,
    Input master,
    List<Key> keys,
    Term leftRoll,
    Term masterRoll,
    RollForm rollForm,
    Optional<Term> masterEnd,
    Bound backLimit,
    Bound forwardLimit,
    Optional<String> leftCondition,
    List<SortItem> keepBy,
    Window window,
    Optional<String> pairTest,
    List<DistanceBound<String>> distanceBounds,
    List<Output> outputs,
    UnaryOperator<MatchException> locate) {
  private static final Pattern COLUMN =
      Pattern.compile("\\(?(?:(?:\"[^\"]*+\"|\\w++)\\.)?(?:\"[^\"]*+\"|\\w++)\\)?");

  /**
   * RIGHT and FULL also give the master rows that fail its filters. Those then stay, with NULL as
   * their roll value, and nothing else is computed from them that could fail.
   */
  public SqlMatch {
    if (options.join().addsUnusedRows() && !master.filters().isEmpty()) {
      String when = "CASE WHEN (" + String.join(") AND (", master.filters()) + ") THEN ";
      UnaryOperator<String> guard =
          sql -> COLUMN.matcher(sql).matches() ? sql : when + sql + " END";
      master = new Input(master.name(), master.from(), List.of());
      masterRoll = new Term(when + masterRoll.sql() + " END", masterRoll.name());
      masterEnd = masterEnd.map(end -> new Term(guard.apply(end.sql()), end.name()));
      keys = guardedKeys(keys, guard);
      rollForm =
          rollForm instanceof RollForm.Row row
              ? new RollForm.Row(row.firstName(), guardedKeys(row.laterFields(), guard))
              : rollForm;
      keepBy = guarded(keepBy, guard);
      window = new Window(window.count(), guarded(window.chooseBy(), guard), window.arguments());
    }
  }

  private static List<Key> guardedKeys(List<Key> keys, UnaryOperator<String> guard) {
    return keys.stream()
        .map(
            key ->
                new Key(
                    key.left(), guard.apply(key.master()), key.nulls(), key.name(), key.tests()))
        .toList();
  }

  private static List<SortItem> guarded(List<SortItem> items, UnaryOperator<String> guard) {
    return items.stream()
        .map(item -> new SortItem(guard.apply(item.sql()), item.descending(), item.nullsFirst()))
        .toList();
  }

  /**
   * One side.
   *
   * @param from what follows FROM
   * @param filters conditions that a row must meet
   */
  public record Input(String name, String from, List<String> filters) {
    /**
     * The filters in a form that changes neither the rows of a view or subquery nor their order. A
     * plain filter may be answered by an index, in that index's order. On H2, IN would also
     * overrule an ORDER BY, and any filter would change what ROWNUM or QUALIFY count.
     */
    public List<String> fixedFilters() {
      return filters.stream().map(filter -> "CASE WHEN (" + filter + ") THEN TRUE END").toList();
    }
  }

  /** What the roll values are written as. */
  public sealed interface RollForm {
    /** Single values, which may be text only in an ASOF JOIN. */
    record Single(boolean mayBeText) implements RollForm {}

    /**
     * Rows.
     *
     * @param firstName what messages call the master's first field
     */
    record Row(String firstName, List<Key> laterFields) implements RollForm {}
  }

  /** An expression, and what messages call it. */
  public record Term(String sql, String name) {}

  /**
   * An equality of ON.
   *
   * @param tests what the statement's WHERE asks of the left key. If both keys have one type, the
   *     rows of a stored master that fail these can be left unread. Any other master might give its
   *     rows in another order, or other rows.
   */
  public record Key(
      String left, String master, MatchPlan.NullKeys nulls, String name, List<KeyTest> tests) {}

  /**
   * A test of a key against constants.
   *
   * @param sql what follows the key, such as {@code IN (7, 8)}
   */
  public record KeyTest(String sql, List<String> constants) {}

  /** An item of KEEP BY or CHOOSE BY. */
  public record SortItem(String sql, boolean descending, boolean nullsFirst) {}

  /**
   * The expressions of TAKE, CHOOSE BY and MEASURES.
   *
   * @param count that of TAKE, which is a constant
   * @param arguments for each measure, as {@link MeasureText#filteredArgument} gives it
   */
  public record Window(Bound count, List<SortItem> chooseBy, List<Optional<Term>> arguments) {}

  /** A limit. */
  public sealed interface Bound {
    /** No limit, or a constant that is already known. */
    record Known(Limit limit) implements Bound {}

    /** An expression of the left row, which may be constant. */
    record Computed(Term term) implements Bound {}
  }

  /** Where an output column comes from. */
  public enum Origin {
    LEFT,
    MASTER,
    /** The left's key; or, in an unused master row, the master's. */
    MERGED,
    COMPUTED
  }

  /**
   * An output column.
   *
   * @param alias the table of the user's statement that it belongs to
   * @param sql its expression over its input; empty if it is computed
   * @param masterSql if it is merged, the master's expression, while {@code sql} is the left's
   * @param fields if it is its table's whole row, the names of the outputs that make that up
   * @param computed what it holds, if the match computes it
   */
  public record Output(
      String alias,
      String name,
      Origin origin,
      String sql,
      Optional<String> masterSql,
      List<String> fields,
      Optional<ComputedColumn> computed) {
    /** A column of an input. */
    public Output(String alias, String name, Origin origin, String sql) {
      this(alias, name, origin, sql, Optional.empty(), List.of(), Optional.empty());
    }

    /** A merged column. */
    public Output(String alias, String name, String left, String master) {
      this(alias, name, Origin.MERGED, left, Optional.of(master), List.of(), Optional.empty());
    }

    /** A column that the match computes. */
    public Output(String alias, String name, ComputedColumn column) {
      this(alias, name, Origin.COMPUTED, "", Optional.empty(), List.of(), Optional.of(column));
    }
  }

  List<Key> laterRollFields() {
    return rollForm instanceof RollForm.Row row ? row.laterFields() : List.of();
  }

  /** Every expression that is read from the left row. */
  public List<String> leftExpressions() {
    List<String> wanted = new ArrayList<>(List.of(leftRoll.sql()));
    keys.forEach(key -> wanted.add(key.left()));
    laterRollFields().forEach(field -> wanted.add(field.left()));
    for (Bound bound : List.of(backLimit, forwardLimit, window.count())) {
      if (bound instanceof Bound.Computed computed) {
        wanted.add(computed.term().sql());
      }
    }
    leftConditionValue().ifPresent(wanted::add);
    outputs.stream()
        .filter(o -> o.origin() == Origin.LEFT || o.origin() == Origin.MERGED)
        .forEach(o -> wanted.add(o.sql()));
    return wanted;
  }

  /** Every expression that is read from the master row. */
  public List<String> masterExpressions() {
    List<String> wanted = new ArrayList<>(List.of(masterRoll.sql()));
    keys.forEach(key -> wanted.add(key.master()));
    laterRollFields().forEach(field -> wanted.add(field.master()));
    masterEnd.ifPresent(end -> wanted.add(end.sql()));
    keepBy.forEach(item -> wanted.add(item.sql()));
    window.chooseBy().forEach(item -> wanted.add(item.sql()));
    window.arguments().forEach(argument -> argument.ifPresent(term -> wanted.add(term.sql())));
    outputs.forEach(output -> output.masterSql().ifPresent(wanted::add));
    outputs.stream().filter(o -> o.origin() == Origin.MASTER).forEach(o -> wanted.add(o.sql()));
    return wanted;
  }

  /** The expression from which a computed column takes its type, if there is one. */
  public Optional<String> argumentOf(ComputedColumn column) {
    return column.measure().isEmpty()
        ? Optional.empty()
        : window.arguments().get(column.measure().getAsInt()).map(Term::sql);
  }

  /** A value that is NULL exactly where the left condition is not true. */
  Optional<String> leftConditionValue() {
    return leftCondition.map(condition -> "CASE WHEN " + condition + " THEN TRUE END");
  }
}
