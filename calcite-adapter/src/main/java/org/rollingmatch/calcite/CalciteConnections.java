package org.rollingmatch.calcite;

import com.google.common.base.Throwables;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.schema.SchemaPlus;

/** Opens Calcite connections on which SQL may hold the clause. */
public final class CalciteConnections {
  private static final String PREFIX = org.apache.calcite.jdbc.Driver.CONNECT_STRING_PREFIX;

  private CalciteConnections() {}

  /**
   * Opens a connection. Its root schema is that of {@code unwrap(CalciteConnection.class)}.
   *
   * @param url Calcite's own URL, such as {@code jdbc:calcite:model=model.json}
   */
  public static Connection open(String url, Properties properties) throws SQLException {
    if (!url.startsWith(PREFIX)) {
      throw new SQLException("A Calcite URL starts with " + PREFIX, "08001");
    }
    try {
      Connection connection =
          new org.apache.calcite.jdbc.Driver()
              .withPrepareFactory(RollingMatchPrepare::new)
              .connect(url, properties);
      SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
      RollingMatchView.adoptModelViews(CalciteSchema.from(root));
      return JdbcReporting.wrap(connection);
    } catch (RuntimeException e) {
      throw new SQLException(e.getMessage() + ": " + Throwables.getRootCause(e), "08001", e);
    }
  }
}
