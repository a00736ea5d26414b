package org.rollingmatch.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.rollingmatch.testkit.Results;

/** A connection through the driver, with short ways to use it. */
record Db(Connection connection) implements AutoCloseable {
  private static final AtomicInteger NAMES = new AtomicInteger();

  static String newUrl() {
    return "jdbc:rollingmatch:h2:mem:db" + NAMES.incrementAndGet();
  }

  static Db open(String url) throws SQLException {
    return new Db(DriverManager.getConnection(url));
  }

  /** The reference example. */
  static Db withTables(String url) throws SQLException {
    Db db = open(url);
    db.run("CREATE TABLE a (id INT, time INT)");
    db.run("INSERT INTO a VALUES (1,-1),(1,2),(1,5),(1,10),(2,2),(2,5),(2,10),(2,16)");
    db.run("CREATE TABLE b (id INT, time INT, val VARCHAR(1))");
    db.run(
        "INSERT INTO b VALUES (1,4,'B'),(1,1,'A'),(1,6,'C'),(1,10,'D'),(2,2,'E'),(2,5,'F'),"
            + "(2,10,'G'),(2,10,'H')");
    return db;
  }

  void run(String sql) throws SQLException {
    Results.run(connection, sql);
  }

  List<String> rows(String sql, Object... parameters) throws SQLException {
    return Results.rows(connection, sql, parameters);
  }

  List<String> labels(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      ResultSetMetaData columns = statement.getMetaData();
      List<String> labels = new ArrayList<>();
      for (int c = 1; c <= columns.getColumnCount(); c++) {
        labels.add(columns.getColumnLabel(c));
      }
      return labels;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
