package org.rollingmatch.jdbc.server.postgresql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.jdbc.server.Expression;
import org.rollingmatch.jdbc.server.Probes;
import org.rollingmatch.jdbc.server.Select;

/**
 * The SQL of probes on PostgreSQL. The left is computed once. From its rows come the
 * <em>wanted</em> values: those of their neighbours, or just their keys. The master is then read at
 * each of those.
 *
 * <p>The statement itself counts the probes. It scans the master after all if they would be too
 * many, or if a left row has a NULL key that could match, which {@code =} would not find.
 */
final class LateralProbes {
  /**
   * A key, or the roll value.
   *
   * @param name that of its column, among the left rows and among the wanted values
   */
  record Pair(Expression left, Expression master, String name, boolean needsNulls) {}

  final String leftName = Select.newName();

  /** The keys; and then the roll value, if there are comparisons. */
  final List<Pair> pairs;

  /** See {@link AccessPath#probes}. With none, all rows of the left's keys are read. */
  final List<String> comparisons;

  private final Select master;
  private final List<String> masterTerms;

  LateralProbes(
      List<Pair> pairs, List<String> comparisons, Select master, List<String> masterTerms) {
    this.pairs = pairs;
    this.comparisons = comparisons;
    this.master = master;
    this.masterTerms = masterTerms;
  }

  List<String> leftValues() {
    return pairs.stream().map(pair -> pair.left.sql() + " AS " + pair.name).toList();
  }

  /** A query over the left rows, given the query that makes those. */
  String over(String leftQuery, String query) {
    return "SELECT * FROM (WITH %s AS MATERIALIZED (%s) %s) AS %s"
        .formatted(leftName, leftQuery, query, Select.newName());
  }

  /** A query for the wanted values, each once. */
  String wanted() {
    if (comparisons.isEmpty()) {
      return "SELECT DISTINCT "
          + pairs.stream().map(Pair::name).collect(joining(", "))
          + " FROM "
          + leftName;
    }
    List<String> values =
        pairs.stream().map(pair -> pair.master.sql() + " AS " + pair.name).toList();
    String probes =
        comparisons.stream()
            .map(
                comparison ->
                    "(%s ORDER BY %s%s LIMIT 1)"
                        .formatted(
                            master.body(values, conditions(leftName, comparison)),
                            pairs.size(),
                            comparison.startsWith("<") ? " DESC" : ""))
            .collect(joining(" UNION ALL "));
    return "SELECT DISTINCT %s.* FROM %s, LATERAL (%s) AS %1$s"
        .formatted(Select.newName(), leftName, probes);
  }

  /** The master's terms of ON, and the comparisons of its values with those in a row of a table. */
  List<String> conditions(String table, String lastComparison) {
    List<String> conditions = new ArrayList<>(masterTerms);
    for (int p = 0; p < pairs.size(); p++) {
      Pair pair = pairs.get(p);
      conditions.add(
          "(%s) %s %s.%s"
              .formatted(
                  pair.master.sql(),
                  p == pairs.size() - 1 ? lastComparison : "=",
                  table,
                  pair.name));
    }
    return conditions;
  }

  /**
   * See {@link Probes#sql}. OFFSET 0 keeps the planner from making the last lookup a join, which
   * may scan the master.
   *
   * @param most how many left rows, or without comparisons how many keys, are worth probing for
   */
  String sql(Probes.Branch left, Probes.Branch all, long most) {
    String probing =
        "(SELECT count(*) <= %s%s FROM %s)"
            .formatted(
                most,
                pairs.stream()
                    .filter(Pair::needsNulls)
                    .map(pair -> " AND count(" + pair.name + ") = count(*)")
                    .collect(joining()),
                comparisons.isEmpty() ? "(" + wanted() + ") AS " + Select.newName() : leftName);
    String found = Select.newName();
    String near =
        "(%s) AS %s, LATERAL (%s OFFSET 0) AS %s"
            .formatted(
                wanted(), found, all.rows(List.of(), conditions(found, "=")), Select.newName());
    String scanned = "(" + all.rows(List.of(), all.filters()) + ") AS " + Select.newName();
    return over(
        left.rows(leftValues(), left.filters()),
        String.join(
            " UNION ALL ",
            new Select("", leftName).body(left.items(), List.of()),
            new Select("", near).body(all.items(), List.of(probing)),
            new Select("", scanned).body(all.items(), List.of("NOT " + probing))));
  }
}
