package org.rollingmatch.calcite.runtime;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.core.operator.MatchProfile;

/** EXPLAIN ANALYZE, which Calcite lacks: its plan, and then a line for each match that ran. */
public final class ExplainAnalyze {
  private static final Pattern START = Pattern.compile("(?i)\\s*EXPLAIN\\s+ANALYZE\\b");

  private ExplainAnalyze() {}

  /**
   * Runs such a statement's query, and returns one that gives the report. Any other text is
   * returned as it is.
   */
  public static String run(Statement statement, String sql) throws SQLException {
    Matcher start = START.matcher(sql);
    if (!start.lookingAt()) {
      return sql;
    }
    // Blanks keep the places in errors right.
    String query = start.group().replaceAll("\\S", " ") + sql.substring(start.end());
    StringJoiner report = new StringJoiner("\n");
    try (MatchProfile profile = new MatchProfile()) {
      try (ResultSet rows = statement.executeQuery(query)) {
        for (boolean more = true; more; ) {
          more = rows.next();
        }
      }
      try (ResultSet plan = statement.executeQuery("EXPLAIN PLAN FOR " + query)) {
        plan.next();
        report.add(plan.getString(1).strip());
      }
      profile.all().forEach(work -> report.add(work.master() + ": " + work.describe()));
    }
    // Each character is written as its code, so that none can end the string.
    return report
        .toString()
        .chars()
        .mapToObj("\\%04X"::formatted)
        .collect(joining("", "SELECT U&'", "' AS PLAN"));
  }
}
