package org.rollingmatch.core.type;

import java.util.List;

/**
 * A roll value that has an order and no size: a row of fields, or a text, which is one field. It is
 * a Number only so that the scans can hold it in place of one. {@link RollArithmetic} compares it.
 */
public final class OrderedValue extends Number {
  private final List<CellType> types;
  private final Object[] fields;

  /** Takes fields that are not NULL. Values that are compared have the same types. */
  public OrderedValue(List<CellType> types, Object[] fields) {
    this.types = types;
    this.fields = fields;
  }

  int compareTo(OrderedValue other) {
    int order = 0;
    for (int field = 0; order == 0 && field < fields.length; field++) {
      order = types.get(field).compare(fields[field], other.fields[field]);
    }
    return order;
  }

  @Override
  public double doubleValue() {
    throw new IllegalStateException("A row or text has no size");
  }

  @Override
  public float floatValue() {
    return (float) doubleValue();
  }

  @Override
  public long longValue() {
    return (long) doubleValue();
  }

  @Override
  public int intValue() {
    return (int) doubleValue();
  }
}
