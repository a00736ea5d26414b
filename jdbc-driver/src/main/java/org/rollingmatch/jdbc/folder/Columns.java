package org.rollingmatch.jdbc.folder;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.syntax.Cte;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/** Asks for the labels of columns within one statement, without running anything. */
record Columns(TokenList text, Edits edits, QueryBlocks blocks, Describer describer) {
  /** Gives the labels of a query, which may hold matches. */
  interface Describer {
    List<String> labels(String query) throws SQLException;
  }

  /** The labels of a select list over a part of a block's FROM clause. */
  List<String> labels(String selectList, TokenRange from) throws SQLException {
    List<Cte> visible =
        blocks.ctes().stream()
            .filter(cte -> cte.scope().contains(from.from()) && cte.range().to() <= from.from())
            .sorted(Comparator.comparingInt(cte -> cte.range().from()))
            .toList();
    StringJoiner with =
        new StringJoiner(
                ", ", visible.stream().anyMatch(Cte::recursive) ? "WITH RECURSIVE " : "WITH ", " ")
            .setEmptyValue("");
    visible.forEach(cte -> with.add(edits.render(cte.range())));
    return describer.labels(with + "SELECT " + selectList + " FROM " + edits.render(from));
  }

  /** The clause of a block that starts with a word and BY, without those. It may be empty. */
  TokenRange clause(QueryBlock block, String word) {
    int limit = block.range().to();
    int start = text.first(block.range(), i -> text.is(i, word, "BY")) + 2;
    if (start >= limit) {
      return new TokenRange(limit, limit);
    }
    return new TokenRange(
        start,
        text.first(
            new TokenRange(start, limit),
            i ->
                (ExpressionScanner.endsClause(text, i) && !text.is(i - 1, "WITHIN"))
                    || text.is(i, "WITH", "DATA")
                    || text.is(i, "WITH", "NO")));
  }
}
