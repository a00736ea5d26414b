package org.rollingmatch.h2.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.h2.command.Parser;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.engine.DbObject;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbc.JdbcResultSet;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.value.ValueBigint;
import org.h2.value.ValueInteger;
import org.h2.value.ValueNumeric;
import org.h2.value.ValueTimestamp;
import org.h2.value.ValueVarchar;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.rollingmatch.testkit.Results;

/** Each thing that this package relies on in H2, which no release of H2 promises to keep. */
public class H2InternalsTest {
  /** What the SQL function HOOK does when a statement calls it. */
  private static Hook hook = () -> {};

  private Connection connection;
  private SessionLocal session;

  private interface Hook {
    void run() throws SQLException;
  }

  /** H2 calls this, so it must be public. */
  public static int callHook() throws SQLException {
    hook.run();
    return 1;
  }

  @BeforeEach
  void open() throws SQLException {
    connection = DriverManager.getConnection("jdbc:h2:mem:");
    session = (SessionLocal) ((JdbcConnection) connection).getSession();
    run("CREATE ALIAS hook FOR '" + getClass().getName() + ".callHook'");
    run("CREATE TABLE t (a INT, b INT, c INT); INSERT INTO t VALUES (1, 1, 1), (2, 2, 2)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private void run(String sql) throws SQLException {
    Results.run(connection, sql);
  }

  private Query query(String sql) {
    return (Query) new Parser(session).prepare(sql);
  }

  @Test
  void privateConstructorsMakeTheSameValuesAsTheFactories() {
    assertThat(FreshValues.integer(7)).isEqualTo(ValueInteger.get(7));
    assertThat(FreshValues.bigint(7)).isEqualTo(ValueBigint.get(7));
    assertThat(FreshValues.numeric(BigDecimal.TEN)).isEqualTo(ValueNumeric.get(BigDecimal.TEN));
    assertThat(FreshValues.varchar("x")).isEqualTo(ValueVarchar.get("x"));
    ValueTimestamp time = ValueTimestamp.parse("2024-02-29 01:02:03.000000004", null);
    assertThat(FreshValues.timestamp(time.getDateValue(), time.getTimeNanos())).isEqualTo(time);
  }

  @Test
  void theSessionHoldsOneMarkThroughAnExecutionAndAnotherInTheNext() throws SQLException {
    List<Object> marks = new ArrayList<>();
    hook = () -> marks.add(Internals.executionMark(session));
    run("SELECT hook() FROM t");
    run("SELECT hook() FROM t");
    assertThat(marks.get(0)).isNotNull().isSameAs(marks.get(1)).isNotSameAs(marks.get(2));
  }

  @Test
  void aTableThatIsRegisteredAsLockedIsUnlockedWithTheTransaction() throws SQLException {
    List<String> released = new ArrayList<>();
    hook = () -> StatementState.of(session).answers().put(List.of(), lazy -> released.add("once"));
    connection.setAutoCommit(false);
    run("SELECT hook()");
    assertThat(released).isEmpty();
    connection.commit();
    assertThat(released).containsExactly("once");
  }

  @Test
  void theCommandHoldsItsParsedStatement() throws SQLException {
    List<String> seen = new ArrayList<>();
    hook = () -> seen.add(Internals.currentStatement(session).orElseThrow().getSQL());
    run("SELECT hook()");
    assertThat(seen).containsExactly("SELECT hook()");
  }

  @Test
  void aJdbcStatementHoldsItsParametersAsValues() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement("CALL ?2 IS NULL")) {
      statement.setInt(2, 7);
      assertThat(Internals.parameterValues(statement)).containsExactly(null, ValueInteger.get(7));
    }
  }

  @Test
  void aTableListsItsIndexes() throws SQLException {
    run("CREATE INDEX by_a ON t (a)");
    assertThat(Internals.indexes(new Parser(session).parseTableName("t")))
        .extracting(DbObject::getName)
        .contains("BY_A");
  }

  @Test
  void h2sOwnDependenciesStopAtAViewWithinAView() throws SQLException {
    run("CREATE VIEW v AS SELECT * FROM t; CREATE VIEW w AS SELECT * FROM (SELECT * FROM v)");
    Query query = query("SELECT * FROM w");
    HashSet<DbObject> own = new HashSet<>();
    query.collectDependencies(own);
    assertThat(own).extracting(DbObject::getName).doesNotContain("T");
    assertThat(Dependencies.of(List.of(query))).extracting(Table::getName).contains("T", "V", "W");
  }

  @Test
  void aTableFilterKeepsTheKindOfEachIndexCondition() throws SQLException {
    run("CREATE INDEX ON t (a, b)");
    TableFilter filter =
        ((Select) query("SELECT * FROM t WHERE a = 1 AND a < 5 AND b IS NOT DISTINCT FROM 1"))
            .getTopTableFilter();
    StrictBounds strict = StrictBounds.of(filter.getTable(), new TableFilter[] {filter});
    assertThat(strict.notNull().stream()).containsExactly(0);
    assertThat(strict.belowHigh().stream()).isEmpty();
  }

  @Test
  void aCancelThatIsNotNoticedFailsTheNextExecutionUnlessItIsForgotten() throws SQLException {
    LateCancels cancels = new LateCancels(session);
    String sql = "SELECT COUNT(*) FROM SYSTEM_RANGE(1, ?) WHERE hook() = 1";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (boolean forget : List.of(true, false)) {
        // H2 looks for a cancel only once in many rows.
        hook = () -> cancels.cancel(statement);
        statement.setInt(1, 1);
        statement.executeQuery().close();
        hook = () -> {};
        statement.setInt(1, 10_000);
        if (forget) {
          cancels.forget();
          assertThat(Results.rows(statement.executeQuery())).containsExactly("10000");
        } else {
          assertThatThrownBy(statement::executeQuery).hasMessageContaining("canceled");
        }
      }
    }
  }

  @Test
  void aResultOfBothTypesKeepsItsExactValues() throws SQLException {
    run("RUNSCRIPT FROM 'classpath:rolling-match.sql'");
    run("CREATE TABLE m AS SELECT 0 AS a, CAST('z' AS ENUM('z', 'y')) AS e");
    // Through JDBC's types it would become text, which sorts the other way.
    assertThat(
            Results.rows(
                connection, "SELECT DISTINCT e < 'y' FROM ROLLING_MATCH('t', 'm', '', 'a')"))
        .containsExactly("TRUE");
  }

  @Test
  void anUnfinishedSearchForAListGoesOnInTheNextExecution() throws SQLException {
    run("INSERT INTO t VALUES (2, 3, 3), (2, 4, 4); CREATE INDEX ON t (a)");
    run("CREATE VIEW v AS SELECT * FROM t WHERE a = 1 OR a = 2");
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT b + ? - ? FROM t WHERE a IN (1, 2) FETCH FIRST 2 ROWS ONLY")) {
      for (String first : List.of("1", "3")) {
        statement.setInt(1, Integer.parseInt(first));
        statement.setInt(2, Integer.parseInt(first));
        assertThat(Results.rows(statement.executeQuery())).startsWith(first);
      }
      assertThat(ListSearches.mayBeIn(Internals.parsed(statement))).isTrue();
    }
    assertThat(ListSearches.mayBeIn(query("SELECT * FROM v"))).isTrue();
    assertThat(ListSearches.mayBeIn(query("SELECT * FROM t WHERE a = ANY(?)"))).isTrue();
    assertThat(ListSearches.mayBeIn(query("SELECT * FROM t WHERE a IN (SELECT b FROM t)")))
        .isTrue();
    assertThat(ListSearches.mayBeIn(query("SELECT * FROM t WHERE a = 1"))).isFalse();
  }

  @Test
  void aLazyFetchLeavesTheThreadWithTheSessionThatItHad() throws SQLException {
    run("SET LAZY_QUERY_EXECUTION TRUE");
    try (PreparedStatement query = connection.prepareStatement("SELECT a FROM t");
        ResultSet rows = query.executeQuery()) {
      assertThat(((JdbcResultSet) rows).getResult().isLazy()).isTrue();
      assertThat(LazyFetch.next(session, rows)).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(1);
      // Setting the thread's session returns the one before.
      assertThat(session.setThreadLocalSession()).isNull();
      assertThat(LazyFetch.next(session, rows)).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(2);
      assertThat(session.setThreadLocalSession()).isSameAs(session);
      assertThat(LazyFetch.next(session, rows)).isFalse();
    } finally {
      session.resetThreadLocalSession(null);
    }
  }
}
