package org.rollingmatch.calcite;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.h2.jdbcx.JdbcDataSource;

/** A Calcite connection whose default schema is a fresh H2 database, and a way into both. */
final class Database implements AutoCloseable {
  private static final AtomicLong COUNT = new AtomicLong();

  final Connection h2;
  final Connection calcite;

  Database(String... setup) throws SQLException {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:mem:source" + COUNT.incrementAndGet() + ";NON_KEYWORDS=VALUE,DAY");
    h2 = source.getConnection();
    run(setup);
    calcite = CalciteConnections.open("jdbc:calcite:", new Properties());
    root().add("H2", JdbcSchema.create(root(), "H2", source, null, "PUBLIC"));
    calcite.setSchema("H2");
  }

  /** The reference example, as the tables A and B. */
  static Database seed() throws SQLException {
    return new Database(
        "CREATE TABLE a (id INT, time INT)",
        "INSERT INTO a VALUES (1,-1),(1,2),(1,5),(1,10),(2,2),(2,5),(2,10),(2,16)",
        "CREATE TABLE b (id INT, time INT, val VARCHAR(1))",
        "INSERT INTO b VALUES (1,4,'B'),(1,1,'A'),(1,6,'C'),(1,10,'D'),(2,2,'E'),(2,5,'F'),"
            + "(2,10,'G'),(2,10,'H')");
  }

  SchemaPlus root() throws SQLException {
    return calcite.unwrap(CalciteConnection.class).getRootSchema();
  }

  /** Runs statements on H2 itself. */
  void run(String... statements) throws SQLException {
    try (Statement statement = h2.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Calcite's answer: commas between values, spaces between rows, and a dash for NULL. */
  String rows(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = calcite.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return rows(statement.executeQuery());
    }
  }

  static String rows(ResultSet result) throws SQLException {
    StringJoiner rows = new StringJoiner(" ");
    while (result.next()) {
      StringJoiner row = new StringJoiner(",");
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(Objects.toString(result.getString(i), "-"));
      }
      rows.add(row.toString());
    }
    return rows.toString();
  }

  String labels(String sql) throws SQLException {
    try (PreparedStatement statement = calcite.prepareStatement(sql)) {
      StringJoiner labels = new StringJoiner(",");
      for (int i = 1; i <= statement.getMetaData().getColumnCount(); i++) {
        labels.add(statement.getMetaData().getColumnLabel(i));
      }
      return labels.toString();
    }
  }

  @Override
  public void close() throws SQLException {
    try (h2) {
      calcite.close();
    }
  }
}
