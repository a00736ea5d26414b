package org.rollingmatch.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** {@link Wrapper} for an object of ours around one of the inner driver's. */
interface Wrapping extends Wrapper {
  Wrapper inner();

  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    return type.isInstance(this) ? type.cast(this) : inner().unwrap(type);
  }

  @Override
  default boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this) || inner().isWrapperFor(type);
  }
}
