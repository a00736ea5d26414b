package org.rollingmatch.jdbc.server.postgresql;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.jdbc.bind.EarlyFilters;
import org.rollingmatch.jdbc.server.InputRows;
import org.rollingmatch.jdbc.server.Probes;
import org.rollingmatch.jdbc.server.Select;
import org.rollingmatch.jdbc.server.SqlRunner;
import org.rollingmatch.jdbc.server.postgresql.LateralProbes.Pair;

/** Finds the probes that suit a match, and asks the server whether it would answer them quickly. */
final class ProbePlanner {
  /** What it costs to send a row here and read it, in the units of the server's planner. */
  private static final double SENDING_COST = 0.2;

  private record Planned(LateralProbes probes, double leftRows, double masterRows, long most)
      implements Probes {
    @Override
    public String sql(Branch left, Branch master) {
      return probes.sql(left, master, most);
    }
  }

  private final SqlRunner runner;
  private final SqlMatch match;
  private final InputRows left;
  private final InputRows master;
  private final List<Pair> keys;

  ProbePlanner(SqlRunner runner, SqlMatch match, InputRows left, InputRows master) {
    this.runner = runner;
    this.match = match;
    this.left = left;
    this.master = master;
    this.keys =
        match.keys().stream()
            .map(
                key ->
                    pair(
                        key.left(),
                        key.master(),
                        key.nulls().nullsMatch() || key.nulls() == MatchPlan.NullKeys.UNDECIDED))
            .toList();
  }

  private Pair pair(String leftSql, String masterSql, boolean needsNulls) {
    return new Pair(
        left.expression(leftSql), master.expression(masterSql), Select.newName(), needsNulls);
  }

  Optional<Probes> plan() throws SQLException {
    if (!Shortcut.INDEX_PROBES.isOn() || !keys.stream().allMatch(ProbePlanner::comparesAlike)) {
      return Optional.empty();
    }
    Optional<Probes> neighbours = forNeighbours();
    return neighbours.isPresent() ? neighbours : forKeys();
  }

  private static boolean comparesAlike(Pair pair) {
    return ((PostgreSqlType) pair.left().type()).sortsLike((PostgreSqlType) pair.master().type());
  }

  /**
   * They need an index that answers each at once, and orders the roll values as the operator does.
   */
  private Optional<Probes> forNeighbours() throws SQLException {
    List<String> comparisons = AccessPath.probes(match.options(), match.pairTest().isPresent());
    Pair roll = pair(match.leftRoll().sql(), match.masterRoll().sql(), false);
    if (comparisons.isEmpty()
        || !(match.rollForm() instanceof SqlMatch.RollForm.Single)
        || !comparesAlike(roll)
        || roll.master().type().ordered(roll.master().sql()).isEmpty()) {
      return Optional.empty();
    }
    LateralProbes probes =
        probes(Stream.concat(keys.stream(), Stream.of(roll)).toList(), comparisons);
    PlanLines plan = explain(probes, probes.wanted());
    long scans = plan.afterFirst().count(line -> line.contains(" Scan "));
    // An index's conditions are listed in the order of its columns.
    long searches =
        plan.count(
            line ->
                line.strip().startsWith("Index Cond: ")
                    && keys.stream().allMatch(key -> line.contains(key.name()))
                    && line.replace(")", "").endsWith(roll.name()));
    if (scans == 0
        || scans != searches
        || plan.count(line -> line.contains("Filter: ") || line.contains("Sort  (")) > 0
        || hasVolatileValues(probes)
        || hasVolatileTerms()) {
      return Optional.empty();
    }
    double masterRows = scan().rows();
    // A probe goes to each partition.
    return Optional.of(
        new Planned(
            probes,
            plan.rows(),
            masterRows,
            AccessPath.mostProbes(masterRows * comparisons.size() / (double) scans)));
  }

  /** They are worth it for as many keys as cost less than half of a scan. */
  private Optional<Probes> forKeys() throws SQLException {
    if (keys.isEmpty()
        || !EarlyFilters.suit(match.options())
        || !keys.stream().allMatch(key -> master.isColumn(key.master().sql()))) {
      return Optional.empty();
    }
    LateralProbes probes = probes(keys, List.of());
    String rows = master.select().body(List.of(), probes.conditions(probes.leftName, "="));
    PlanLines plan =
        explain(
            probes,
            "SELECT FROM %s, LATERAL (%s OFFSET 0) AS %s"
                .formatted(probes.leftName, rows, Select.newName()));
    PlanLines scan = scan();
    long most = (long) (cost(scan) / cost(plan.afterFirst()) / 2);
    return most == 0 || hasVolatileValues(probes)
        ? Optional.empty()
        : Optional.of(new Planned(probes, plan.rows(), scan.rows(), most));
  }

  private static double cost(PlanLines plan) {
    return plan.cost() + SENDING_COST * plan.rows();
  }

  private LateralProbes probes(List<Pair> pairs, List<String> comparisons) {
    return new LateralProbes(pairs, comparisons, master.select(), match.master().filters());
  }

  /** The plan of a query over the left rows, from where it scans those. */
  private PlanLines explain(LateralProbes probes, String query) throws SQLException {
    return PlanLines.of(runner, left.select().with() + probes.over(leftQuery(probes), query))
        .fromScanOf(probes.leftName);
  }

  private String leftQuery(LateralProbes probes) {
    return left.select().body(probes.leftValues(), left.filters());
  }

  private PlanLines scan() throws SQLException {
    return PlanLines.of(runner, master.select().query(List.of(), master.filters()));
  }

  /** The probes and the operator each compute a left row's values, and must get the same. */
  private boolean hasVolatileValues(LateralProbes probes) throws SQLException {
    return !probes.pairs.stream().allMatch(pair -> left.isColumn(pair.left().sql()))
        && runner.server().isVolatile(runner, left.select().with() + leftQuery(probes));
  }

  /** The search for neighbours and the reading of their rows each compute the master's terms. */
  private boolean hasVolatileTerms() throws SQLException {
    List<String> terms = match.master().filters();
    return !terms.isEmpty()
        && runner.server().isVolatile(runner, master.select().query(List.of(), terms));
  }
}
