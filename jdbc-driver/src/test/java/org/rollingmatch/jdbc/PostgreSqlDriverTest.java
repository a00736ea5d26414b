package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Collections;
import java.util.TimeZone;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Results;

/** A match under the settings, parameters and prepared plans of PostgreSQL's own driver. */
@Tag("postgresql")
class PostgreSqlDriverTest {
  private static final String MATCH = " FROM a ROLLING MATCH b USING (id) ROLL time ";

  private static Db open(String settings) throws SQLException {
    return Db.withTables(Servers.newPostgreSqlUrl() + settings);
  }

  @Test
  void unknownLengthCutsNoValue() throws SQLException {
    try (Db db = open("&unknownLength=5")) {
      db.run(
          "CREATE VIEW m AS SELECT -9 AS time, 'longer than five'::varchar AS v, 12345678.123 AS"
              + " n");
      assertThat(db.rows("SELECT DISTINCT v, n FROM a ROLLING MATCH m ROLL time"))
          .containsExactly("longer than five 12345678.123");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"always&cleanupSavepoints=true", "always"})
  void autosaveKeepsTheCallersTransaction(String autosave) throws SQLException {
    try (Db db = open("&autosave=" + autosave)) {
      String sql = "SELECT min(val), count(val)" + MATCH;
      assertThat(db.rows(sql)).containsExactly("A 7");
      db.connection().setAutoCommit(false);
      db.run("INSERT INTO b VALUES (1, -5, '0')");
      assertThatThrownBy(() -> db.rows("SELECT 1 / (a.id - 1)" + MATCH))
          .hasMessageContaining("division by zero");
      assertThat(db.rows(sql)).containsExactly("0 8");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherConnectionMayAddAColumn(boolean autoCommit) throws SQLException {
    String url = Servers.newPostgreSqlUrl();
    try (Db db = Db.withTables(url);
        Db other = Db.open(url);
        PreparedStatement statement =
            db.connection().prepareStatement("SELECT *" + MATCH + "WHERE a.time = 16")) {
      // The driver has the server keep a plan from the fifth execution on.
      for (int run = 0; run < 7; run++) {
        assertThat(Results.rows(statement.executeQuery())).containsExactly("2 16 10 G");
      }
      other.run("ALTER TABLE b ADD COLUMN note TEXT DEFAULT 'new'");
      db.connection().setAutoCommit(autoCommit);
      assertThat(Results.rows(statement.executeQuery())).containsExactly("2 16 10 G new");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"timestamp", "timestamptz", "date"})
  void rollsFromAParameterWithoutAType(String type) throws SQLException {
    try (Db db = open("")) {
      db.run("CREATE TABLE m AS SELECT (DATE '2024-01-01' + time)::" + type + " AS at, val FROM b");
      String sql = "SELECT DISTINCT val FROM a ROLLING MATCH m ROLL ? FORWARD TO at KEEP FIRST";
      assertThat(db.rows(sql, Date.valueOf("2024-01-05"))).containsExactly("B");
      assertThat(db.rows(sql, Timestamp.valueOf("2024-01-05 00:00:01"))).containsExactly("F");
    }
  }

  @ParameterizedTest
  @CsvSource({"time, int4", "DATE '2024-01-01' + time * INTERVAL '1 day', interval"})
  void describesALimitByItsRollValue(String roll, String type) throws SQLException {
    String sql =
        "WITH m AS (SELECT %s AS t FROM b) SELECT 1 FROM m l ROLLING MATCH m ROLL t WITHIN ?"
            .formatted(roll);
    try (Db db = open("");
        PreparedStatement statement = db.connection().prepareStatement(sql)) {
      assertThat(statement.getParameterMetaData().getParameterTypeName(1)).isEqualTo(type);
    }
  }

  /**
   * With this setting the driver has each text described first, which an aborted transaction
   * refuses.
   */
  @Test
  void forcedBinaryTransferKeepsTheCallersTransaction() throws SQLException {
    try (Db db = open("&prepareThreshold=-1")) {
      db.connection().setAutoCommit(false);
      db.run("INSERT INTO b VALUES (1, -5, '0')");
      String sql = "SELECT min(val), count(val)" + MATCH;
      assertThatThrownBy(() -> db.rows(sql + "WITHIN nosuch")).hasMessageContaining("nosuch");
      assertThatThrownBy(() -> db.rows(sql + "WITHIN 1 / (a.id - 1)"))
          .hasMessageContaining("division by zero");
      assertThat(db.rows(sql + "WITHIN a.id + 9")).containsExactly("0 8");
    }
  }

  /** In this mode the driver describes a query by running it. */
  @Test
  void simpleQueriesComputeAnInputOnce() throws SQLException {
    try (Db db = open("&preferQueryMode=simple")) {
      db.run("CREATE SEQUENCE s");
      assertThat(
              db.rows(
                  "SELECT l.time, val FROM (SELECT 1 AS id, nextval('s') AS time) l ROLLING MATCH b"
                      + " USING (id) ROLL time"))
          .containsExactly("1 A");
    }
  }

  @Test
  void refusesASessionWhoseArraysHaveNoNulls() throws SQLException {
    try (Db db = open("")) {
      db.run("SET array_nulls = off");
      assertThatThrownBy(() -> db.rows("SELECT upper(val)" + MATCH.replace(" b ", " (TABLE b) b ")))
          .hasMessageContaining("SET array_nulls = on");
    }
  }

  @Test
  void aBatchKeepsEachValueAsItWasSet() throws SQLException {
    try (Db db = open("")) {
      db.run("CREATE TABLE kept (flat int[], nested int[], at timestamp)");
      int[][] numbers = {{0}};

      Calendar zone = Calendar.getInstance();
      try (PreparedStatement insert =
          db.connection().prepareStatement("INSERT INTO kept SELECT ?, ?, ?" + MATCH + "LIMIT 1")) {
        for (int n = 1; n <= 2; n++) {
          numbers[0][0] = n;

          zone.setTimeZone(TimeZone.getTimeZone("GMT+" + n));
          insert.setObject(1, numbers[0]);
          insert.setObject(2, numbers);

          insert.setTimestamp(3, new Timestamp(0), zone);
          insert.addBatch();
        }
        insert.executeBatch();
      }
      assertThat(db.rows("TABLE kept"))
          .containsExactly("{1} {{1}} 1970-01-01 01:00:00", "{2} {{2}} 1970-01-01 02:00:00");
    }
  }

  /** The tests are not compiled against the inner driver, so its object comes from a query. */
  @Test
  void keepsAnObjectOfTheDriverAsItWasSet() throws Exception {
    try (Db db = open("");
        Statement source = db.connection().createStatement();
        ResultSet row = source.executeQuery("SELECT jsonb '[1]'");
        PreparedStatement query = db.connection().prepareStatement("SELECT DISTINCT ?" + MATCH)) {
      row.next();
      Object json = row.getObject(1);
      query.setObject(1, json);
      json.getClass().getMethod("setValue", String.class).invoke(json, "[2]");
      assertThat(Results.rows(query.executeQuery())).containsExactly("[1]");
    }
  }

  @Test
  void takesNearlyAsManyParametersAsTheServer() throws SQLException {
    try (Db db = open("")) {
      assertThat(withParameters(db, 65_000)).isEqualTo("4");
      assertThatThrownBy(() -> withParameters(db, 65_535)).hasMessageContaining("65,535");
    }
  }

  private static String withParameters(Db db, int count) throws SQLException {
    String list = String.join(", ", Collections.nCopies(count, "?"));
    Object[] values = Collections.nCopies(count, 1).toArray();
    return db.rows("SELECT count(*)" + MATCH + "WHERE id IN (" + list + ")", values).get(0);
  }
}
