package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.rollingmatch.core.MatchException;

/** An error that names a line and column has them as fields of its cause. */
class ErrorPlaceTest {
  private static final int H2_COLUMN_NOT_FOUND = 42122;

  private static SQLException failure(String sql) throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      return assertThrows(SQLException.class, () -> db.rows(sql));
    }
  }

  private static MatchException placed(SQLException error, int line, int column) {
    assertThat(error.getMessage()).contains("(line " + line + ", column " + column + ")");
    MatchException cause = assertInstanceOf(MatchException.class, error.getCause());
    assertThat(cause.place()).contains(new MatchException.Place(line, column));
    return cause;
  }

  private static void assertColumnNotFound(SQLException error, int line, int column) {
    SQLException original =
        assertInstanceOf(SQLException.class, placed(error, line, column).getCause());
    assertThat(error.getSQLState()).isEqualTo(original.getSQLState()).isEqualTo("42S22");
    assertThat(error.getErrorCode())
        .isEqualTo(original.getErrorCode())
        .isEqualTo(H2_COLUMN_NOT_FOUND);
  }

  @Test
  void aMistakeThatTheDriverFinds() throws SQLException {
    SQLException error = failure("SELECT val FROM a ROLLING MATCH b\nUSING (id) ROLL a.time");
    assertThat(placed(error, 2, 17).reason()).endsWith("ROLL left_value TO master_value.");
  }

  @Test
  void aMistakeThatTheDatabaseFindsInTheClause() throws SQLException {
    assertColumnNotFound(
        failure("SELECT val FROM a ROLLING MATCH b\nON a.id = b.nosuch ROLL time"), 2, 4);
  }

  @Test
  void aMistakeThatTheDatabaseFindsInTheRewrittenStatement() throws SQLException {
    assertColumnNotFound(
        failure("SELECT val,\n nosuch FROM a ROLLING MATCH b USING (id) ROLL time"), 2, 2);
  }
}
