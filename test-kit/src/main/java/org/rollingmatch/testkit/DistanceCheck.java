package org.rollingmatch.testkit;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares matches of {@code a} and {@code b} with and without the shortcut for distance bounds.
 */
public final class DistanceCheck {
  private static final String WITHOUT = "rollingmatch.without";
  private static final List<String> ROLLS =
      List.of(
          "BACK",
          "FORWARD WITH AUDIT",
          "NEAREST WITH AUDIT",
          "STRICTLY BACK ENDS FIRST WITH AUDIT");

  private DistanceCheck() {}

  /** Fails unless a term gives the same rows, audit columns and warnings in each direction. */
  public static void sameWithout(Connection connection, String term) throws SQLException {
    for (String roll : ROLLS) {
      String sql =
          "SELECT * FROM a ROLLING MATCH b ON %s ROLL t %s ORDER BY a.n".formatted(term, roll);
      List<String> fast = outcome(connection, sql);
      List<String> plain;
      System.setProperty(WITHOUT, "distance_bounds");
      try {
        // Other text, so that no plan is reused.
        plain = outcome(connection, sql + ", a.t");
      } finally {
        System.clearProperty(WITHOUT);
      }
      if (!fast.equals(plain)) {
        throw new AssertionError(sql + "\ngave " + fast + "\nbut without the shortcut " + plain);
      }
    }
  }

  private static List<String> outcome(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      List<String> lines = new ArrayList<>(Results.rows(statement.executeQuery()));
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        lines.add(String.valueOf(next.getMessage()));
      }
      return lines;
    }
  }
}
