package org.rollingmatch.h2.function;

import java.sql.Connection;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.jdbc.JdbcConnection;
import org.h2.result.LazyResult;
import org.h2.table.Column;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.h2.internal.FunctionResult;

/** The rows of TIME_GRID, which are computed as H2 reads them. */
public final class TimeGrid extends LazyResult {
  private final SessionLocal session;
  private final Grid grid;
  private long next;

  private TimeGrid(SessionLocal session, Grid grid) {
    super(
        session,
        new Expression[] {
          new ExpressionColumn(
              session.getDatabase(),
              new Column(session.getDatabase().sysIdentifier("T"), grid.type()))
        });
    this.session = session;
    this.grid = grid;
  }

  /** H2 also calls this for the column alone, and then reads no row. */
  public static FunctionResult rows(Connection connection, Value first, Value last, Value step) {
    SessionLocal session = (SessionLocal) ((JdbcConnection) connection).getSession();
    TimeGrid rows =
        new TimeGrid(
            session,
            new Grid(session, first, last, step, MatchFunction.asksForColumns(connection)));
    rows.reset();
    return FunctionResult.of(rows);
  }

  @Override
  public int getVisibleColumnCount() {
    return 1;
  }

  @Override
  public void reset() {
    super.reset();
    next = 0;
  }

  @Override
  protected Value @Nullable [] fetchNextRow() {
    session.checkCanceled();
    return grid.point(next++).map(point -> new Value[] {point}).orElse(null);
  }
}
