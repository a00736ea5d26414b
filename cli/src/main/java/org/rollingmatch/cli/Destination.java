package org.rollingmatch.cli;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.rollingmatch.files.engine.ResultDescription;

/** Where results go. */
interface Destination {
  /**
   * Reads a result to its end, and returns the number of its rows.
   *
   * @param described what the query's sources say of it
   */
  long write(ResultSet rows, ResultDescription described, Running running)
      throws SQLException, IOException;
}
