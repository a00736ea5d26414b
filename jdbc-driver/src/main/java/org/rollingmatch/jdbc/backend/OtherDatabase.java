package org.rollingmatch.jdbc.backend;

import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.Connection;
import java.sql.SQLException;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** A database that the clause does not run on. Every other statement passes through to it. */
public record OtherDatabase(Connection connection) implements Database {
  @Override
  public SqlDialect dialect() {
    return SqlDialect.STANDARD;
  }

  @Override
  public Prepared prepare(ParsedStatement text, Preparer preparer) throws SQLException {
    throw UNSUPPORTED.error(
        "ROLLING MATCH runs on H2, PostgreSQL and files, not directly on %s. Reach this database"
            + " through a Calcite model, with a %scalcite: URL.",
        connection.getMetaData().getDatabaseProductName(), URL_PREFIX);
  }
}
