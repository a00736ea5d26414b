package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Row estimates stay finite however many matches are chained. */
class LongChainTest {
  @Test
  void eightMatchesInARow() throws SQLException {
    String chain =
        IntStream.rangeClosed(1, 8)
            .mapToObj(
                i ->
                    " ROLLING MATCH b m# ON m#.id = a.id ROLL a.time TO m#.time"
                        .replace("#", "" + i))
            .collect(Collectors.joining());
    try (Db db = Db.withTables(Db.newUrl())) {
      assertThat(
              db.rows("SELECT m1.val, m8.val FROM a" + chain + " WHERE a.time = 5 ORDER BY a.id"))
          .containsExactly("B B", "F F");
    }
  }
}
