package org.rollingmatch.jdbc.rewrite;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;

/**
 * Keeps H2 from giving wrong rows for a subquery, CTE or view. H2 moves the conditions of the outer
 * query into it. In doing so it loses a QUALIFY, changes what ROWNUM counts, and passes the LIMIT
 * of a UNION.
 *
 * <p>H2 moves nothing into a query that has an OFFSET, so such a query gets a <em>fence</em>:
 * {@code OFFSET 0 ROWS}.
 */
public final class Fences {
  private static final Pattern MAY_NEED =
      Pattern.compile("(?i)QUALIFY|ROWNUM|UNION|EXCEPT|INTERSECT|MINUS");
  private static final Set<String> SET_OPERATORS = Set.of("UNION", "EXCEPT", "INTERSECT", "MINUS");
  private static final Set<String> LIMITS = Set.of("LIMIT", "OFFSET", "FETCH");

  /**
   * What stands within one pair of brackets, or is a whole statement.
   *
   * @param readByOthers whether an outer query may bring conditions
   * @param limitedAbove whether it is an arm of a query that has a LIMIT
   */
  private record Level(TokenRange range, boolean readByOthers, boolean limitedAbove) {}

  private final TokenList text;
  private final Edits edits;
  private final Deque<Level> open = new ArrayDeque<>();
  private boolean added;

  private Fences(TokenList text, Edits edits) {
    this.text = text;
    this.edits = edits;
  }

  /** Statements with the fences that they need. */
  public static String inStatements(String sql, SqlDialect dialect) {
    return rewrite(sql, dialect, false);
  }

  /** The same for the query of a view. */
  public static String inView(String sql, SqlDialect dialect) {
    return rewrite(sql, dialect, true);
  }

  private static String rewrite(String sql, SqlDialect dialect, boolean isView) {
    if (!MAY_NEED.matcher(sql).find()) {
      return sql;
    }
    TokenList text = new TokenList(sql, dialect);
    Edits edits = new Edits(text);
    return new Fences(text, edits).addAll(isView)
        ? sql.substring(0, text.get(0).start()) + edits.render(new TokenRange(0, text.size()))
        : sql;
  }

  static void add(TokenList text, Edits edits) {
    if (text.dialect().has(SqlDialect.Ability.QUALIFY_AND_MINUS)) {
      new Fences(text, edits).addAll(false);
    }
  }

  private boolean addAll(boolean isView) {
    for (TokenRange statement : split(new TokenRange(0, text.size()), i -> text.is(i, ";"))) {
      int as = text.first(statement, i -> text.is(i, "AS"));
      boolean definesView =
          text.is(statement.from(), "CREATE")
              && has(new TokenRange(statement.from(), as), i -> text.is(i, "VIEW"));
      open.push(new Level(statement, isView || definesView, false));
    }
    while (!open.isEmpty()) {
      read(open.pop());
    }
    return added;
  }

  private void read(Level level) {
    List<TokenRange> arms =
        split(level.range, i -> text.isKeyword(i, SET_OPERATORS) && !text.is(i - 1, "*"));
    boolean limited = has(level.range, i -> text.isKeyword(i, LIMITS));
    boolean cut = level.readByOthers && (limited || level.limitedAbove);
    for (TokenRange arm : arms) {
      int start =
          text.first(
              arm, i -> text.is(i, "SELECT") || (text.is(i, "TABLE") && text.get(i + 1).isName()));
      for (int i = arm.from(); i < arm.to(); i = text.after(i)) {
        if (text.opens(i)) {
          open.push(new Level(text.inside(i), true, cut && start == arm.to()));
        }
      }
      boolean fenced = text.is(start + 1, "TOP") || (limited && arms.size() == 1);
      if (level.readByOthers && start < arm.to() && !fenced && (cut || countsRows(arm))) {
        fence(new TokenRange(start, arm.to()), arms.size() > 1);
      }
    }
  }

  private boolean countsRows(TokenRange query) {
    return has(query, i -> text.is(i, "QUALIFY"))
        || query.tokens().anyMatch(i -> text.is(i, "ROWNUM"));
  }

  /** The ORDER BY and LIMIT after the last arm of a UNION are not that arm's own. */
  private void fence(TokenRange query, boolean isArm) {
    int end =
        text.first(
            query,
            i ->
                text.is(i, "FOR", "UPDATE")
                    || (isArm && (text.is(i, "ORDER", "BY") || text.isKeyword(i, LIMITS))));
    edits.surround(
        new TokenRange(query.from(), end), isArm ? "(" : "", " OFFSET 0 ROWS" + (isArm ? ")" : ""));
    added = true;
  }

  private boolean has(TokenRange range, IntPredicate test) {
    return text.first(range, test) < range.to();
  }

  private List<TokenRange> split(TokenRange range, IntPredicate separator) {
    List<TokenRange> parts = new ArrayList<>();
    for (int from = range.from(); from < range.to(); from = parts.get(parts.size() - 1).to() + 1) {
      parts.add(new TokenRange(from, text.first(new TokenRange(from, range.to()), separator)));
    }
    return parts;
  }
}
