package org.rollingmatch.cli.text;

import java.io.IOException;
import java.io.Writer;
import java.sql.SQLException;
import java.util.Optional;

/** A way to write a result as text. It holds only a bounded number of rows at a time. */
public interface Format {
  /** Returns a warning, if there is one. */
  Optional<String> write(TextRows rows, Writer out) throws SQLException, IOException;

  /** The same, but writing all text as it is. */
  default Format raw() {
    return this;
  }
}
