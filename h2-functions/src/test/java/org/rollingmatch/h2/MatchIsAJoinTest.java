package org.rollingmatch.h2;

import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.rollingmatch.testkit.around.Engine;
import org.rollingmatch.testkit.around.JdbcTarget;
import org.rollingmatch.testkit.around.JoinCheck;

/** Random statements around the function, against the same around joins. */
class MatchIsAJoinTest {
  @Test
  void h2Function() throws Exception {
    JoinCheck.run(
        "H2 function",
        Engine.H2_FUNCTION,
        100,
        tables ->
            new JdbcTarget(
                DriverManager.getConnection(
                    "jdbc:h2:mem:;INIT=RUNSCRIPT FROM 'classpath:rolling-match.sql'"),
                tables.tableDefinitions(),
                List.of("SET LAZY_QUERY_EXECUTION FALSE", "SET LAZY_QUERY_EXECUTION TRUE")));
  }
}
