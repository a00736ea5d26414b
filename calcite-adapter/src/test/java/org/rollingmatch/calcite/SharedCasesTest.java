package org.rollingmatch.calcite;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.rollingmatch.testkit.SltScript;

/** The cases of every front end, with their tables in H2 and their queries run by Calcite. */
class SharedCasesTest {
  /** These store a match, or use SQL or values that H2 has and Calcite has not. */
  private static final Set<String> NEED_H2 =
      Set.of(
          "asof-in-aliased-join.slt",
          "merge-source.slt",
          "unset-variable.slt",
          "spec-columns.slt",
          "spec-native-sql.slt",
          "type-nanosecond-limit.slt",
          "type-time-zone-instant.slt");

  @TestFactory
  List<DynamicTest> calcite() throws Exception {
    return SltScript.onClasspath(
        "cases/calcite", () -> CalciteConnections.open("jdbc:calcite:", new Properties()));
  }

  @TestFactory
  List<DynamicTest> asof() throws Exception {
    return SltScript.onClasspath("cases/asof", SharedCasesTest::overH2);
  }

  @TestFactory
  List<DynamicTest> around() throws Exception {
    return SltScript.onClasspath("cases/around", SharedCasesTest::overH2).stream()
        .filter(test -> !NEED_H2.contains(test.getDisplayName()))
        .toList();
  }

  @TestFactory
  List<DynamicTest> clause() throws Exception {
    return SltScript.onClasspath("cases/clause", SharedCasesTest::overH2).stream()
        .filter(test -> !NEED_H2.contains(test.getDisplayName()))
        .toList();
  }

  /**
   * Its JDBC schema has no type for H2's intervals, and a bare MATCH_CONDITION is its own spelling,
   * which needs no warning.
   */
  @TestFactory
  List<DynamicTest> spellings() throws Exception {
    return SltScript.onClasspath("cases/spellings", SharedCasesTest::overH2).stream()
        .filter(test -> !test.getDisplayName().matches("interval-.*|bare-match-condition.slt"))
        .toList();
  }

  @TestFactory
  List<DynamicTest> window() throws Exception {
    return SltScript.onClasspath("cases/window", SharedCasesTest::overH2);
  }

  /** A connection that sends CREATE and INSERT to H2, and everything else to Calcite. */
  private static Connection overH2() throws SQLException {
    Database database = new Database();
    return proxy(
        Connection.class,
        (connection, method, arguments) -> {
          if (method.getName().equals("close")) {
            database.close();
            return null;
          }
          Statement[] last = new Statement[1];
          return proxy(
              Statement.class,
              (statement, call, sql) -> {
                if (call.getName().startsWith("execute")) {
                  boolean defines = ((String) sql[0]).matches("(?s)(CREATE|INSERT|SET|DROP).*");
                  sql[0] = inCalcitesWords((String) sql[0]);
                  last[0] = (defines ? database.h2 : database.calcite).createStatement();
                }
                try {
                  return call.invoke(last[0], sql);
                } catch (InvocationTargetException e) {
                  throw e.getCause();
                }
              });
        });
  }

  /**
   * Calcite's CAST cuts digits off where the cases expect it to round, its CASE pads text, and its
   * NaN equals nothing.
   */
  private static String inCalcitesWords(String sql) {
    return sql.replaceAll(
            "CAST\\((m\\.\\w+|v\\.sd) AS DECIMAL\\(20,([146])\\)\\)",
            "CAST(ROUND($1, $2) AS DECIMAL(19,$2))")
        .replaceAll(
            "(?s)CASE WHEN m.s = CAST\\('NaN' AS DOUBLE PRECISION\\)(.*END)",
            "TRIM(CASE WHEN CAST(m.s AS VARCHAR) = 'NaN'$1)");
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            SharedCasesTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
