package org.rollingmatch.cli;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The shell's lists of tables and columns. */
final class Catalog {
  private Catalog() {}

  static TextRows tables(Connection connection) throws SQLException {
    List<@Nullable String[]> rows = new ArrayList<>();
    try (ResultSet tables =
        connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE", "VIEW"})) {
      while (tables.next()) {
        String schema = tables.getString("TABLE_SCHEM");
        if (!"INFORMATION_SCHEMA".equalsIgnoreCase(schema)) {
          rows.add(new String[] {schema, tables.getString("TABLE_NAME"), remarks(tables)});
        }
      }
    }
    return new TextRows(new String[] {"SCHEMA", "TABLE", "REMARKS"}, rows);
  }

  /** The columns of the tables with this name, in any letter case. */
  static TextRows columns(Connection connection, String table) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    List<@Nullable String[]> rows = new ArrayList<>();
    TextRows tables = tables(connection);
    for (@Nullable String[] found = tables.next(); found != null; found = tables.next()) {
      if (table.equalsIgnoreCase(found[1]) || table.equalsIgnoreCase(found[0] + "." + found[1])) {
        try (ResultSet columns = metadata.getColumns(null, found[0], found[1], "%")) {
          while (columns.next()) {
            if (columns.getString("TABLE_NAME").equals(found[1])) {
              rows.add(
                  new String[] {
                    columns.getString("COLUMN_NAME"),
                    columns.getString("TYPE_NAME"),
                    remarks(columns)
                  });
            }
          }
        }
      }
    }
    if (rows.isEmpty()) {
      throw new Failure(
          "No table named '" + table + "' can be read. !tables lists them, and says why.");
    }
    return new TextRows(new String[] {"COLUMN", "TYPE", "REMARKS"}, rows);
  }

  private static String remarks(ResultSet row) throws SQLException {
    return Objects.requireNonNullElse(row.getString("REMARKS"), "");
  }
}
