package org.rollingmatch.files;

import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;

/** A folder under test, queried as the driver queries it. */
final class Folder implements AutoCloseable {
  final FileDatabase database;

  Folder(Path path, String settings) throws SQLException {
    database = FileDatabase.open(path + settings, new Properties());
  }

  /** The rows of one query on a new connection. */
  static List<String> query(Path path, String settings, String sql) throws SQLException {
    try (Folder folder = new Folder(path, settings)) {
      return folder.rows(sql);
    }
  }

  /** Each row as its values, with '|' between them. */
  List<String> rows(String sql) throws SQLException {
    database.refresh(sql);
    try (Statement statement = database.connection().createStatement()) {
      return statement.execute(sql) ? rows(statement.getResultSet()) : List.of();
    }
  }

  static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(result.getString(i));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  /** Each column's name and type, and its remarks if it has any. */
  List<String> columns(String table) throws SQLException {
    database.refreshForMetadata("getColumns", new Object[] {null, null, table, null});
    List<String> columns = new ArrayList<>();
    try (ResultSet result =
        database.connection().getMetaData().getColumns(null, null, table, null)) {
      while (result.next()) {
        String remarks = result.getString("REMARKS");
        columns.add(
            result.getString("COLUMN_NAME")
                + " "
                + result.getString("TYPE_NAME")
                + (remarks == null ? "" : ": " + remarks));
      }
    }
    return columns;
  }

  /** Each file table's name, and its remarks if it has any. */
  List<String> tables() throws SQLException {
    database.refreshForMetadata("getTables", null);
    List<String> tables = new ArrayList<>();
    try (ResultSet result =
        database.connection().getMetaData().getTables(null, "FILES", "%", new String[] {"TABLE"})) {
      while (result.next()) {
        String remarks = result.getString("REMARKS");
        tables.add(result.getString("TABLE_NAME") + (remarks == null ? "" : ": " + remarks));
      }
    }
    return tables;
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  /** The warnings of one query on a new connection. */
  static List<String> warnings(Path path, String settings, String sql) throws SQLException {
    try (Folder folder = new Folder(path, settings)) {
      folder.rows(sql);
      return folder.database.takeWarnings();
    }
  }
}
