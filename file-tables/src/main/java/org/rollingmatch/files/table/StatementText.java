package org.rollingmatch.files.table;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.Token;

/** What the words of a statement tell before H2 has parsed it. */
public final class StatementText {
  private static final SqlDialect H2 =
      new SqlDialect(SqlDialect.Family.H2, SqlDialect.Fold.UPPER, true);
  private static final Set<String> BEFORE_WILDCARD = Set.of("SELECT", "DISTINCT", "ALL", ".", ",");

  private final String sql;
  private @Nullable Predicate<String> names;

  public StatementText(String sql) {
    this.sql = sql.toUpperCase(Locale.ROOT);
  }

  /** Whether the statement probably reads a column of this name. A wrong guess only costs time. */
  boolean mayRead(String column) {
    if (names == null) {
      List<Token> tokens = SqlLexer.tokens(sql, H2);
      Set<String> words =
          tokens.stream().filter(Token::isName).map(t -> t.name(H2)).collect(Collectors.toSet());
      boolean all = words.contains("ROLLING_MATCH");
      for (int i = 1; i < tokens.size(); i++) {
        all |= tokens.get(i).is("*") && tokens.get(i - 1).in(BEFORE_WILDCARD);
      }
      names = all ? name -> true : words::contains;
    }
    return names.test(column.toUpperCase(Locale.ROOT));
  }

  /** Whether the statement may list columns from H2's catalog. */
  public boolean readsCatalog() {
    return sql.contains("COLUMNS") && (sql.contains("INFORMATION_SCHEMA") || sql.contains("SHOW"));
  }

  /** The names that WITH defines, also in a query that a function takes as text. */
  public List<String> cteNames() {
    List<String> found = new ArrayList<>();
    List<Token> tokens = sql.contains("WITH") ? SqlLexer.tokens(sql, H2) : List.of();
    int[] after = afterParentheses(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.text().startsWith("'(")) {
        found.addAll(new StatementText(token.text().substring(1).replace("''", "'")).cteNames());
      } else if (token.is("WITH")) {
        int name = is(tokens, i + 1, "RECURSIVE") ? i + 2 : i + 1;
        while (true) {
          int as = is(tokens, name + 1, "(") ? after[name + 1] : name + 1;
          if (!is(tokens, as, "AS") || !is(tokens, as + 1, "(")) {
            break;
          }
          found.add(tokens.get(name).name(H2));
          name = is(tokens, after[as + 1], ",") ? after[as + 1] + 1 : tokens.size();
        }
      }
    }
    return found;
  }

  /** For each opening parenthesis, the position after the one that closes it. */
  private static int[] afterParentheses(List<Token> tokens) {
    int[] after = new int[tokens.size()];
    Arrays.fill(after, tokens.size());
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (is(tokens, i, "(")) {
        open.push(i);
      } else if (is(tokens, i, ")") && !open.isEmpty()) {
        after[open.pop()] = i + 1;
      }
    }
    return after;
  }

  private static boolean is(List<Token> tokens, int position, String token) {
    return position < tokens.size() && tokens.get(position).is(token);
  }
}
