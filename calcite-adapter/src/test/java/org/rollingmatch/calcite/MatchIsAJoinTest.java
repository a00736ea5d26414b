package org.rollingmatch.calcite;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.rollingmatch.testkit.around.Engine;
import org.rollingmatch.testkit.around.JdbcTarget;
import org.rollingmatch.testkit.around.JoinCheck;
import org.rollingmatch.testkit.around.Tables;
import org.rollingmatch.testkit.around.Target;

/** Random statements around matches, against the same around joins, over tables in H2. */
class MatchIsAJoinTest {
  @Test
  void calcite() throws Exception {
    JoinCheck.run("Calcite", Engine.CALCITE, 40, MatchIsAJoinTest::open);
  }

  private static Target open(Tables tables) throws SQLException {
    Database database = new Database(tables.tableDefinitions().toArray(String[]::new));
    Target calcite = new JdbcTarget(database.calcite, List.of(), List.of());
    Target h2 = new JdbcTarget(database.h2, List.of(), List.of());
    return new Target() {
      @Override
      public Optional<Target> reference() {
        return Optional.of(h2);
      }

      @Override
      public Prepared prepare(String sql) throws SQLException {
        return calcite.prepare(sql);
      }

      @Override
      public void close() throws SQLException {
        database.close();
      }
    };
  }
}
