package org.rollingmatch.jdbc.rewrite;

import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.MatchTarget;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/**
 * Puts a {@link Fences fence} around each use of a stored view that needs one, since its own text
 * is out of our reach. A match's input needs none: the match keeps conditions out of it.
 */
final class ViewFences {
  private static final Set<String> BEFORE_QUERY =
      ExpressionScanner.words("( ) UNION EXCEPT INTERSECT MINUS ALL DISTINCT");

  private final TokenList text;
  private final Edits edits;
  private final QueryBlocks blocks;
  private final MatchTarget target;
  private final Map<String, Boolean> known = new HashMap<>();

  ViewFences(TokenList text, Edits edits, QueryBlocks blocks, MatchTarget target) {
    this.text = text;
    this.edits = edits;
    this.blocks = blocks;
    this.target = target;
  }

  void add() throws SQLException {
    for (QueryBlock block : blocks.all()) {
      Set<TokenRange> inputs =
          block.matches().stream()
              .flatMap(match -> match.parts().stream())
              .filter(FromItem.Table.class::isInstance)
              .map(FromItem::range)
              .collect(Collectors.toSet());
      for (FromItem item : block.from()) {
        for (FromItem.Table table : item.find(FromItem.Table.class)) {
          TokenRange name = nameAt(table.range().from());
          if (!inputs.contains(table.range()) && needsFence(name)) {
            edits.surround(
                name,
                "(TABLE ",
                " OFFSET 0 ROWS)"
                    + (name.contains(table.name()) ? " " + text.get(table.name()).text() : ""));
          }
        }
      }
    }
    for (int i = 0; i < text.size(); i++) {
      TokenRange name = nameAt(i + 1);
      if (text.is(i, "TABLE") && text.get(i - 1).in(BEFORE_QUERY) && needsFence(name)) {
        edits.surround(new TokenRange(i, name.to()), "SELECT * FROM (", " OFFSET 0 ROWS)");
      }
    }
  }

  private TokenRange nameAt(int first) {
    int last = first;
    while (text.is(last + 1, ".")) {
      last += 2;
    }
    return new TokenRange(first, last + 1);
  }

  private boolean needsFence(TokenRange name) throws SQLException {
    if (!text.get(name.from()).isName()
        || text.is(name.to(), "(")
        || blocks.cteAt(name.from()).isPresent()) {
      return false;
    }
    String query = "SELECT 1 FROM " + edits.render(name);
    if (!known.containsKey(query)) {
      try {
        known.put(query, target.readsCountingView(query));
      } catch (SQLSyntaxErrorException noSuchTable) {
        // The statement itself will say so, and where.
        known.put(query, false);
      }
    }
    return known.getOrDefault(query, false);
  }
}
