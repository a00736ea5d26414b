package org.rollingmatch.h2.lookup;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.value.Value;

/** A row whose values are fetched when H2 asks for them. */
public abstract class LazyRow extends Row {
  /** A row that holds the values which another has now. */
  public static Row copyOf(SearchRow row) {
    Value[] values = new Value[row.getColumnCount()];
    Arrays.setAll(values, row::getValue);
    return Row.get(values, MEMORY_CALCULATE, row.getKey());
  }

  @Override
  public final Value[] getValueList() {
    return IntStream.range(0, getColumnCount()).mapToObj(this::getValue).toArray(Value[]::new);
  }

  @Override
  public final int getMemory() {
    return 0;
  }

  @Override
  public final void setValue(int column, Value value) {
    throw new IllegalStateException("read-only");
  }

  @Override
  public final void copyFrom(SearchRow source) {
    throw new IllegalStateException("read-only");
  }
}
