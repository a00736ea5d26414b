package org.rollingmatch.jdbc.backend;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/**
 * Tells which variables of an H2 session were never set. H2 forgets one that is set to NULL, so the
 * assignments are noted as statements go by.
 */
public final class SessionVariables implements ParsedStatement.Variables {
  private final Database database;
  private final Set<String> assigned = ConcurrentHashMap.newKeySet();

  public SessionVariables(Database database) {
    this.database = database;
  }

  /** Notes the variables that a statement sets: by SET, the function SET, or :=. */
  public void note(String sql) throws SQLException {
    if (sql.indexOf('@') < 0
        || database.connection().isClosed()
        || !database.dialect().has(SqlDialect.Ability.VARIABLES)) {
      return;
    }
    SqlDialect dialect = database.dialect();
    List<Token> tokens = SqlLexer.tokens(sql, dialect);
    for (int i = 1; i + 2 < tokens.size(); i++) {
      boolean afterSet =
          tokens.get(i - 1).is("SET")
              || (i > 1 && tokens.get(i - 1).is("(") && tokens.get(i - 2).is("SET"));
      if (tokens.get(i).is("@")
          && tokens.get(i + 1).isName()
          && (afterSet || tokens.get(i + 2).is(":"))) {
        assigned.add(tokens.get(i + 1).name(dialect));
      }
    }
  }

  @Override
  public boolean isUnset(String name) throws SQLException {
    SqlDialect dialect = database.dialect();
    return assigned.stream().noneMatch(each -> dialect.same(each, name))
        && database.betweenMatches(() -> isNull(name));
  }

  private boolean isNull(String name) throws SQLException {
    try (Statement statement = database.connection().createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT @" + SqlDialect.quote(name) + " IS NOT DISTINCT FROM NULL")) {
      return row.next() && row.getBoolean(1);
    }
  }
}
