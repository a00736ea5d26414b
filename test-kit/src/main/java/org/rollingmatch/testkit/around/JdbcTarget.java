package org.rollingmatch.testkit.around;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.Results;

/** A {@link Target} behind a connection, which it closes. */
public final class JdbcTarget implements Target {
  private final Connection connection;
  private final List<String> settings;
  private String setting = "";
  private @Nullable JdbcTarget other;

  /**
   * Takes a connection, and runs some definitions on it.
   *
   * @param settings statements, one of which is run before each random statement. The first is the
   *     plainest
   */
  public JdbcTarget(Connection connection, List<String> definitions, List<String> settings)
      throws SQLException {
    this.connection = connection;
    this.settings = settings;
    for (String sql : definitions) {
      Results.run(connection, sql);
    }
  }

  /** Makes another database with the same tables the reference, and closes it with this one. */
  public JdbcTarget checkedAgainst(JdbcTarget reference) {
    other = reference;
    return this;
  }

  /** Auto-commit comes and goes, since a server is read in another way within a transaction. */
  @Override
  public void vary(Dice dice) throws SQLException {
    if (!settings.isEmpty()) {
      connection.setAutoCommit(true);
      setting = dice.pick(settings);
      Results.run(connection, setting);
      connection.setAutoCommit(!dice.oneIn(3));
    }
  }

  /** This database under its plainest setting: under lazy execution, H2 gets some joins wrong. */
  @Override
  public Optional<Target> reference() {
    if (other != null) {
      return Optional.of(other);
    } else if (settings.isEmpty() || setting.equals(settings.get(0))) {
      return Optional.empty();
    }
    return Optional.of(
        sql ->
            parameters -> {
              Results.run(connection, settings.get(0));
              try (Prepared statement = prepare(sql)) {
                statement.giveUpIfSlow();
                return statement.execute(parameters);
              } finally {
                Results.run(connection, setting);
              }
            });
  }

  @Override
  public Prepared prepare(String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    return new Prepared() {
      private boolean limited;

      @Override
      public List<List<@Nullable Object>> execute(List<Object> parameters) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
          statement.setObject(i + 1, parameters.get(i));
        }
        return statement.execute()
            ? rows(statement.getResultSet())
            : List.of(List.of(statement.getUpdateCount()));
      }

      @Override
      public void giveUpIfSlow() throws SQLException {
        limited = true;
        statement.setQueryTimeout(2);
      }

      @Override
      public void close() throws SQLException {
        try (statement) {
          // In H2 the timeout is the connection's.
          if (limited) {
            statement.setQueryTimeout(0);
          }
        }
      }
    };
  }

  private static List<List<@Nullable Object>> rows(ResultSet result) throws SQLException {
    try (result) {
      List<List<@Nullable Object>> rows = new ArrayList<>();
      int columns = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int c = 1; c <= columns; c++) {
          row.add(result.getString(c));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      if (other != null) {
        other.close();
      }
    }
  }
}
