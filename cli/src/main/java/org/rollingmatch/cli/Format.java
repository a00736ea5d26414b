package org.rollingmatch.cli;

import java.io.IOException;
import java.io.Writer;
import java.sql.SQLException;

/** A way to write a result. It holds only a bounded number of rows at a time. */
interface Format {
  void write(TextRows rows, Writer out) throws SQLException, IOException;
}
