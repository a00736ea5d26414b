package org.rollingmatch.jdbc;

import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.JdbcCheck;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.SltScript;
import org.rollingmatch.testkit.TinyBudget;

class ClauseCasesTest {
  private static final List<String> SCRIPTS =
      List.of(
          "cases/seed/clause.slt",
          "cases/clause",
          "cases/asof",
          "cases/around",
          "cases/window",
          "cases/spellings",
          "sql");

  @TestFactory
  List<DynamicTest> inMemory() throws IOException {
    return scripts("");
  }

  @TestFactory
  List<DynamicTest> fetchedLazily() throws IOException {
    return scripts(";LAZY_QUERY_EXECUTION=TRUE");
  }

  @TestFactory
  List<DynamicTest> spilled() throws IOException {
    return scripts("").stream()
        .map(
            test ->
                DynamicTest.dynamicTest(
                    test.getDisplayName(), () -> TinyBudget.run(test.getExecutable())))
        .toList();
  }

  private static List<DynamicTest> scripts(String settings) throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String cases : SCRIPTS) {
      tests.addAll(
          SltScript.onClasspath(cases, () -> DriverManager.getConnection(Db.newUrl() + settings)));
    }
    return tests;
  }

  @Test
  void agreesWithTheNestedLoop() throws SQLException {
    check(0, 1_500);
  }

  @Test
  void agreesWithTheNestedLoopWhenSpilled() {
    TinyBudget.run(() -> check(1_500, 2_000));
  }

  private static void check(int from, int to) throws SQLException {
    try (Db db = Db.open(Db.newUrl())) {
      for (int seed = from; seed < to; seed++) {
        JdbcCheck.clause(db.connection(), Dialect.H2, Scenario.random(seed, Feature.h2Clause()));
      }
    }
  }
}
