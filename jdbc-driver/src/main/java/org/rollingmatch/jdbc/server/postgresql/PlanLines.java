package org.rollingmatch.jdbc.server.postgresql;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.jdbc.server.SqlRunner;

/** What PostgreSQL's EXPLAIN says of a query, or of a part of one. */
record PlanLines(List<String> lines) {
  private static final Pattern ESTIMATES =
      Pattern.compile("\\.\\.([\\d.]+) rows=(\\d+) width=\\d+\\)$");

  static PlanLines of(SqlRunner runner, String query) throws SQLException {
    return new PlanLines(runner.query("EXPLAIN " + query, PostgreSql::firstColumn));
  }

  /** The lines from the scan of a CTE on. The CTE's own plan comes before. */
  PlanLines fromScanOf(String cte) {
    return new PlanLines(
        lines.stream().dropWhile(line -> !line.contains("CTE Scan on " + cte)).toList());
  }

  PlanLines afterFirst() {
    return new PlanLines(lines.stream().skip(1).toList());
  }

  /** The first step's cost, in the planner's units; NaN if there is none. */
  double cost() {
    return estimate(1);
  }

  /** Likewise its rows. */
  double rows() {
    return estimate(2);
  }

  private double estimate(int group) {
    return lines.stream()
        .map(ESTIMATES::matcher)
        .filter(Matcher::find)
        .mapToDouble(found -> Double.parseDouble(found.group(group)))
        .findFirst()
        .orElse(Double.NaN);
  }

  long count(Predicate<String> test) {
    return lines.stream().filter(test).count();
  }
}
