package org.rollingmatch.jdbc.rewrite;

import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.jdbc.bind.Edits;

/** Spells differently the SQL for which H2 is known to give wrong rows. */
public final class H2Detours {
  private static final Pattern MAY_NEED =
      Pattern.compile("(?i)QUALIFY|ROWNUM|UNION|EXCEPT|INTERSECT|MINUS|\\b(IN|OR)\\b");

  private static final int MOST_DEPTH = 1_000;

  private H2Detours() {}

  /**
   * Takes any statements without a match.
   *
   * @param known a SQL function that gives back a truth value, and refuses NULL
   */
  public static String inStatements(String sql, SqlDialect dialect, String known) {
    return rewrite(
        sql,
        dialect,
        (text, edits) -> {
          RowLists.guardNegated(text, edits, known);
          add(text, edits);
        });
  }

  /** Fences the query of a view, before it goes to {@link #inStatements}. */
  public static String inView(String sql, SqlDialect dialect) {
    return rewrite(sql, dialect, (text, edits) -> Fences.add(text, edits, true));
  }

  private static String rewrite(
      String sql, SqlDialect dialect, BiConsumer<TokenList, Edits> detours) {
    if (!MAY_NEED.matcher(sql).find()) {
      return sql;
    }
    TokenList text = new TokenList(sql, dialect);
    Edits edits = new Edits(text);
    detours.accept(text, edits);
    if (!edits.isEmpty() && text.depth() > MOST_DEPTH) {
      throw Fault.TOO_LARGE.error(
          "The statement has over %,d levels of parentheses. Store a part of it in a table.",
          MOST_DEPTH);
    }
    return edits.isEmpty() ? sql : edits.renderAll();
  }

  static void add(TokenList text, Edits edits) {
    Fences.add(text, edits, false);
    RowLists.add(text, edits);
  }
}
