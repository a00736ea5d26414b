package org.rollingmatch.testkit;

import java.sql.SQLException;

/** Runs a test with no memory for matches, so that every one that has a row spills. */
public final class TinyBudget {
  private static final String PROPERTY = "rollingmatch.memory";

  /** A test. */
  public interface Body {
    void run() throws SQLException;
  }

  private TinyBudget() {}

  public static void run(Body body) throws SQLException {
    System.setProperty(PROPERTY, "0");
    try {
      body.run();
    } finally {
      System.clearProperty(PROPERTY);
    }
  }
}
