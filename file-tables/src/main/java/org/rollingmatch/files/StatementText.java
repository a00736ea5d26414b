package org.rollingmatch.files;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the words of a statement tell before H2 has parsed it. */
final class StatementText {
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\r\\n]*+|//[^\\r\\n]*+|/\\*.*?\\*/|\\$\\$.*?\\$\\$|'[^']*+'(?:'[^']*+')*+"
              + "|\"[^\"]*+\"(?:\"[^\"]*+\")*+|`[^`]*+`|[\\p{L}\\p{N}_$]++|\\S",
          Pattern.DOTALL);
  private static final Set<String> BEFORE_WILDCARD = Set.of("SELECT", "DISTINCT", "ALL", ".", ",");

  private final String sql;
  private @Nullable Predicate<String> names;

  StatementText(String sql) {
    this.sql = sql.toUpperCase(Locale.ROOT);
  }

  /** Whether the statement probably reads a column of this name. A wrong guess only costs time. */
  boolean mayRead(String column) {
    if (names == null) {
      List<String> tokens = tokens(sql);
      Set<String> words = tokens.stream().map(StatementText::unquote).collect(Collectors.toSet());
      boolean all = words.contains("ROLLING_MATCH");
      for (int i = 1; i < tokens.size(); i++) {
        all |= tokens.get(i).equals("*") && BEFORE_WILDCARD.contains(tokens.get(i - 1));
      }
      names = all ? name -> true : words::contains;
    }
    return names.test(column.toUpperCase(Locale.ROOT));
  }

  /** Whether the statement may list columns from H2's catalog. */
  boolean readsCatalog() {
    return sql.contains("COLUMNS") && (sql.contains("INFORMATION_SCHEMA") || sql.contains("SHOW"));
  }

  /** The names that WITH defines, also in a query that a function takes as text. */
  List<String> cteNames() {
    List<String> found = new ArrayList<>();
    List<String> tokens = sql.contains("WITH") ? tokens(sql) : List.of();
    int[] after = afterParentheses(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      if (token.startsWith("'(")) {
        found.addAll(new StatementText(unquote(token)).cteNames());
      } else if (token.equals("WITH")) {
        int name = is(tokens, i + 1, "RECURSIVE") ? i + 2 : i + 1;
        while (true) {
          int as = is(tokens, name + 1, "(") ? after[name + 1] : name + 1;
          if (!is(tokens, as, "AS") || !is(tokens, as + 1, "(")) {
            break;
          }
          found.add(unquote(tokens.get(name)));
          name = is(tokens, after[as + 1], ",") ? after[as + 1] + 1 : tokens.size();
        }
      }
    }
    return found;
  }

  /** For each opening parenthesis, the position after the one that closes it. */
  private static int[] afterParentheses(List<String> tokens) {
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

  private static boolean is(List<String> tokens, int position, String token) {
    return position < tokens.size() && tokens.get(position).equals(token);
  }

  private static List<String> tokens(String sql) {
    return TOKEN
        .matcher(sql)
        .results()
        .map(MatchResult::group)
        .filter(t -> !t.startsWith("--") && !t.startsWith("//") && !t.startsWith("/*"))
        .toList();
  }

  private static String unquote(String token) {
    String quote = token.substring(0, 1);
    return token.length() > 1 && "\"`'".contains(quote)
        ? token.substring(1, token.length() - 1).replace(quote + quote, quote)
        : token;
  }
}
