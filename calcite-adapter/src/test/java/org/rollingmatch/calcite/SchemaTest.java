package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.Properties;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views, models, other schemas and other connection settings. */
public class SchemaTest {
  private static final String MODEL =
      """
      jdbc:calcite:model=inline:{version: '1.0', defaultSchema: 'S', schemas: [{name: 'S', tables: [
        {name: 'L', type: 'view', sql: 'SELECT * FROM (VALUES 2, 5) AS v (t)'},
        {name: 'RAW', type: 'view', sql: 'SELECT * FROM (VALUES (1, 10), (4, 20), (4, 30)) AS v (t, v)'},
        {name: 'M', type: 'view', sql: 'SELECT t, v FROM raw ORDER BY -v'},
        {name: 'MATCHED', type: 'view', sql: 'SELECT l.t, v FROM l ROLLING MATCH m ROLL t ORDER BY m.t'},
        {name: 'PLAIN', type: 'view', sql: 'SELECT v + 1 AS w FROM matched'},
        {name: 'LOOPS', type: 'view', sql: 'SELECT * FROM l ROLLING MATCH loops ROLL t'}]}]}\
      """;

  /** A row of a schema of Java objects. */
  public static final class Reading {
    public final int sensor;
    public final Timestamp taken;
    public final double level;

    Reading(int sensor, String taken, double level) {
      this.sensor = sensor;
      this.taken = Timestamp.valueOf("2030-01-01 " + taken);
      this.level = level;
    }
  }

  /** A schema of Java objects. */
  public static final class Plant {
    public final Reading[] readings = {
      new Reading(1, "10:00:00", 0.5),
      new Reading(1, "10:05:00", 1.5),
      new Reading(2, "10:01:00", 9)
    };
  }

  private static String rows(String url, String sql) throws SQLException {
    try (Connection connection = CalciteConnections.open(url, new Properties());
        Statement statement = connection.createStatement()) {
      connection
          .unwrap(CalciteConnection.class)
          .getRootSchema()
          .add("plant", new ReflectiveSchema(new Plant()));
      return Database.rows(statement.executeQuery(sql));
    }
  }

  @Test
  void aModelsViewsMayHoldTheClauseAndBeItsInputs() throws SQLException {
    assertThat(rows(MODEL, "SELECT * FROM matched ORDER BY t")).isEqualTo("2,10 5,30");
    assertThat(rows(MODEL, "SELECT * FROM plain ORDER BY w")).isEqualTo("11 31");
    assertThat(rows(MODEL, "SELECT v FROM l ROLLING MATCH m ROLL t")).isEqualTo("10 30");
    assertThat(rows(MODEL, "SELECT v FROM l ROLLING MATCH matched ROLL t STRICTLY"))
        .isEqualTo("- 10");
  }

  @Test
  void aViewThatReadsItselfFails() {
    assertThatThrownBy(() -> rows(MODEL, "SELECT * FROM loops")).hasMessageContaining("itself");
  }

  @Test
  void aViewCanBeAddedByHand() throws SQLException {
    try (Database database = Database.seed()) {
      String sql = "SELECT * FROM h2.a ROLLING MATCH h2.b USING (id) ROLL time";
      database.root().add("V", RollingMatchView.of(database.root(), sql));
      assertThat(database.rows("SELECT val, time_master FROM v WHERE time = 16")).isEqualTo("G,10");
    }
  }

  @Test
  void javaObjectsAndJavaNames() throws SQLException {
    assertThat(
            rows(
                "jdbc:calcite:lex=JAVA",
                "SELECT level_MASTER, match_distance FROM (SELECT * FROM plant.readings l ROLLING"
                    + " MATCH plant.readings m USING (sensor) ROLL taken STRICTLY WITH AUDIT)"))
        .isEqualTo("-,- 0.5,-300.000 -,-");
    assertThat(
            rows(
                "jdbc:calcite:lex=JAVA",
                "SELECT level FROM (VALUES (TIMESTAMP '2030-01-01 10:01:00', 3)) l (taken, sensor)"
                    + " ROLLING MATCH plant.readings USING (taken) ROLL sensor"))
        .isEqualTo("9.0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "topDownOpt=true",
        "topDownGeneralDecorrelationEnabled=true",
        "conformance=LENIENT;caseSensitive=false",
        "parserFactory=org.apache.calcite.sql.parser.impl.SqlParserImpl#FACTORY"
      })
  void otherSettings(String setting) throws SQLException {
    assertThat(
            rows(
                "jdbc:calcite:" + setting,
                "SELECT m.t FROM (VALUES (1, 5), (1, 2)) l (k, t) ASOF JOIN (VALUES (1, 4), (1, 1))"
                    + " m (k, t) MATCH_CONDITION l.t >= m.t ON l.k = m.k ORDER BY l.t"))
        .isEqualTo("1 4");
  }
}
