package org.rollingmatch.jdbc.server.h2;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.Value;
import org.h2.value.ValueArray;
import org.h2.value.ValueBigint;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.server.ServerDialect;
import org.rollingmatch.jdbc.server.SqlRunner;

/**
 * A result as session variables, each an array of chunks. H2's client sends only values that are on
 * the heap.
 */
final class VariableArrays implements ServerDialect.Filling {
  /** As many as could fit the heap, if each took no more than the references to it. */
  private static final long MOST_VALUES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16);

  private final SqlRunner runner;
  private final ResultUpload.Layout layout;
  private final JdbcConnection connection;
  private final int rows;
  private final List<List<Value>> arrays;

  VariableArrays(
      SqlRunner runner, ResultUpload.Layout layout, long rows, JdbcConnection connection) {
    if (rows * (double) Math.max(1, layout.slots().size()) > MOST_VALUES) {
      throw TOO_LARGE.error(
          "This match gives %,d rows, which are too many to hold and send to the server. Use"
              + " MEASURES or a smaller TAKE, match the left rows in parts, or raise -Xmx.",
          rows);
    }
    this.runner = runner;
    this.layout = layout;
    this.connection = connection;
    this.rows = (int) rows;
    this.arrays =
        Stream.<List<Value>>generate(ArrayList::new).limit(layout.slots().size()).toList();
  }

  @Override
  public void add(int slot, @Nullable Object cell) {
    arrays.get(slot).add(cell == null ? ValueNull.INSTANCE : (Value) cell);
  }

  @Override
  public void finish() throws SQLException {
    ((H2Transaction) runner.transaction()).noteFilled(layout);
    set(layout.count(), ValueBigint.get(rows));
    for (int s = 0; s < arrays.size(); s++) {
      List<Value> chunks = new ArrayList<>();
      for (int start = 0; start < rows; start += StandIn.CHUNK) {
        List<Value> chunk = arrays.get(s).subList(start, Math.min(rows, start + StandIn.CHUNK));
        chunks.add(ValueArray.get(chunk.toArray(Value[]::new), connection));
      }
      set(layout.slots().get(s).sql(), ValueArray.get(chunks.toArray(Value[]::new), connection));
      arrays.get(s).clear();
    }
  }

  private void set(String variable, Value value) throws SQLException {
    ((H2Transaction) runner.transaction()).clearAtEnd(variable);
    String parameter = runner.newParameter();
    runner.set(parameter, (statement, index) -> statement.setObject(index, value));
    runner.execute("SET " + variable + " = " + parameter);
    runner.set(parameter, (statement, index) -> statement.setObject(index, null));
  }
}
