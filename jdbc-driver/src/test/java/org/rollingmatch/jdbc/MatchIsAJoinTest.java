package org.rollingmatch.jdbc;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rollingmatch.testkit.around.Engine;
import org.rollingmatch.testkit.around.JdbcTarget;
import org.rollingmatch.testkit.around.JoinCheck;
import org.rollingmatch.testkit.around.Tables;

/** Random statements around matches, against the same around joins, on each URL of the driver. */
class MatchIsAJoinTest {
  private static final List<String> H2_SETTINGS =
      List.of("SET LAZY_QUERY_EXECUTION FALSE", "SET LAZY_QUERY_EXECUTION TRUE");

  @Test
  void embeddedH2() throws Exception {
    JoinCheck.run("Embedded H2", Engine.H2, 250, tables -> open(Db.newUrl(), tables, H2_SETTINGS));
  }

  @Test
  void files(@TempDir Path folder) throws Exception {
    JoinCheck.run(
        "Files",
        Engine.FILES,
        125,
        tables -> {
          tables.writeFiles(folder);
          List<String> definitions = new ArrayList<>(tables.tableDefinitions());
          definitions.addAll(tables.otherDefinitions());
          return new JdbcTarget(
                  DriverManager.getConnection("jdbc:rollingmatch:files:" + folder),
                  List.of(),
                  H2_SETTINGS)
              .checkedAgainst(
                  new JdbcTarget(
                      DriverManager.getConnection("jdbc:h2:mem:"), definitions, List.of()));
        });
  }

  @Test
  void h2Server() throws Exception {
    JoinCheck.run(
        "H2 server", Engine.H2, 50, tables -> open(Servers.newH2Url(), tables, H2_SETTINGS));
  }

  @Test
  @Tag("postgresql")
  void postgresql() throws Exception {
    // Tables this small are read by an index only if the planner has no other way.
    List<String> settings =
        List.of(
            "SET enable_seqscan = on; SET jit = off", "SET enable_seqscan = off; SET jit = off");
    JoinCheck.run(
        "PostgreSQL",
        Engine.POSTGRESQL,
        50,
        tables -> open(Servers.newPostgreSqlUrl(), tables, settings));
  }

  private static JdbcTarget open(String url, Tables tables, List<String> settings)
      throws SQLException {
    return new JdbcTarget(DriverManager.getConnection(url), tables.tableDefinitions(), settings);
  }
}
