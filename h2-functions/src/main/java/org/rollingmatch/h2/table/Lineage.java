package org.rollingmatch.h2.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.command.query.SelectUnion;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.table.Column;
import org.h2.table.QueryExpressionTable;
import org.h2.table.Table;
import org.rollingmatch.h2.function.MatchFunction;

/**
 * Follows a column that is selected as it stands back to its table, through subqueries, views and
 * matches.
 */
public final class Lineage {
  private Lineage() {}

  /**
   * The columns that a column of a query's result passes through, the nearest first. A UNION counts
   * as its first query.
   */
  public static List<Column> of(Query query, int position) {
    List<Column> path = new ArrayList<>();
    Optional<Expression> next = item(query, position);
    while (next.map(Expression::getNonAliasExpression).orElse(null) instanceof ExpressionColumn read
        && read.getColumn() != null
        && read.getColumn().getColumnId() >= 0) {
      path.add(read.getColumn());
      next = sourceOf(query.getSession(), read.getColumn());
    }
    return path;
  }

  private static Optional<Expression> item(Query query, int position) {
    Query first = query;
    while (first instanceof SelectUnion union) {
      first = union.getLeft();
    }
    return first instanceof Select && position < first.getColumnCount()
        ? Optional.of(first.getExpressions().get(position))
        : Optional.empty();
  }

  private static Optional<Expression> sourceOf(SessionLocal session, Column column) {
    int id = column.getColumnId();
    Table table = column.getTable();
    if (table instanceof QueryExpressionTable subquery && subquery.getQuery() != null) {
      return item(subquery.getQuery(), id);
    } else if (table instanceof MatchTable output && !output.isRowNumber(id)) {
      return output.match().sourceOf(output.outputNumber(id));
    }
    return MatchFunction.isThisFunction(table)
        ? MatchFunction.matchOf(session, table).flatMap(match -> match.sourceOf(id))
        : Optional.empty();
  }
}
