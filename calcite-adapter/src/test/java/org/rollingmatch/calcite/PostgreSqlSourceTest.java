package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.UUID;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Matches over a JDBC schema of PostgreSQL. The script with-postgresql sets the variable. */
@EnabledIfEnvironmentVariable(named = "POSTGRESQL_URL", matches = ".+")
class PostgreSqlSourceTest {
  private final String schema = "s" + UUID.randomUUID().toString().replace("-", "");
  private final PGSimpleDataSource source = new PGSimpleDataSource();
  private final Connection calcite;

  PostgreSqlSourceTest() throws SQLException {
    source.setURL(System.getenv("POSTGRESQL_URL"));
    source.setCurrentSchema(schema);
    run(
        "CREATE SCHEMA "
            + schema
            + """
            ;
            CREATE TABLE l (n int, k varchar(5), t int);
            INSERT INTO l VALUES (1, 'Zed', 2), (2, 'abc', 2);
            CREATE TABLE m (
              k varchar(5) COLLATE "en-x-icu", t int, v int, seen timestamp, zoned timestamptz);
            INSERT INTO m VALUES
              ('Zed', 1, 10, '2030-01-01 10:00:00.123456', '2030-01-01 10:00:00.123456Z'),
              ('abc', 1, 30, NULL, NULL), ('abc', 1, 20, NULL, NULL)
            """);
    calcite = CalciteConnections.open("jdbc:calcite:unquotedCasing=TO_LOWER", new Properties());
    SchemaPlus root = calcite.unwrap(CalciteConnection.class).getRootSchema();
    root.add("pg", JdbcSchema.create(root, "pg", source, null, schema));
    calcite.setSchema("pg");
  }

  @AfterEach
  void close() throws SQLException {
    calcite.close();
    run("DROP SCHEMA " + schema + " CASCADE");
  }

  private void run(String sql) throws SQLException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private String rows(String sql) throws SQLException {
    try (Statement statement = calcite.createStatement()) {
      return Database.rows(statement.executeQuery(sql));
    }
  }

  @Test
  void aRangeOfKeysIsNotJudgedInTheMastersCollation() throws SQLException {
    assertThat(
            rows(
                "SELECT v FROM (VALUES (CAST('Zed' AS VARCHAR(5)), 2), ('abc', 2)) l (k, t)"
                    + " ROLLING MATCH m USING (k) ROLL t WHERE l.k > 'M'"))
        .isEqualTo("10 30");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SUM(n) OVER (ORDER BY n) FROM l                                                   | 1 3
          SUM(v) OVER (ORDER BY n) FROM l ROLLING MATCH m USING (k) ROLL t                  | 10 40
          r FROM (SELECT l.*, RANK() OVER (ORDER BY n) r FROM l) l ROLLING MATCH m ROLL t   | 1 2
          v FROM l ROLLING MATCH m ON l.k = m.k AND v IN (SELECT v FROM m) ROLL t           | 10 30
          v FROM l ROLLING MATCH m ON l.k = m.k AND v IN (SELECT v FROM m) ROLL t KEEP LAST | 10 20
          """)
  void windowFunctionsRun(String query, String expected) throws SQLException {
    assertThat(rows("SELECT " + query + " ORDER BY n")).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"seen", "zoned"})
  void microsecondsAreNotCut(String column) {
    assertThatThrownBy(() -> rows("SELECT " + column + " FROM l ROLLING MATCH m USING (k) ROLL t"))
        .hasMessageContainingAll(".123456", "milliseconds", "jdbc:rollingmatch:postgresql:");
  }
}
