package org.rollingmatch.jdbc;

import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.jdbc.backend.Translation;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/**
 * SQL that the user has given, once it has been read.
 *
 * @param match empty if the statement is the database's own
 * @param passed the text for the inner driver in that case
 */
record UserStatement(
    String sql, Translation translation, Optional<ParsedStatement> match, @Nullable String passed) {
  /** Null in place of SQL, which the inner driver refuses. */
  static final UserStatement MISSING =
      new UserStatement("", new Translation.None(""), Optional.empty(), null);

  /** Something that the inner driver does with a text. */
  interface Pass<T> {
    T with(@Nullable String sql) throws SQLException;
  }

  /** Has the inner driver prepare the statement. */
  <T> T prepare(Pass<T> pass) throws SQLException {
    try {
      return pass.with(passed);
    } catch (SQLException e) {
      throw translation.explain(e);
    }
  }
}
