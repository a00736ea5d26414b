package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.StringReader;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Results;
import org.rollingmatch.testkit.TinyBudget;

/** What tools rely on, on every kind of URL. The tables are those of {@link Db#withTables}. */
@Timeout(60)
abstract class JdbcContract {
  static final String MATCH = "FROM a ROLLING MATCH b USING (id) ROLL time";
  static final String VALUES = "SELECT b.val " + MATCH + " ORDER BY a.id, a.time";
  static final List<String> ANSWER = List.of("null", "A", "B", "D", "E", "F", "G", "G");

  Db db;
  Connection connection;

  abstract Db open() throws Exception;

  /** A table with the column x, which counts from 1. */
  String numbers(long count) {
    return "(SELECT x FROM SYSTEM_RANGE(1, " + count + "))";
  }

  String schema() throws SQLException {
    return connection.getSchema();
  }

  @BeforeEach
  void connect() throws Exception {
    db = open();
    connection = db.connection();
  }

  @AfterEach
  void disconnect() throws SQLException {
    db.close();
  }

  /** A master that gives no row, and takes for ever to find that out. */
  String endless() {
    return "(SELECT x AS t FROM " + numbers(1L << 50) + " n WHERE MOD(x, 7) = 8)";
  }

  @Test
  void explainAnalyzeGivesTheWorkOfEachMatch() throws SQLException {
    String sql =
        "EXPLAIN ANALYZE SELECT COUNT(*), MAX(c.val) "
            + MATCH
            + " INNER ROLLING MATCH (SELECT * FROM b WHERE time < ?) c ON c.id = a.id ROLL a.time"
            + " BACK TO c.time";
    assertThat(db.rows(sql, 2))
        .singleElement()
        .asString()
        .containsSubsequence(
            "MergeScanMatch",
            "Ran(leftRows=[8], masterRows=[8], outputRows=[8], path=[in memory], milliseconds=[",
            "spilledBytes=[0])",
            "MergeScanMatch",
            "Ran(leftRows=[8], masterRows=[1], outputRows=[3], path=[in memory]");
    TinyBudget.run(
        () ->
            assertThat(db.rows(sql, 2).get(0))
                .contains("Ran(leftRows=[8], masterRows=[8], outputRows=[8], path=[sorted on disk]")
                .containsPattern("spilledBytes=\\[[1-9]"));

    assertThat(db.rows("EXPLAIN " + VALUES).get(0)).doesNotContain("Ran(", "Not run");
  }

