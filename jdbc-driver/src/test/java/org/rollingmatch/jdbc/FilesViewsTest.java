package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views that hold a match, on {@code files:} URLs. */
class FilesViewsTest {
  private static final String MATCH = "SELECT a.id, b.val FROM a ROLLING MATCH b ROLL t";

  @TempDir Path folder;
  private Db db;

  @BeforeEach
  void open() throws IOException, SQLException {
    write("a.csv", "id,t\n1,3\n2,9\n");
    write("b.csv", "t,val\n2,10\n8,20\n");
    write("filed.view.sql", "\uFEFF-- A comment.\n" + MATCH + "; -- Another.\n");
    db = Db.open("jdbc:rollingmatch:files:" + folder);
    db.run("CREATE VIEW made (id, val) AS " + MATCH);
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private static List<String> column(ResultSet rows, String label) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(label));
    }
    return values;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT val FROM %s",
        "SELECT y.val FROM %1$s x JOIN %1$s y ON x.id = y.id ORDER BY 1",
        "SELECT (SELECT val FROM %s v WHERE v.id = a.id) FROM a",
        "SELECT y.val FROM %1$s x ROLLING MATCH %1$s y ROLL id",
        "SELECT val FROM ROLLING_MATCH('a', '%s', '', 'id')",
        "SELECT val FROM %1$s WHERE id = 1 UNION ALL SELECT MAX(val) FROM %1$s"
      })
  void areReadLikeTables(String query) throws IOException, SQLException {
    db.run("CREATE VIEW plain AS SELECT * FROM filed");
    write("outer.view.sql", "SELECT v.* FROM plain v ROLLING MATCH made m ROLL id");
    for (String view : List.of("filed", "made", "plain", "\"outer.view.sql\"")) {
      assertThat(db.rows(query.formatted(view))).as(view).containsExactly("10", "20");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"filed", "MADE"})
  void toolsListThem(String view) throws SQLException {
    DatabaseMetaData catalog = db.connection().getMetaData();
    assertThat(column(catalog.getTables(null, null, view, null), "TABLE_TYPE"))
        .containsExactly("VIEW");
    assertThat(column(catalog.getColumns(null, null, view, null), "COLUMN_NAME"))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .containsExactly("id", "val");
    assertThat(column(catalog.getTables(null, null, "$%", null), "TABLE_NAME")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"filed", "made"})
  void openResultsKeepTheirRowsAndTheNextSeesChanges(String view) throws IOException, SQLException {
    String sql = "SELECT val FROM " + view + " WHERE id > ?";
    try (PreparedStatement first = db.connection().prepareStatement(sql);
        PreparedStatement second = db.connection().prepareStatement(sql)) {
      first.setInt(1, 0);
      second.setInt(1, 0);
      ResultSet open = first.executeQuery();
      write("b.csv", "t,val\n2,only\n");
      assertThat(column(second.executeQuery(), "val")).containsExactly("only", "only");
      assertThat(column(open, "val")).containsExactly("10", "20");
      assertThat(column(first.executeQuery(), "val")).containsExactly("only", "only");
    }
  }

  @Test
  void followTablesAndTheirOwnDefinitions() throws IOException, SQLException {
    db.run("CREATE TABLE m AS TABLE b");
    db.run("CREATE VIEW above AS SELECT val FROM made");
    db.run("CREATE OR REPLACE VIEW made AS SELECT m.val FROM a ROLLING MATCH m ROLL t");
    db.run("UPDATE m SET val = val + 1");
    assertThat(db.rows("TABLE above")).containsExactly("11", "21");
    db.run("DROP VIEW made CASCADE");
    assertThatThrownBy(() -> db.rows("TABLE made")).hasMessageContaining("not found");
    try (PreparedStatement statement = db.connection().prepareStatement("SELECT val FROM filed")) {
      write("filed.view.sql", MATCH + " WHERE id = 2");
      assertThat(column(statement.executeQuery(), "val")).containsExactly("20");
    }
    Files.delete(folder.resolve("filed.view.sql"));
    assertThatThrownBy(() -> db.rows("TABLE filed")).hasMessageContaining("not found");
  }

  @Test
  void theMatchRunsOnceAndOnlyIfItIsRead() throws SQLException {
    db.run("CREATE SEQUENCE s");
    db.run("CREATE VIEW counted AS SELECT t, NEXT VALUE FOR s n FROM b");
    db.run("CREATE VIEW v AS SELECT a.id, c.n FROM a ROLLING MATCH counted c ROLL t");
    assertThat(db.rows("SELECT * FROM v WHERE 0 = 1")).isEmpty();
    assertThat(db.rows("SELECT y.n FROM v x JOIN v y USING (id) ORDER BY 1"))
        .containsExactly("1", "2");
    assertThat(db.rows("SELECT NEXT VALUE FOR s")).containsExactly("3");
  }

  @Test
  void warningsReachTheStatement() throws IOException, SQLException {
    write("b.csv", "t,val\n2,10\n2,11\n");
    try (Statement statement = db.connection().createStatement()) {
      statement.executeQuery(MATCH).close();
      String expected = statement.getWarnings().getMessage();
      statement.executeQuery("TABLE filed").close();
      assertThat(statement.getWarnings().getMessage()).isEqualTo(expected);
      statement.executeQuery("TABLE a").close();
      assertThat((Throwable) statement.getWarnings()).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Timeout(60)
  void timeoutAndCancelStopThem(boolean cancel) throws IOException, SQLException {
    write(
        "slow.view.sql",
        "SELECT m.x FROM a ROLLING MATCH (SELECT x FROM SYSTEM_RANGE(1, 99999999999) WHERE"
            + " MOD(x, 999999999) = 0) m ROLL a.t TO m.x");
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try (Statement statement = db.connection().createStatement()) {
      statement.setQueryTimeout(cancel ? 0 : 1);
      Future<?> canceling =
          timer.schedule(
              () -> {
                statement.cancel();
                return true;
              },
              cancel ? 1 : 100,
              TimeUnit.SECONDS);
      assertThatThrownBy(() -> statement.executeQuery("TABLE slow"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
      canceling.cancel(false);
    } finally {
      timer.shutdownNow();
    }
    assertThat(db.rows("SELECT val FROM filed")).containsExactly("10", "20");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "DROP VIEW made",
        "SELECT 1; SELECT 2",
        "SELECT nothing FROM a",
        "SELECT a.id / 2 FROM a WHER x",
        "SELECT * FROM a ROLLING MATCH b",
        "SELECT * FROM a WHERE id = ?",
        "SELECT * FROM OLD TABLE (DELETE FROM m)",
        "WITH c AS (SELECT 1) DELETE FROM m",
        "SELECT * FROM bad",
        "SELECT * FROM other"
      })
  void aFaultyFileFailsOnlyTheStatementsThatReadIt(String text) throws IOException, SQLException {
    db.run("CREATE TABLE m AS TABLE b");
    write("bad.view.sql", "\n" + text);
    write("other.view.sql", "SELECT * FROM bad");
    assertThatThrownBy(() -> db.rows("SELECT * FROM bad"))
        .hasMessageContaining("bad.view.sql")
        .hasMessageContaining("(line ");
    assertThat(db.rows("SELECT COUNT(*) bad FROM m, filed")).containsExactly("4");
  }
}
