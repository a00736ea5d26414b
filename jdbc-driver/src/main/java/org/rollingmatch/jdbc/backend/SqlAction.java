package org.rollingmatch.jdbc.backend;

import java.sql.SQLException;

/** Something that is done with the inner driver. */
public interface SqlAction<T> {
  T run() throws SQLException;
}
