package org.rollingmatch.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.JdbcCheck;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.SltScript;
import org.rollingmatch.testkit.TinyBudget;

class FunctionCasesTest {
  @TestFactory
  List<DynamicTest> scripts() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String cases :
        List.of("cases/seed/function.slt", "cases/function", "cases/window-function", "sql")) {
      tests.addAll(SltScript.onClasspath(cases, () -> DriverManager.getConnection(Db.newUrl())));
    }
    return tests;
  }

  @Test
  void agreesWithTheNestedLoop() throws SQLException {
    check(0, 1_000);
  }

  @Test
  void agreesWithTheNestedLoopWhenSpilled() throws Exception {
    TinyBudget.run(() -> check(1_000, 1_300));
  }

  private static void check(int from, int to) throws SQLException {
    try (Db db = Db.open(Db.newUrl())) {
      for (int seed = from; seed < to; seed++) {
        JdbcCheck.function(db.connection(), Scenario.random(seed, Feature.h2Function()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE",
        "MODE=MySQL;DATABASE_TO_LOWER=TRUE;CASE_INSENSITIVE_IDENTIFIERS=TRUE",
        "MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE",
        "MODE=Oracle",
        "MODE=DB2",
        "MODE=STRICT",
        "LAZY_QUERY_EXECUTION=TRUE"
      })
  void worksWithOtherSettings(String settings) throws SQLException {
    try (Db db = Db.withTables(Db.newUrl() + ";" + settings)) {
      assertThat(
              db.rows(
                  "SELECT val, t_master, match_status FROM ROLLING_MATCH('a', 'b', 'ID', 't',"
                      + " 'var=val t', 'audit=Y', 'roll_back_limit=1')"))
          .containsExactly("p 4 MATCHED", "null null OUT_OF_LIMIT", "r 5 MATCHED");
      assertThat(db.rows("SELECT @ROLLING_MATCH_WARNING FROM a").get(0)).startsWith("1 left row");
      assertThat(db.rows("SELECT val FROM ROLLING_MATCH('a', 'b', '', 't')"))
          .containsExactly("r", "r", "r");
    }
  }

  @Test
  void worksOnATcpServer() throws SQLException {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    org.h2.tools.Server server =
        org.h2.tools.Server.createTcpServer("-tcpPort", "0", "-ifNotExists").start();
    try (Db db = Db.withTables("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:served")) {
      assertThat(db.rows("SELECT val FROM ROLLING_MATCH('a', 'b', 'id', 't', ?)", "keep=LAST"))
          .containsExactly("q", "q", "r");
      assertThatThrownBy(() -> db.rows("SELECT * FROM ROLLING_MATCH('a', 'b', 'id', 't', 'x=1')"))
          .hasMessageContaining("Unknown option")
          .hasFieldOrPropertyWithValue("SQLState", "42000");
    } finally {
      server.stop();
    }
  }

  /** The file was written by the first release, and every later one must open it as it is. */
  @Test
  void opensADatabaseOfTheFirstRelease(@TempDir Path folder) throws Exception {
    try (Db db = openStored("0.1", folder)) {
      assertThat(db.rows("SELECT * FROM dose_at_event"))
          .containsExactly("1 2013-07-20 54 MATCHED -5 0", "2 2013-07-01 null NO_MASTER null null");
      assertThat(db.rows("SELECT * FROM study.dates"))
          .containsExactly("2013-07-31 2013-12-31 2013-07-15 08:30:00 D 6");
      db.run("INSERT INTO study.doses VALUES (2, DATE '2013-06-30', 81)");
      assertThat(db.rows("SELECT dose FROM study.unqualified")).containsExactly("54", "81");
      // Its aliases take the later arguments as they are, and the script adds the later functions.
      assertThat(
              db.rows(
                  "SELECT DTC_DATE('2013', 'LAST', 'M', DATE '2013-07-15'),"
                      + " DTC_TIMESTAMP('2013-07-15', 'LAST')"))
          .containsExactly("2013-07-15 2013-07-15 23:59:59");
      db.run("RUNSCRIPT FROM 'classpath:rolling-match.sql'");
      assertThat(db.rows("SELECT * FROM TIME_GRID(1, 2, 1)")).containsExactly("1", "2");
      assertThat(db.rows("SELECT * FROM dose_at_event")).hasSize(2);
    }
  }

  @Test
  void opensADatabaseOfTheSecondRelease(@TempDir Path folder) throws Exception {
    try (Db db = openStored("0.2", folder)) {
      assertThat(db.rows("SELECT * FROM measured")).containsExactly("2 2 30", "5 0 null", "8 1 20");
      assertThat(db.rows("SELECT * FROM filled")).containsExactly("2013-07-15 2013-07-15 23:59:59");
    }
  }

  private Db openStored(String release, Path folder) throws Exception {
    try (InputStream stored =
        getClass().getResourceAsStream("/stored/release-" + release + ".mv.db")) {
      Files.copy(stored, folder.resolve("old.mv.db"));
    }
    return new Db(DriverManager.getConnection("jdbc:h2:" + folder.resolve("old")));
  }
}
