package org.rollingmatch.spark;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.UserDefinedType;

/** A type whose parts Spark's optimizer cannot see. Its values are those of the type inside. */
final class OpaqueType extends UserDefinedType<Object> {
  private static final long serialVersionUID = 1;

  private final DataType inside;

  OpaqueType(DataType inside) {
    this.inside = inside;
  }

  @Override
  public DataType sqlType() {
    return inside;
  }

  @Override
  public Object serialize(Object value) {
    return value;
  }

  @Override
  public Object deserialize(Object value) {
    return value;
  }

  @Override
  public Class<Object> userClass() {
    return Object.class;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof OpaqueType type && inside.equals(type.inside);
  }

  @Override
  public int hashCode() {
    return inside.hashCode();
  }
}
