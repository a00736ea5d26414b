package org.rollingmatch.jdbc.backend;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/**
 * Tells which variables of an H2 session were never set. H2 forgets one that is set to NULL, so the
 * assignments are noted as statements go by.
 */
public final class SessionVariables implements ParsedStatement.Variables {
  private static final TokenList NO_TOKENS = new TokenList("", SqlDialect.STANDARD);
  private static final String SET_BY_FUNCTION = "ROLLING_MATCH_WARNING";

  private final Database database;
  private final Set<String> assigned = ConcurrentHashMap.newKeySet();
  private volatile boolean strict;

  public SessionVariables(Database database) {
    this.database = database;
  }

  /** From now on, {@link #check} refuses every variable that was never set. */
  public void beStrict() {
    strict = true;
  }

  private TokenList tokensIfAny(String sql) throws SQLException {
    boolean any =
        sql.indexOf('@') >= 0
            && !database.connection().isClosed()
            && database.dialect().has(SqlDialect.Ability.VARIABLES);
    return any ? new TokenList(sql, database.dialect()) : NO_TOKENS;
  }

  private static IntStream variables(TokenList text) {
    return IntStream.range(0, text.size()).filter(i -> text.is(i, "@") && text.get(i + 1).isName());
  }

  /** Whether the variable at an index is set there: by SET, the function SET, or :=. */
  private static boolean isTarget(TokenList text, int i) {
    return text.is(i - 1, "SET") || text.is(i - 2, "SET", "(") || text.is(i + 2, ":");
  }

  /** Notes the variables that a statement sets. */
  public void note(String sql) throws SQLException {
    TokenList text = tokensIfAny(sql);
    variables(text).filter(i -> isTarget(text, i)).forEach(i -> assigned.add(text.name(i + 1)));
  }

  /**
   * If strict, refuses SQL that reads a variable which nothing set. Call it before {@link #note}.
   */
  public void check(String sql) throws SQLException {
    TokenList text = strict ? tokensIfAny(sql) : NO_TOKENS;
    Set<String> setHere = new HashSet<>(Set.of(SET_BY_FUNCTION));
    for (int i : variables(text).toArray()) {
      String name = text.name(i + 1).toUpperCase(Locale.ROOT);
      if (!isTarget(text, i) && !setHere.contains(name) && isUnset(text.name(i + 1))) {
        throw Fault.UNKNOWN_COLUMN
            .error(
                "The variable @%1$s was never set. Check its name, add --set %1$s=VALUE, or run SET"
                    + " @%1$s = ... first.",
                text.get(i + 1).text())
            .toSqlException();
      } else if (isTarget(text, i) && !text.is(0, "SET")) {
        setHere.add(name);
      }
    }
    for (int i = 0; i < text.size(); i++) {
      if (text.is(i, "ROLLING_MATCH", "(")) {
        for (TokenRange argument : text.items(text.inside(i + 1))) {
          String quoted = text.get(argument.from()).text();
          check(
              quoted.length() > 2 && quoted.startsWith("'")
                  ? quoted.substring(1, quoted.length() - 1).replace("''", "'")
                  : "");
        }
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