  @Test
  void describesResultsAndParametersBeforeExecution() throws SQLException {
    String sql = "SELECT * " + MATCH + " WITHIN ? WITH AUDIT WHERE a.id = ?";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      ResultSetMetaData columns = statement.getMetaData();
      assertThat(columns.getColumnCount()).isEqualTo(7);
      assertThat(columns.getColumnLabel(3)).isEqualToIgnoringCase("time_master");
      assertThat(columns.getColumnType(4)).isEqualTo(Types.VARCHAR);
      assertThat(columns.getColumnLabel(5)).isEqualToIgnoringCase("match_status");
      ParameterMetaData parameters = statement.getParameterMetaData();
      assertThat(parameters.getParameterCount()).isEqualTo(2);
      assertThat(parameters.getParameterMode(1)).isEqualTo(ParameterMetaData.parameterModeIn);
      assertThat(parameters.getParameterType(2)).isIn(Types.INTEGER, Types.BIGINT);
      assertThatThrownBy(() -> parameters.getParameterType(3)).isInstanceOf(SQLException.class);
      statement.setDouble(1, 0.5);
      statement.setInt(2, 1);
      assertThat(Results.rows(statement.executeQuery()))
          .hasSize(4)
          .contains("1 10 10 D MATCHED 0 0", "1 2 null null OUT_OF_LIMIT null null");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s WHERE 1 = 0",
        "%s WHERE ( 0 = 1 )",
        "%s LIMIT 0",
        "SELECT * FROM (%s) \"Custom SQL Query\" WHERE 1=0",
        "SELECT * FROM (%s) z_q WHERE 1 <> 1 LIMIT 0",
        "SELECT * FROM (%s) z_q FETCH FIRST 0 ROWS ONLY;",
        "WITH q AS (%s) SELECT * FROM q WHERE id > 0 AND FALSE"
      })
  void readsNoRowForAProbe(String form) throws SQLException {
    String sql =
        form.formatted("SELECT * FROM a ROLLING MATCH " + endless() + " m ROLL a.time TO t");
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setQueryTimeout(20);
      assertThat(statement.getMetaData().getColumnCount()).isEqualTo(3);
      assertThat(Results.rows(statement.executeQuery())).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(b.val) %s WHERE 1 = 0 OR a.id > 0",
        "SELECT count(b.val) %s WHERE NOT (a.id > 0 AND 1 = 0)",
        "SELECT count(b.val) %s WHERE CASE WHEN a.id > 0 AND 1 = 0 AND a.id > 0 THEN 0 END IS NULL",
        "SELECT count(*) + (SELECT count(b.val) %s) FROM a c WHERE 1 = 0",
        "SELECT id FROM a WHERE 1 = 0 UNION ALL SELECT count(b.val) %s",
        "SELECT count(b.val) %s WHERE NOT EXISTS (SELECT 1 FROM a c LIMIT 0)",
        "SELECT count(b.val) %s WHERE 'LIMIT 0' <> ' FETCH FIRST 0 ROWS'"
      })
  void runsWhatOnlyLooksLikeAProbe(String form) throws SQLException {
    assertThat(db.rows(form.formatted(MATCH))).containsExactly("7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s;",
        "-- Metabase:: userID: 1\n%s",
        "/* first */ %s ; -- last",
        "SELECT * FROM (%s) \"Custom SQL Query\"",
        "SELECT {fn ucase(val)} FROM (%s) q WHERE {d '2024-01-01'} < {ts '2024-01-02 00:00:00'}"
      })
  void takesWhatToolsWrapAroundAQuery(String form) throws SQLException {
    assertThat(db.rows(form.formatted(VALUES))).isEqualTo(ANSWER);
    try (Statement statement = connection.createStatement()) {
      assertThat(Results.rows(statement.executeQuery(form.formatted(VALUES)))).isEqualTo(ANSWER);
    }
  }

  @Test
  void takesEscapesInTheClause() throws SQLException {
    assertThat(
            db.rows(
                "SELECT b.val FROM {oj a LEFT OUTER JOIN (SELECT 1 AS one) c ON one = 1} ROLLING"
                    + " MATCH b ON {fn abs(a.id)} = b.id ROLL time WITHIN {fn abs(CAST(? AS INT))}"
                    + " ORDER BY a.id, a.time",
                -99))
        .isEqualTo(ANSWER);
  }

  @Test
  void honoursMaxRowsAndFetchSize() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(VALUES)) {
      statement.setFetchSize(2);
      statement.setMaxRows(3);
      assertThat(Results.rows(statement.executeQuery())).isEqualTo(ANSWER.subList(0, 3));
      statement.setMaxRows(0);
      assertThat(Results.rows(statement.executeQuery())).isEqualTo(ANSWER);
      assertThat(statement.getFetchSize()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keepsSeveralResultsOpen(boolean autoCommit) throws SQLException {
    connection.setAutoCommit(autoCommit);
    String sql =
        "SELECT l.x, m.x FROM %s l ROLLING MATCH %1$s m ROLL x STRICTLY".formatted(numbers(500));
    List<ResultSet> results = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      Statement statement = connection.createStatement();
      statement.setFetchSize(7);
      results.add(statement.executeQuery(sql));
    }
    for (int row = 0; row < 500; row++) {
      for (ResultSet result : results) {
        assertThat(result.next()).isTrue();
        assertThat(result.getInt(2)).isEqualTo(result.getInt(1) - 1);
      }
    }
    assertThat(connection.getAutoCommit()).isEqualTo(autoCommit);
  }

  @Test
  void scrollsAndDowngradesARequestToUpdate() throws SQLException {
    int type = ResultSet.TYPE_SCROLL_SENSITIVE;
    try (PreparedStatement prepared =
            connection.prepareStatement(VALUES, type, ResultSet.CONCUR_UPDATABLE);
        Statement plain = connection.createStatement(type, ResultSet.CONCUR_UPDATABLE)) {
      for (ResultSet result : List.of(prepared.executeQuery(), plain.executeQuery(VALUES))) {
        assertThat(result.getConcurrency()).isEqualTo(ResultSet.CONCUR_READ_ONLY);
        assertThat(result.last()).isTrue();
        assertThat(result.getRow()).isEqualTo(8);
        assertThat(result.absolute(2)).isTrue();
        assertThat(result.getString(1)).isEqualTo("A");
      }
    }
  }

  @Test
  void warnsOnceForEachExecution() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeQuery(VALUES).close();
      SQLWarning warning = statement.getWarnings();
      assertThat(warning.getMessage()).startsWith("2 left rows");
      assertThat(warning.getSQLState()).isEqualTo("01000");
      assertThat((Throwable) warning.getNextWarning()).isNull();
      statement.clearWarnings();
      assertThat((Throwable) statement.getWarnings()).isNull();
      statement.execute(VALUES);
      assertThat((Throwable) statement.getWarnings()).isNotNull();
      statement.execute("SELECT 1");
      assertThat((Throwable) statement.getWarnings()).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {VALUES, "SELECT * FROM a"})
  void leadsBackToOurObjects(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      assertThat(statement.execute()).isTrue();
      ResultSet result = statement.getResultSet();
      assertThat(result.getStatement()).isSameAs(statement);
      assertThat(statement.getConnection()).isSameAs(connection);
      assertThat(statement.unwrap(Statement.class)).isSameAs(statement);
      assertThat(result.unwrap(ResultSet.class)).isSameAs(result);
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(-1);
      assertThat(result.isClosed()).isTrue();
      statement.closeOnCompletion();
      statement.executeQuery().close();
      assertThat(statement.isClosed()).isTrue();
    }
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(metadata.getConnection()).isSameAs(connection);
    assertThat(metadata.unwrap(DatabaseMetaData.class)).isEqualTo(metadata);
    assertThat(metadata.getURL()).startsWith("jdbc:rollingmatch:").doesNotContain("password");
    Class<? extends Connection> inner =
        ((MatchConnection) connection).inner().unwrap(Connection.class).getClass();
    assertThat(connection.isWrapperFor(inner)).isTrue();
    assertThat(connection.unwrap(inner)).isInstanceOf(inner);
  }

  @Test
  void listsTablesAsTables() throws SQLException {
    List<String> names = new ArrayList<>();
    DatabaseMetaData metadata = connection.getMetaData();
    try (ResultSet tables = metadata.getTables(null, schema(), "%", new String[] {"TABLE"})) {
      while (tables.next()) {
        assertThat(tables.getString("TABLE_TYPE")).isEqualTo("TABLE");
        assertThat(tables.getObject(4, String.class)).isEqualTo("TABLE");
        names.add(tables.getString("TABLE_NAME").toLowerCase(Locale.ROOT));
      }
    }
    assertThat(names).containsExactly("a", "b");
    assertThat(Results.rows(metadata.getTableTypes())).contains("TABLE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT * %s WITHIN | 42601 | line 1",
        "SELECT * %s WITHIN -1 | 22023 | negative",
        "SELECT * %s KEEP UNIQUE | 21000 | KEEP UNIQUE",
        "SELECT b.nosuch %s | 42 | (?i)nosuch",
        "SELECT * %s WITHIN nosuch | 42 | (?i)nosuch",
        "SELECT * %s WITHIN max(a.id) | 0A000 | aggregate",
        "SELECT * %s KEEP FIRST BY (rank() OVER (ORDER BY val)) | 0A000 | window",
        "SELECT * FROM a ROLLING MATCH b ON max(a.id + b.id) > 1 ROLL time | 0A000 | aggregate",
        "SELECT * FROM a ROLLING MATCH b ROLL a.time TO b.val | 42804 | CAST",
        "CREATE MATERIALIZED VIEW v AS SELECT * %s | 0A000 | CREATE TABLE"
      })
  void failsWithAStateAndInTheUsersWords(String form, String state, String words)
      throws SQLException {
    connection.setAutoCommit(false);
    SQLException error =
        catchThrowableOfType(SQLException.class, () -> db.rows(form.formatted(MATCH)));
    assertThat(error.getSQLState()).startsWith(state);
    assertThat(error.getMessage()).containsPattern(words).doesNotContain("$rm");
  }

  @Test
  void refusesAMissingParameter() throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("SELECT * " + MATCH + " WITHIN ?")) {
      assertThat(catchThrowableOfType(SQLException.class, statement::execute).getSQLState())
          .isEqualTo("07001");
    }
  }

  @Test
  void replaysAStream() throws SQLException {
    String sql =
        "SELECT count(b.val) FROM a ROLLING MATCH b ON a.id = b.id AND b.val = CAST(? AS VARCHAR)"
            + " ROLL time";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setCharacterStream(1, new StringReader("A and more"), 1);
      assertThat(Results.rows(statement.executeQuery())).containsExactly("3");
      assertThat(Results.rows(statement.executeQuery())).containsExactly("3");
    }
  }

  /** Statements that are endless as an input is read, as pairs are tested, and after the match. */
  private String endlessIn(String phase) {
    return switch (phase) {
      case "reading" -> "SELECT * FROM a ROLLING MATCH " + endless() + " m ROLL a.time TO t";
      case "matching" ->
          "SELECT count(m.x) FROM %s l ROLLING MATCH %1$s m ON l.x + m.x < 0 ROLL x"
              .formatted(numbers(50_000));
      default -> "SELECT (SELECT max(t + a.id) FROM " + endless() + " m) " + MATCH;
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"reading", "matching", "finishing"})
  void cancelStops(String phase) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      AtomicBoolean over = new AtomicBoolean();
      long start = System.nanoTime();
      CompletableFuture<Void> canceling =
          CompletableFuture.runAsync(
              () -> {
                // A cancel that comes before the statement has begun means nothing.
                for (long due = start; !over.get(); ) {
                  long next = due += TimeUnit.MILLISECONDS.toNanos(250);
                  Results.cancelWhen(statement, () -> over.get() || System.nanoTime() > next);
                }
              });
      SQLException error =
          catchThrowableOfType(
              SQLException.class, () -> Results.rows(statement.executeQuery(endlessIn(phase))));
      over.set(true);
      canceling.join();
      assertThat(error.getSQLState()).isEqualTo("57014");
      assertThat(Results.rows(statement.executeQuery(VALUES))).isEqualTo(ANSWER);
      assertThat(connection.getAutoCommit()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"reading", "matching"})
  void timeoutStops(String phase) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(endlessIn(phase))) {
      statement.setQueryTimeout(1);
      SQLException error =
          catchThrowableOfType(SQLException.class, () -> Results.rows(statement.executeQuery()));
      assertThat((Throwable) error).isInstanceOf(SQLTimeoutException.class);
      assertThat(error.getSQLState()).isEqualTo("57014");
    }
    assertThat(db.rows(VALUES)).isEqualTo(ANSWER);
  }

  /** Metabase cancels every statement once it has the rows that it wants. */
  @ParameterizedTest
  @ValueSource(strings = {"%s l ROLLING MATCH %1$s m ROLL x", "%s l"})
  void aLateCancelIsHarmless(String from) throws SQLException {
    String sql = "SELECT l.x FROM " + from.formatted(numbers(1_000));
    for (int run = 0; run < 2; run++) {
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        statement.cancel();
        try (ResultSet result = statement.executeQuery()) {
          assertThat(result.next()).isTrue();
          statement.cancel();
        }
        assertThat(Results.rows(statement.executeQuery())).hasSize(1_000);
        statement.executeQuery().next();
        statement.cancel();
      }
    }
    assertThat(db.rows(sql)).hasSize(1_000);
  }
}
