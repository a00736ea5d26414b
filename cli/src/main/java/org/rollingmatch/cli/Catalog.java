package org.rollingmatch.cli;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.cli.text.TextRows;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.engine.ResultDescription;

/** The database's tables and columns, for {@code !tables}, {@code !columns} and completion. */
final class Catalog {
  /** A table or view. For a file that cannot be read, the remarks say why. */
  record Table(@Nullable String schema, String name, String remarks) {
    boolean isCalled(String typed) {
      return typed.equalsIgnoreCase(name) || typed.equalsIgnoreCase(schema + "." + name);
    }
  }

  /** A column. Its remarks hold its label. */
  record CatalogColumn(String name, String type, String remarks) {}

  private Catalog() {}

  /** The result of {@code !tables}. */
  static TextRows describeTables(Connection connection) throws SQLException {
    List<@Nullable String[]> rows = new ArrayList<>();
    for (Table table : tables(connection)) {
      rows.add(new String[] {table.schema(), table.name(), table.remarks()});
    }
    return new TextRows(new String[] {"SCHEMA", "TABLE", "REMARKS"}, rows);
  }

  /** The result of {@code !columns}, for every table with this name in any letter case. */
  static TextRows describeColumns(Connection connection, String name) throws SQLException {
    List<@Nullable String[]> rows = new ArrayList<>();
    for (Table table : tables(connection)) {
      if (table.isCalled(name)) {
        for (CatalogColumn column : columns(connection, table)) {
          rows.add(new String[] {column.name(), column.type(), column.remarks()});
        }
      }
    }
    if (rows.isEmpty()) {
      throw new Failure(
          "No table named '" + name + "' can be read. !tables lists them, and says why.");
    }
    return new TextRows(new String[] {"COLUMN", "TYPE", "REMARKS"}, rows);
  }

  /** The comments on a table, which is named in a statement, and on its columns. */
  static ResultDescription comments(Connection connection, TokenList text, TokenRange name)
      throws SQLException {
    String schema = name.size() > 1 ? text.name(name.to() - 3) : connection.getSchema();
    for (Table table : tables(connection)) {
      if (Objects.equals(table.schema(), schema)
          && text.dialect().same(table.name(), text.name(name.to() - 1))) {
        return new ResultDescription(
            table.remarks(),
            columns(connection, table).stream()
                .map(column -> new Description(column.remarks(), ""))
                .toList());
      }
    }
    return ResultDescription.NONE;
  }

  static List<Table> tables(Connection connection) throws SQLException {
    List<Table> tables = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE", "VIEW"})) {
      while (rows.next()) {
        String schema = rows.getString("TABLE_SCHEM");
        if (!"INFORMATION_SCHEMA".equalsIgnoreCase(schema)) {
          tables.add(new Table(schema, rows.getString("TABLE_NAME"), remarks(rows)));
        }
      }
    }
    return tables;
  }

  static List<CatalogColumn> columns(Connection connection, Table table) throws SQLException {
    List<CatalogColumn> columns = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getColumns(null, table.schema(), table.name(), "%")) {
      while (rows.next()) {
        // JDBC takes the name as a LIKE pattern, so "a_b" also finds the table "axb".
        if (rows.getString("TABLE_NAME").equals(table.name())) {
          columns.add(
              new CatalogColumn(
                  rows.getString("COLUMN_NAME"), rows.getString("TYPE_NAME"), remarks(rows)));
        }
      }
    }
    return columns;
  }

  private static String remarks(ResultSet row) throws SQLException {
    return Objects.requireNonNullElse(row.getString("REMARKS"), "");
  }
}
