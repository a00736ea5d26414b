package org.rollingmatch.jdbc.folder;

import java.sql.SQLException;
import java.util.List;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.SelectItems;

/**
 * Replaces a number in GROUP BY with the select item at that position. H2's own mode for this
 * refuses a star, and misreads a constant item when it parses a subquery again.
 */
record GroupPositions(TokenList text, Edits edits, Columns columns) {
  /** Returns whether the block had any. */
  boolean replace(QueryBlock block) throws SQLException {
    boolean found = false;
    for (TokenRange item : text.items(columns.clause(block, "GROUP"))) {
      if (item.size() == 1 && text.get(item.from()).text().matches("\\d{1,9}")) {
        edits.replace(item, selected(block, item.from()));
        found = true;
      }
    }
    return found;
  }

  private String selected(QueryBlock block, int number) throws SQLException {
    int position = Integer.parseInt(text.get(number).text());
    int passed = 0;
    for (TokenRange item : position == 0 ? List.<TokenRange>of() : block.items()) {
      if (!SelectItems.isStar(text, item)) {
        if (++passed == position) {
          return "(" + edits.render(new Operands(text).withoutAlias(item)) + ")";
        }
      } else if (!block.from().isEmpty()) {
        List<FromItem> from = block.from();
        List<String> labels =
            columns.labels(
                edits.render(item),
                new TokenRange(from.get(0).range().from(), from.get(from.size() - 1).range().to()));
        if (position <= passed + labels.size()) {
          return ofStar(item, labels, position - passed - 1, number);
        }
        passed += labels.size();
      }
    }
    throw text.at(
        number,
        Fault.UNKNOWN_COLUMN.error(
            "GROUP BY %d is not a position in the select list. Count its columns from 1.",
            position));
  }

  private String ofStar(TokenRange star, List<String> labels, int index, int number) {
    String label = labels.get(index);
    if (labels.stream().filter(label::equalsIgnoreCase).count() > 1) {
      throw text.at(
          number,
          Fault.AMBIGUOUS_NAME.error(
              "* has several columns %s. Write the table and the column in GROUP BY.", label));
    }
    return edits.render(new TokenRange(star.from(), SelectItems.afterQualifiers(text, star)))
        + SqlDialect.quote(label);
  }
}
