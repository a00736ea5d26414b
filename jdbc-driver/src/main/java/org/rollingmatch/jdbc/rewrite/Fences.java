package org.rollingmatch.jdbc.rewrite;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/**
 * Keeps H2 from giving wrong rows for a subquery, CTE or view. H2 moves the conditions of the outer
 * query into it. In doing so it loses a QUALIFY, changes what ROWNUM counts, and passes the LIMIT
 * of a UNION.
 *
 * <p>H2 moves nothing into a query that has an OFFSET, so such a query gets a <em>fence</em>:
 * {@code OFFSET 0 ROWS}, for a UNION on a SELECT around it.
 */
final class Fences {
  private static final Set<String> QUANTIFIERS = Set.of("ALL", "DISTINCT");
  private static final Set<String> BEFORE_TABLE = Set.of("FROM", "JOIN", "MATCH", "USING", ",");
  private static final Set<String> BEFORE_CTE = Set.of("WITH", "RECURSIVE", ",");
  private static final Set<String> LIMITS = Set.of("LIMIT", "OFFSET", "FETCH");

  /**
   * What stands within one pair of brackets, or is a whole statement.
   *
   * @param isTable whether it stands for a table, so that an outer query may bring conditions
   */
  private record Level(TokenRange range, boolean isTable) {}

  private final TokenList text;
  private final Edits edits;
  private final Deque<Level> open = new ArrayDeque<>();
  private final boolean isRecursive;
  private final BitSet rowNumbers = new BitSet();

  private Fences(TokenList text, Edits edits) {
    this.text = text;
    this.edits = edits;
    this.isRecursive =
        IntStream.range(0, text.size()).anyMatch(i -> text.is(i, "WITH", "RECURSIVE"));
    IntStream.range(0, text.size()).filter(i -> text.is(i, "ROWNUM")).forEach(rowNumbers::set);
  }

  /** Takes statements, or else the query of a view. */
  static void add(TokenList text, Edits edits, boolean isView) {
    new Fences(text, edits).addAll(isView);
  }

  private void addAll(boolean isView) {
    TokenRange rest = new TokenRange(0, text.size());
    while (rest.size() > 0) {
      TokenRange statement = new TokenRange(rest.from(), text.first(rest, i -> text.is(i, ";")));
      int as = text.first(statement, i -> text.is(i, "AS"));
      boolean definesView =
          as < statement.to()
              && text.is(statement.from(), "CREATE")
              && has(new TokenRange(statement.from(), as), i -> text.is(i, "VIEW"));
      open.push(
          definesView
              ? new Level(new TokenRange(as + 1, statement.to()), true)
              : new Level(statement, isView));
      rest = new TokenRange(Math.min(statement.to() + 1, text.size()), text.size());
    }
    while (!open.isEmpty()) {
      read(open.pop());
    }
  }

  private void read(Level level) {
    TokenRange range = level.range;
    boolean isQuery = isQuery(range);
    if (level.isTable && isQuery) {
      fence(range);
    }
    boolean inFrom = level.isTable && !isQuery;
    for (int i = range.from(); i < range.to(); i = text.after(i)) {
      if (text.is(i, "(")) {
        boolean inList = inFrom && (i == range.from() || text.get(i - 1).in(BEFORE_TABLE));
        open.push(new Level(text.inside(i), inList || isPlainCte(i)));
        mendIntersection(i);
      } else if (text.opens(i)) {
        open.push(new Level(text.inside(i), false));
      } else if ((text.is(i, "FROM") && !text.is(i - 1, "DISTINCT")) || text.is(i, "USING")) {
        inFrom = true;
      } else if (ExpressionScanner.endsClause(text, i)) {
        inFrom = false;
      }
    }
  }

  /** False for a join, and for a query that only stands in further parentheses. */
  private boolean isQuery(TokenRange range) {
    return text.get(range.from()).in(TokenList.QUERY_STARTS)
        || has(
            range, i -> isSetOperator(i) || text.is(i, "ORDER", "BY") || text.isKeyword(i, LIMITS));
  }

  /** Whether a parenthesis opens the query of a CTE that does not name itself. */
  private boolean isPlainCte(int opening) {
    int name = text.is(opening - 2, ")") ? text.before(opening - 2) : opening - 2;
    return text.is(opening - 1, "AS")
        && text.opensQuery(opening)
        && text.get(name - 1).in(BEFORE_CTE)
        && text.get(name).isName()
        && !(isRecursive
            && text.inside(opening)
                .tokens()
                .anyMatch(
                    i -> text.get(i).isName() && text.name(i).equalsIgnoreCase(text.name(name))));
  }

  private void fence(TokenRange query) {
    List<TokenRange> parts = withArms(query);
    boolean combines = parts.stream().anyMatch(part -> has(part, this::isSetOperator));
    boolean limited = parts.stream().anyMatch(this::isLimited);
    boolean countsRows =
        parts.stream().anyMatch(part -> has(part, i -> text.is(i, "QUALIFY")))
            || rowNumbers.previousSetBit(query.to() - 1) >= query.from();
    if (combines && (limited || countsRows)) {
      edits.surround(query, "SELECT * FROM (", ") OFFSET 0 ROWS");
    } else if (countsRows && !limited) {
      edits.surround(
          new TokenRange(query.from(), text.first(query, i -> text.is(i, "FOR", "UPDATE"))),
          "",
          " OFFSET 0 ROWS");
    }
  }

  /** A query, and those in parentheses that it consists of. */
  private List<TokenRange> withArms(TokenRange query) {
    List<TokenRange> parts = new ArrayList<>(List.of(query));
    for (int p = 0; p < parts.size(); p++) {
      TokenRange part = parts.get(p);
      for (int i = part.from(); i < part.to(); i = text.after(i)) {
        boolean afterOperator =
            isSetOperator(i - 1) || (isSetOperator(i - 2) && text.get(i - 1).in(QUANTIFIERS));
        if (text.is(i, "(") && (i == part.from() || afterOperator || text.is(i - 1, ")"))) {
          parts.add(text.inside(i));
        }
      }
    }
    return parts;
  }

  /** H2 also repeats the rows of an INTERSECT whose second query has a LIMIT. */
  private void mendIntersection(int opening) {
    if (text.is(opening - 1, "INTERSECT") && isLimited(text.inside(opening))) {
      edits.surround(new TokenRange(opening, text.after(opening)), "SELECT * FROM ", "");
    }
  }

  private boolean isSetOperator(int index) {
    return text.isKeyword(index, QueryBlocks.SET_OPERATORS) && !text.is(index - 1, "*");
  }

  private boolean isLimited(TokenRange query) {
    return has(
        query,
        i -> text.isKeyword(i, LIMITS) || (text.is(i, "SELECT", "TOP") && !text.is(i + 2, ",")));
  }

  private boolean has(TokenRange range, IntPredicate test) {
    return text.first(range, test) < range.to();
  }
}
