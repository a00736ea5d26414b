package org.rollingmatch.jdbc.server;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Gives a parameter its value, in any statement and at any index. */
public interface Argument {
  void set(PreparedStatement statement, int index) throws SQLException;
}
