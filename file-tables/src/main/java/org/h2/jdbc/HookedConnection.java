package org.h2.jdbc;

import java.sql.SQLException;
import org.h2.command.CommandInterface;

/**
 * A connection that leaves the preparing of its commands to us. H2 allows that only within its
 * package.
 */
public abstract class HookedConnection extends JdbcConnection {
  protected HookedConnection(String url, String user) throws SQLException {
    super(url, null, user, "", false);
  }

  protected abstract CommandInterface prepare(String sql);

  @Override
  final CommandInterface prepareCommand(String sql) {
    return prepare(sql);
  }
}
