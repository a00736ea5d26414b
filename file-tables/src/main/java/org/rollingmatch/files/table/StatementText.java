package org.rollingmatch.files.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;

/**
 * What can be learnt from a statement's tokens before H2 has parsed it. A file is opened during
 * parsing, so this is the only guide to the columns that its first pass should load.
 */
public final class StatementText {
  private static final SqlDialect H2 =
      new SqlDialect(SqlDialect.Family.H2, SqlDialect.Fold.UPPER, true);
  private static final Set<String> BEFORE_WILDCARD = Set.of("SELECT", "DISTINCT", "ALL", ".", ",");

  private final String sql;

  /** The test of {@link #mayRead}, made at its first call. */
  private volatile @Nullable Predicate<String> mayReadName;

  public StatementText(String sql) {
    this.sql = sql.toUpperCase(Locale.ROOT);
  }

  boolean isSame(StatementText other) {
    return sql.equals(other.sql);
  }

  /** Whether the statement probably reads a column of this name. A wrong guess only costs time. */
  boolean mayRead(String column) {
    if (mayReadName == null) {
      List<Token> tokens = SqlLexer.tokens(sql, H2);
      Set<String> words =
          tokens.stream().filter(Token::isName).map(t -> t.name(H2)).collect(Collectors.toSet());
      // The function ROLLING_MATCH, like a wildcard, reads columns that the text does not name.
      boolean readsAll = words.contains("ROLLING_MATCH");
      for (int i = 1; i < tokens.size(); i++) {
        readsAll |= tokens.get(i).is("*") && tokens.get(i - 1).in(BEFORE_WILDCARD);
      }
      mayReadName = readsAll ? name -> true : words::contains;
    }
    return mayReadName.test(column.toUpperCase(Locale.ROOT));
  }

  /** Whether a name may stand in the statement, or in a string that a function reads as SQL. */
  public boolean mayName(String name) {
    // Any other name may be written with escapes.
    return !name.matches("\\w+")
        || Pattern.compile("(?<![A-Z_])" + name.toUpperCase(Locale.ROOT) + "(?![A-Z0-9_])")
            .matcher(sql)
            .find();
  }

  /** Whether the statement may list columns from H2's catalog. */
  public boolean readsCatalog() {
    return sql.contains("COLUMNS") && (sql.contains("INFORMATION_SCHEMA") || sql.contains("SHOW"));
  }

  /**
   * The names of the CTEs that the statement defines. That includes those in a string that starts
   * with a parenthesis, which is how a function is given a query.
   */
  public List<String> cteNames() {
    if (!sql.contains("WITH")) {
      return List.of();
    }
    List<String> found = new ArrayList<>();
    TokenList tokens = new TokenList(sql, H2);
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.text().startsWith("'(")) {
        String quotedQuery = token.text().substring(1).replace("''", "'");
        found.addAll(new StatementText(quotedQuery).cteNames());
      } else if (token.is("WITH")) {
        addCteNames(tokens, tokens.is(i + 1, "RECURSIVE") ? i + 2 : i + 1, found);
      }
    }
    return found;
  }

  /** Reads {@code name [(columns)] AS (query), ...} from the token {@code first} on. */
  private static void addCteNames(TokenList tokens, int first, List<String> found) {
    int name = first;
    while (true) {
      int as = tokens.is(name + 1, "(") ? tokens.after(name + 1) : name + 1;
      if (!tokens.is(as, "AS", "(")) {
        return;
      }
      found.add(tokens.name(name));
      int afterQuery = tokens.after(as + 1);
      if (!tokens.is(afterQuery, ",")) {
        return;
      }
      name = afterQuery + 1;
    }
  }
}
