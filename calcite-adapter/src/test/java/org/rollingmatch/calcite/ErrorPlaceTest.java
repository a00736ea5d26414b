package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.junit.jupiter.api.Test;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;

/** An error that names a line and column has them as fields of its cause. */
class ErrorPlaceTest {
  @Test
  void contradictoryOptionsHaveThePlaceOfThePartAtFault() throws SQLException {
    try (Database database = Database.seed()) {
      String sql =
          "SELECT val FROM a ROLLING MATCH b USING (id) ROLL time\nWITHIN 2 FORWARD WITH AUDIT";
      SQLException error = assertThrows(SQLException.class, () -> database.rows(sql));
      assertThat(error.getMessage()).endsWith("with NEAREST. (line 2, column 8)");
      assertThat(assertInstanceOf(MatchException.class, error.getCause()).place())
          .contains(new MatchException.Place(2, 8));
    }
  }

  @Test
  void anErrorKeepsItsCauseWhenItGetsAPlace() {
    SQLException original = new SQLException("The source is down");
    MatchException placed =
        BoundClause.locate(
            Fault.UNSUPPORTED.error("No answer.").causedBy(original),
            List.of(),
            new SqlIdentifier("K", new SqlParserPos(3, 5)));
    assertThat(placed.place()).contains(new MatchException.Place(3, 5));
    assertThat(placed.getCause()).isSameAs(original);
  }
}
