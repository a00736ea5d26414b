package org.rollingmatch.files.engine;

import java.util.Optional;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.command.query.SelectStandIn;
import org.h2.expression.Expression;
import org.h2.result.LazyResult;
import org.h2.result.ResultInterface;
import org.h2.result.ResultTarget;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.h2.match.WholeFrom;

/**
 * The result of a SELECT that neither sorts, groups nor limits its rows, over a {@link WholeFrom}.
 * They are computed as they are fetched.
 */
public final class PlainRows extends LazyResult {
  private final Select select;
  private final Expression[] items;
  private @Nullable FromRows from;

  private PlainRows(Select select, Expression[] items) {
    super(select.getSession(), items);
    this.select = select;
    this.items = items;
  }

  /** Call it for a query that H2 could run lazily. */
  static Optional<ResultInterface> of(Query query) {
    return query instanceof Select select
            && !select.hasOrder()
            && select.getFetch() == null
            && select.getExpressions().size() == select.getColumnCount()
            && WholeFrom.of(select).isPresent()
        ? Optional.of(new PlainRows(select, select.getExpressions().toArray(Expression[]::new)))
        : Optional.empty();
  }

  /** For a subquery that H2 could run lazily, one that gives such rows. */
  static Optional<Query> standIn(Query query) {
    return of(query)
        .map(
            suits ->
                new SelectStandIn((Select) query) {
                  @Override
                  protected ResultInterface queryWithoutCache(
                      long maxRows, @Nullable ResultTarget target) {
                    return of(query).orElseThrow();
                  }
                });
  }

  private FromRows from() {
    from = from == null ? new FromRows(select) : from;
    return from;
  }

  /** All rows by column, if the query only names columns. That does not move this result. */
  public Optional<RowSource.Columns> columns() {
    return from().columns();
  }

  @Override
  protected Value @Nullable [] fetchNextRow() {
    if (!from().next()) {
      return null;
    }
    Value[] row = new Value[items.length];
    for (int i = 0; i < row.length; i++) {
      row[i] = items[i].getValue(select.getSession());
    }
    return row;
  }

  @Override
  public void reset() {
    super.reset();
    from = null;
  }

  @Override
  public int getVisibleColumnCount() {
    return items.length;
  }
}
