package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.h2.tools.Server;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.SltScript;

class H2ServerTest extends ServerContract {

  /** What the server calls while it reads the inputs. */
  public static final class OtherSession {
    private OtherSession() {}

    public static int change(String url) throws SQLException {
      try (Db other = Db.open(url)) {
        other.run("UPDATE b SET val = 'Z'");
      }
      return 99;
    }
  }

  @Override
  String newUrl() {
    return Servers.newH2Url();
  }

  @Override
  Dialect dialect() {
    return Dialect.H2;
  }

  @Override
  Set<Feature> features() {
    return Feature.h2Clause();
  }

  @TestFactory
  List<DynamicTest> cases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String cases :
        List.of(
            "cases/seed/clause.slt",
            "cases/clause",
            "cases/asof",
            "cases/around",
            "cases/window",
            "cases/spellings",
            "sql")) {
      tests.addAll(SltScript.onClasspath(cases, () -> DriverManager.getConnection(newUrl())));
    }
    // It expects our words for a key that cannot be converted, and here the server converts it.
    tests.removeIf(test -> test.getDisplayName().equals("errors.slt"));
    return tests;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "OFF | CHAR(3) | 'a';'b ' | VARCHAR | 'a ';'b';'B'",
        "OFF | VARCHAR_IGNORECASE | 'a';'b' | VARCHAR | 'A';'b ';'c'",
        "OFF | REAL | 0.1;1 | NUMERIC(30, 20) | 0.1;1.00;0.10000000149011612",
        "OFF | VARCHAR | '1';'1.0';'2' | INT | 1;3",
        "OFF | ENUM('z', 'a') | 'a';'z' | ENUM('z', 'a') | 'a';'z'",
        "OFF | DATE | '2024-03-10' | TIMESTAMP | '2024-03-10 00:00:01';'2024-03-10 00:00:00'",
        "OFF | INT ARRAY | ARRAY[1];ARRAY[1, NULL] | INT ARRAY | ARRAY[1, NULL];ARRAY[1]",
        "ENGLISH STRENGTH PRIMARY | VARCHAR | 'e';'B' | VARCHAR | 'C';'É';'b'",
        "ENGLISH STRENGTH PRIMARY | CHAR(3) | 'e';'B' | VARCHAR | 'C';'É ';'b'"
      })
  void comparesAsTheServerDoes(
      String collation, String leftType, String leftValues, String masterType, String masterValues)
      throws SQLException {
    db.run("DROP ALL OBJECTS");
    db.run("SET COLLATION " + collation);
    checkKeys(leftType, leftValues, masterType, masterValues);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CHAR(4) | 'a'",
        "NUMERIC(38, 10) | 1.5;12345678901234567890.0000000001",
        "DECFLOAT | 'NaN';1E+400",
        "TIMESTAMP(9) | '2024-03-10 02:30:00.000000001';'1500-02-28'",
        "TIMESTAMP(9) WITH TIME ZONE | '2024-11-03 01:30:00-04';'2024-11-03 01:30:00+05:45'",
        "ENUM('z', 'a') | 'a'",
        "CLOB | REPEAT('long', 50000)",
        "BLOB | X'6162'",
        "JSON | JSON '[1, null]'",
        "UUID | '123e4567-e89b-12d3-a456-426614174000'",
        "INTERVAL DAY TO SECOND | INTERVAL '1 02:03:04.5' DAY TO SECOND",
        "VARCHAR(3) ARRAY | ARRAY['a', NULL];ARRAY[]",
        "ROW(x INT, y VARCHAR) | ROW(1, NULL)"
      })
  void keepsValuesAndTypes(String type, String values) throws SQLException {
    checkValues(type, values);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LAZY_QUERY_EXECUTION=TRUE",
        "DATABASE_TO_LOWER=TRUE;MODE=PostgreSQL",
        "MODE=MySQL"
      })
  void worksWithASetting(String setting) throws SQLException {
    try (Db other = Db.withTables(newUrl() + ";" + setting)) {
      assertThat(other.rows(VALUES)).isEqualTo(ANSWER);
      String many = "(SELECT \"X\" AS x FROM SYSTEM_RANGE(1, 1000))";
      assertThat(other.rows("SELECT m.x FROM %s l ROLLING MATCH %1$s m ROLL x".formatted(many)))
          .hasSize(1_000)
          .doesNotContain("null");
    }
  }

  @Test
  void refusesSqlServerMode() throws SQLException {
    db.run("SET MODE MSSQLServer");
    try (Db other = Db.open(url)) {
      assertThatThrownBy(() -> other.rows(VALUES)).hasMessageContaining("MODE=MSSQLServer");
    }
  }

  @Test
  void needsOnlyTheRightToSelectFromAReadOnlyDatabase(@TempDir Path folder) throws SQLException {
    String file = Servers.h2(folder.resolve("db").toString());
    try (Db owner = Db.withTables("jdbc:rollingmatch:h2:" + folder.resolve("db"))) {
      owner.run("CREATE USER reader PASSWORD 'pw'; GRANT SELECT ON a, b TO reader");
    }
    try (Db reader = Db.open(file + ";ACCESS_MODE_DATA=r;USER=reader;PASSWORD=pw")) {
      assertThat(reader.rows(VALUES)).isEqualTo(ANSWER);
    }
  }

  @Test
  void leavesNothingInTheSession() throws SQLException {
    assertThat(db.rows("SELECT b._ROWID_, b.val " + MATCH + " ORDER BY a.id, a.time"))
        .startsWith("null null", "2 A");
    assertThatThrownBy(() -> db.rows("SELECT 1 / (a.id - 1) " + MATCH))
        .isInstanceOf(SQLException.class);
    assertThat(
            db.rows("SELECT * FROM INFORMATION_SCHEMA.SESSION_STATE WHERE STATE_KEY <> 'SCHEMA'"))
        .isEmpty();
  }

  @Test
  void carriesArraysOfEnums() throws SQLException {
    db.run(
        "CREATE TABLE e AS SELECT 3 AS time, CAST(ARRAY['a', 'z'] AS ENUM('z', 'a') ARRAY) AS c");
    db.run("CREATE VIEW v AS SELECT * FROM e");
    assertThat(
            db.rows("SELECT DISTINCT c, c[1] > c[2] FROM a ROLLING MATCH v ROLL time ORDER BY 2"))
        .containsExactly("null null", "[a, z] TRUE");
  }

  @Test
  void aServerThatIsGoneGivesAnSqlException() throws SQLException {
    Server server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon", "-ifNotExists").start();
    Db other =
        Db.withTables("jdbc:rollingmatch:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:gone");
    server.stop();
    for (int run = 0; run < 2; run++) {
      assertThatThrownBy(() -> other.rows(VALUES)).isInstanceOf(SQLException.class);
    }
  }

  /** H2 commits before it creates a table, and so has a new snapshot. */
  @ParameterizedTest
  @ValueSource(strings = {"", "EXPLAIN ANALYZE "})
  void createsATableFromTheRowsThatWereMatched(String prefix) throws SQLException {
    db.run("CREATE ALIAS CHANGE FOR '" + OtherSession.class.getName() + ".change'");
    db.run(
        prefix
            + "CREATE TABLE kept AS SELECT val "
            + MATCH
            + " WITHIN CHANGE('"
            + url
            + "') WHERE a.time = 16");
    assertThat(db.rows("TABLE kept")).containsExactly("G");
  }
}
