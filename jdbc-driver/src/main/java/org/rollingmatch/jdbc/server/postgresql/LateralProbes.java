package org.rollingmatch.jdbc.server.postgresql;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.jdbc.server.Expression;
import org.rollingmatch.jdbc.server.InputRows;
import org.rollingmatch.jdbc.server.Probes;
import org.rollingmatch.jdbc.server.Select;
import org.rollingmatch.jdbc.server.SqlRunner;

/**
 * Index probes on PostgreSQL. The left is computed once. Each of its rows asks for the closest roll
 * value on each side that matters, and then all master rows at the values found are read.
 *
 * <p>The statement itself counts the left rows. It scans the master after all if they are far more
 * than was estimated, or if one has a NULL key that could match, which {@code =} would not find.
 */
final class LateralProbes implements Probes {
  /**
   * A key, or the roll value.
   *
   * @param name that of its column, among the left rows and among the values found
   */
  private record Pair(Expression left, Expression master, String name, boolean needsNulls) {}

  private final String leftName = Select.newName();
  private final SqlMatch match;
  private final Select master;
  private final List<String> comparisons;

  /** The keys, and then the roll value. */
  private final List<Pair> pairs = new ArrayList<>();

  private double leftRows;
  private double masterRows;
  private long mostLeftRows;

  private LateralProbes(SqlMatch match, InputRows left, InputRows master) {
    this.match = match;
    this.master = master.select();
    this.comparisons = AccessPath.probes(match.options(), match.pairTest().isPresent());
    for (SqlMatch.Key key : match.keys()) {
      pairs.add(
          new Pair(
              left.expression(key.left()),
              master.expression(key.master()),
              Select.newName(),
              key.nulls().nullsMatch() || key.nulls() == MatchPlan.NullKeys.UNDECIDED));
    }
    pairs.add(
        new Pair(
            left.expression(match.leftRoll().sql()),
            master.expression(match.masterRoll().sql()),
            Select.newName(),
            false));
  }

  static Optional<Probes> of(SqlRunner runner, SqlMatch match, InputRows left, InputRows master)
      throws SQLException {
    LateralProbes probes = new LateralProbes(match, left, master);
    return probes.suitTheMatch() && probes.plan(runner, left, master)
        ? Optional.of(probes)
        : Optional.empty();
  }

  /** Whether an index would order the values as the operator does. */
  private boolean suitTheMatch() {
    Expression roll = roll().master;
    return !comparisons.isEmpty()
        && match.rollForm() instanceof SqlMatch.RollForm.Single
        && roll.type().ordered(roll.sql()).isPresent()
        && pairs.stream()
            .allMatch(
                pair ->
                    ((PostgreSqlType) pair.left.type())
                        .sortsLike((PostgreSqlType) pair.master.type()));
  }

  private Pair roll() {
    return pairs.get(pairs.size() - 1);
  }

  /**
   * Asks the server how it would run the probes, and returns whether an index answers each at once.
   */
  private boolean plan(SqlRunner runner, InputRows left, InputRows all) throws SQLException {
    String leftQuery = left.select().body(leftValues(), left.filters());
    List<String> plan =
        PostgreSql.plan(
            runner,
            left.select().with()
                + "SELECT FROM ("
                + with(leftQuery)
                + neighbours()
                + ") AS "
                + Select.newName());
    List<String> lines =
        plan.stream().dropWhile(line -> !line.contains("CTE Scan on " + leftName)).toList();
    long scans = lines.stream().skip(1).filter(line -> line.contains(" Scan ")).count();
    if (scans == 0
        || scans != lines.stream().filter(this::findsNeighbour).count()
        || lines.stream().anyMatch(line -> line.contains("Filter: ") || line.contains("Sort  ("))) {
      return false;
    }
    // The probes and the operator each get a left value of their own.
    if (!pairs.stream().allMatch(pair -> left.isColumn(pair.left.sql()))
        && runner.server().isVolatile(runner, left.select().with() + leftQuery)) {
      return false;
    }
    leftRows = PostgreSql.plannedRows(lines.get(0));
    masterRows = runner.server().estimatedRows(runner, all);
    // A probe goes to each partition.
    mostLeftRows = AccessPath.mostProbes(masterRows * comparisons.size() / scans);
    return true;
  }

  /**
   * Whether a line of a plan searches an index by all keys and then by the roll value. It lists
   * them in the index's order.
   */
  private boolean findsNeighbour(String line) {
    return line.strip().startsWith("Index Cond: ")
        && pairs.stream().allMatch(pair -> line.contains(pair.name))
        && line.replace(")", "").endsWith(roll().name);
  }

  private List<String> leftValues() {
    return pairs.stream().map(pair -> pair.left.sql() + " AS " + pair.name).toList();
  }

  private String with(String leftQuery) {
    return "WITH " + leftName + " AS MATERIALIZED (" + leftQuery + ") ";
  }

  /** A query for the keys and roll values of all neighbours, each once. */
  private String neighbours() {
    List<String> values =
        pairs.stream().map(pair -> pair.master.sql() + " AS " + pair.name).toList();
    String probes =
        comparisons.stream()
            .map(
                comparison ->
                    "(%s ORDER BY %d%s LIMIT 1)"
                        .formatted(
                            master.body(values, conditions(leftName, comparison)),
                            pairs.size(),
                            comparison.startsWith("<") ? " DESC" : ""))
            .collect(joining(" UNION ALL "));
    return "SELECT DISTINCT %s.* FROM %s, LATERAL (%s) AS %1$s"
        .formatted(Select.newName(), leftName, probes);
  }

  /** The master's terms of ON, and the comparisons of its values with those in a row of a table. */
  private List<String> conditions(String table, String rollComparison) {
    List<String> conditions = new ArrayList<>(match.master().filters());
    for (Pair pair : pairs) {
      conditions.add(
          "(%s) %s %s.%s"
              .formatted(
                  pair.master.sql(), pair.equals(roll()) ? rollComparison : "=", table, pair.name));
    }
    return conditions;
  }

  @Override
  public double leftRows() {
    return leftRows;
  }

  @Override
  public double masterRows() {
    return masterRows;
  }

  /** OFFSET 0 keeps the planner from making the last lookup a join, which may scan the master. */
  @Override
  public String sql(Branch left, Branch all) {
    String probing =
        "(SELECT count(*) <= %d%s FROM %s)"
            .formatted(
                mostLeftRows,
                pairs.stream()
                    .filter(Pair::needsNulls)
                    .map(pair -> " AND count(" + pair.name + ") = count(*)")
                    .collect(joining()),
                leftName);
    String found = Select.newName();
    String near =
        "(%s) AS %s, LATERAL (%s OFFSET 0) AS %s"
            .formatted(
                neighbours(), found, all.rows(List.of(), conditions(found, "=")), Select.newName());
    String scanned = "(" + all.rows(List.of(), all.filters()) + ") AS " + Select.newName();
    String union =
        String.join(
            " UNION ALL ",
            new Select("", leftName).body(left.items(), List.of()),
            new Select("", near).body(all.items(), List.of(probing)),
            new Select("", scanned).body(all.items(), List.of("NOT " + probing)));
    return "SELECT * FROM ("
        + with(left.rows(leftValues(), left.filters()))
        + union
        + ") AS "
        + Select.newName();
  }
}
