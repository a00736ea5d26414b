package org.rollingmatch.core.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.rollingmatch.core.MatchException;

/**
 * A statement's tokens, with its brackets paired and its parameters numbered. Tokens are addressed
 * by index, and looking before the first or after the last is allowed. A <i>group</i> is a pair of
 * brackets with all that is between them.
 */
public final class TokenList {
  private static final int MOST_QUOTED_CHARS = 80;
  private static final Set<String> OPENING = Set.of("(", "[", "{");
  private static final Set<String> CLOSING = Set.of(")", "]", "}");
  public static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE");
  private static final Set<String> AFTER_QUERY =
      Set.of(")", "UNION", "EXCEPT", "INTERSECT", "MINUS", "ORDER", "LIMIT", "OFFSET", "FETCH");

  private final String sql;
  private final SqlDialect dialect;
  private final List<Token> tokens;
  private final Token end;

  /**
   * For a bracket, the index of its partner; for a parameter, its number. An opening bracket
   * without a partner has the size of the list, and a closing one 0.
   */
  private final int[] links;

  private int depth;
  private int parameterCount;

  public TokenList(String sql, SqlDialect dialect) {
    this.sql = sql;
    this.dialect = dialect;
    this.tokens = SqlLexer.tokens(sql, dialect);
    this.end = new Token(Token.Kind.END, "", sql.length());
    this.links = new int[tokens.size()];
    Deque<Integer> open = new ArrayDeque<>();
    int unnumbered = 0;
    for (int i = 0; i < links.length; i++) {
      Token token = tokens.get(i);
      if (opens(i)) {
        open.push(i);
        links[i] = links.length;
        depth = Math.max(depth, open.size());
      } else if (closes(i) && !open.isEmpty()) {
        links[i] = open.pop();
        links[links[i]] = i;
      } else if (token.kind() == Token.Kind.PARAMETER) {
        String digits = token.text().substring(1);
        links[i] = digits.isEmpty() ? ++unnumbered : number(digits);
        parameterCount = Math.max(parameterCount, links[i]);
      }
    }
  }

  /** A parameter's number. One too long to parse becomes a number that any limit refuses. */
  private static int number(String digits) {
    return digits.length() > 6 ? Integer.MAX_VALUE : Integer.parseInt(digits);
  }

  public String sql() {
    return sql;
  }

  public SqlDialect dialect() {
    return dialect;
  }

  public int size() {
    return tokens.size();
  }

  /** A token; outside the statement, the end. */
  public Token get(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : end;
  }

  /** Whether these words or symbols stand in a row from an index on. */
  public boolean is(int index, String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!get(index + i).is(words[i])) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether a token is one of some words, and not a name that is spelt alike: a label or column.
   */
  public boolean isKeyword(int index, Set<String> words) {
    return get(index).in(words)
        && !is(index - 1, ".")
        && !(is(index - 1, "AS") && !is(index - 2, "."));
  }

  /** The name that a word or quoted name stands for, as the database stores it. */
  public String name(int index) {
    return get(index).name(dialect);
  }

  public boolean opens(int index) {
    return get(index).kind() == Token.Kind.SYMBOL && OPENING.contains(get(index).text());
  }

  public boolean closes(int index) {
    return get(index).kind() == Token.Kind.SYMBOL && CLOSING.contains(get(index).text());
  }

  /** The index after a token, or after the whole group that it opens. */
  public int after(int index) {
    return opens(index) ? Math.min(links[index] + 1, size()) : index + 1;
  }

  /** The index before a token, or before the whole group that it closes. */
  public int before(int index) {
    return (closes(index) ? links[index] : index) - 1;
  }

  /** The opening bracket of the innermost group around a token, or -1. */
  public int enclosing(int index) {
    int i = before(index);
    while (i >= 0 && !opens(i)) {
      i = before(i);
    }
    return i;
  }

  /** The first token of a range, outside brackets, that passes a test; or the range's end. */
  public int first(TokenRange range, IntPredicate test) {
    int i = range.from();
    while (i < range.to() && !test.test(i)) {
      i = after(i);
    }
    return Math.min(i, range.to());
  }

  /** The tokens between an opening bracket and its partner. */
  public TokenRange inside(int opening) {
    return new TokenRange(opening + 1, links[opening]);
  }

  /** Whether a parenthesis opens a query, and not a join or an expression. */
  public boolean opensQuery(int index) {
    if (!is(index, "(")) {
      return false;
    } else if (is(index + 1, "(")) {
      return get(after(index + 1)).in(AFTER_QUERY) && opensQuery(index + 1);
    }
    return get(index + 1).in(QUERY_STARTS) && !is(index + 1, "TABLE", "(");
  }

  /** Cuts a range at the commas outside brackets. */
  public List<TokenRange> items(TokenRange range) {
    List<TokenRange> items = new ArrayList<>();
    int start = range.from();
    for (int i = start; i < range.to(); i = after(i)) {
      if (is(i, ",")) {
        items.add(new TokenRange(start, i));
        start = i + 1;
      }
    }
    items.add(new TokenRange(start, range.to()));
    return items;
  }

  /** The deepest nesting of brackets. */
  public int depth() {
    return depth;
  }

  /** The number of the parameter at an index, counting from 1. */
  public int parameterNumber(int index) {
    return links[index];
  }

  public int parameterCount() {
    return parameterCount;
  }

  /** The text of a range that is not empty, from its first token to its last. */
  public String text(TokenRange range) {
    return sql.substring(get(range.from()).start(), get(range.to() - 1).end());
  }

  /** The user's own text of a range, shortened for a message. */
  public String quote(TokenRange range) {
    if (range.size() <= 0 || range.from() >= size()) {
      return "the end of the statement";
    }
    String text = text(range).replaceAll("\\s+", " ");
    return text.length() <= MOST_QUOTED_CHARS ? text : text.substring(0, MOST_QUOTED_CHARS) + "...";
  }

  /** An error, with the place of a token. */
  public MatchException at(int index, MatchException error) {
    return atOffset(get(index).start(), error);
  }

  /** An error, with the place of a character. */
  public MatchException atOffset(int offset, MatchException error) {
    int line = 1 + (int) sql.substring(0, offset).chars().filter(c -> c == '\n').count();
    return error.at(line, offset - sql.lastIndexOf('\n', offset - 1));
  }
}
