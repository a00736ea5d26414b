package org.rollingmatch.h2.function;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.result.LazyResult;
import org.h2.table.Column;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.h2.internal.FunctionResult;
import org.rollingmatch.h2.match.H2Match;
import org.rollingmatch.h2.match.H2Queries;

/** The output of one call of the function, as H2 reads it. */
final class FunctionRows extends LazyResult {
  private final SessionLocal session;
  private final H2Match.Output[] outputs;
  private final MatchFunction.@Nullable Answer answer;
  private @Nullable MatchCursor cursor;

  private FunctionRows(
      SessionLocal session, FunctionCall call, MatchFunction.@Nullable Answer answer) {
    super(session, columns(session, call));
    this.outputs = call.match().outputs().toArray(H2Match.Output[]::new);
    this.answer = answer;
    this.session = session;
  }

  /** The rows of an answer; or, without one, only the columns. */
  static FunctionResult of(
      SessionLocal session, FunctionCall call, MatchFunction.@Nullable Answer answer) {
    FunctionRows rows = new FunctionRows(session, call, answer);
    rows.reset();
    return FunctionResult.of(rows);
  }

  private static Expression[] columns(SessionLocal session, FunctionCall call) {
    List<String> names = call.arguments().outputNames();
    Expression[] columns = new Expression[names.size()];
    for (int i = 0; i < columns.length; i++) {
      Column column = new Column(names.get(i), call.match().outputs().get(i).type());
      columns[i] = new ExpressionColumn(session.getDatabase(), column);
    }
    return columns;
  }

  @Override
  public int getVisibleColumnCount() {
    return outputs.length;
  }

  @Override
  public void reset() {
    super.reset();
    cursor = answer == null ? null : answer.open(session);
  }

  @Override
  protected Value @Nullable [] fetchNextRow() {
    if (cursor == null) {
      return null;
    }
    try {
      if (!cursor.next()) {
        cursor = null;
        requireNonNull(answer).readToEnd();
        return null;
      }
      Value[] row = new Value[outputs.length];
      for (int i = 0; i < row.length; i++) {
        row[i] = outputs[i].read(cursor);
      }
      return row;
    } catch (MatchException e) {
      throw H2Queries.carry(e);
    }
  }
}
