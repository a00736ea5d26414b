package org.rollingmatch.h2.lookup;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.result.SearchRow;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.h2.internal.Equality;

/** The values that a search wants in some columns. NULL is wanted like any other. */
public final class Key {
  final List<Integer> columns = new ArrayList<>();
  final List<Value> values = new ArrayList<>();
  private boolean impossible;

  /**
   * Adds the columns whose two bounds are equal.
   *
   * @param notNull the table's columns in which a search for NULL finds nothing
   * @param numbers gives the number, among the {@link NumberedRows}, of each of the table's columns
   */
  public Key addBounds(
      SessionLocal session,
      @Nullable SearchRow low,
      @Nullable SearchRow high,
      BitSet notNull,
      IntUnaryOperator numbers) {
    for (int i = 0; low != null && high != null && i < low.getColumnCount(); i++) {
      Value value = low.getValue(i);
      Value upper = high.getValue(i);
      if (value != null && value.equals(upper)) {
        add(numbers.applyAsInt(i), value, notNull.get(i));
      } else if (value != null && upper != null && value.getValueType() == upper.getValueType()) {
        // Two equalities on one column give such bounds if their values differ.
        impossible |= session.compare(value, upper) > 0;
      }
    }
    return this;
  }

  public void add(int column, Value value, boolean notNull) {
    impossible |= notNull && value instanceof ValueNull;
    columns.add(column);
    values.add(value);
  }

  /** Adds the value that an equality wants in the search that is starting. */
  public void add(SessionLocal session, int column, Equality equality) {
    try {
      add(column, equality.known().getValue(session), !equality.nullSafe());
    } catch (DbException e) {
      // Another term may spare H2 this value. If none does, it gives the same error.
      Lookups.throwIfCanceled(e);
    }
  }

  public boolean isEmpty() {
    return columns.isEmpty();
  }

  /** Whether it is sure that no row passes the search's conditions. */
  public boolean isImpossible() {
    return impossible;
  }
}
