package org.rollingmatch.testkit;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import org.junit.jupiter.api.function.Executable;

/** Runs a test with no memory for matches, so that every one that has a row spills. */
public final class TinyBudget {
  private static final String PROPERTY = "rollingmatch.memory";

  private TinyBudget() {}

  public static void run(Executable test) {
    System.setProperty(PROPERTY, "0");
    try {
      assertDoesNotThrow(test);
    } finally {
      System.clearProperty(PROPERTY);
    }
  }
}
