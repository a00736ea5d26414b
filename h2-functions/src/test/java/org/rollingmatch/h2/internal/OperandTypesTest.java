package org.rollingmatch.h2.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperandTypesTest {
  @ParameterizedTest
  @ValueSource(strings = {"INTEGER", "NUMERIC(5, 2)", "DOUBLE PRECISION", "DATE", "INTERVAL DAY"})
  void aSampleIsAConstantWithTheTypeOfAColumn(String type) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (x " + type + ")");
      SessionLocal session = (SessionLocal) ((JdbcConnection) connection).getSession();
      String sql = "SELECT %s, x, CASE 0 WHEN 0 THEN x ELSE CAST(x AS VARCHAR) END FROM t";
      List<Expression> items =
          ((Query) session.prepare(sql.formatted(OperandTypes.sample("x")))).getExpressions();
      assertThat(items.get(0).isConstant()).isTrue();
      assertThat(OperandTypes.of(items.get(0).getValue(session)))
          .isEqualTo(items.get(1).getType())
          .isEqualTo(items.get(2).getType());
    }
  }
}
