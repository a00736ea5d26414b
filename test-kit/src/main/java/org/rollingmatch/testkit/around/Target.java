package org.rollingmatch.testkit.around;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.Dice;

/** A database that holds the {@link Tables}. */
public interface Target extends AutoCloseable {
  /** A statement that can be executed many times. */
  interface Prepared extends AutoCloseable {
    /** The rows of a query; or else one row, which holds the number of rows changed. */
    List<List<@Nullable Object>> execute(List<Object> parameters) throws SQLException;

    /** Has a join fail if the database plans it so badly that it takes seconds. */
    default void giveUpIfSlow() throws SQLException {}

    @Override
    default void close() throws SQLException {}
  }

  Prepared prepare(String sql) throws SQLException;

  /**
   * A database with the same tables, for a front end that is slow or at times wrong with plain
   * joins. A match may agree with the join there, or else with the join here.
   */
  default Optional<Target> reference() {
    return Optional.empty();
  }

  /** Called before each random statement, to change the session in ways that must not matter. */
  default void vary(Dice dice) throws SQLException {}

  default List<List<@Nullable Object>> run(String sql) throws SQLException {
    try (Prepared statement = prepare(sql)) {
      return statement.execute(List.of());
    }
  }

  @Override
  default void close() throws SQLException {}
}
