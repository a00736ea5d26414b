package org.rollingmatch.h2;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.rollingmatch.testkit.Results;

/** A connection to a plain H2 that has the functions, with short ways to use it. */
record Db(Connection connection) implements AutoCloseable {
  private static final AtomicInteger NAMES = new AtomicInteger();

  static String newUrl() {
    return "jdbc:h2:mem:db" + NAMES.incrementAndGet();
  }

  static Db open(String url) throws SQLException {
    Db db = new Db(DriverManager.getConnection(url));
    db.run("RUNSCRIPT FROM 'classpath:rolling-match.sql'");
    return db;
  }

  static Db withTables(String url) throws SQLException {
    Db db = open(url);
    db.run("CREATE TABLE a (id INT, t INT)");
    db.run("INSERT INTO a VALUES (1, 5), (1, 9), (2, 5)");
    db.run("CREATE TABLE b (id INT, t INT, val VARCHAR(9), other VARCHAR(9))");
    db.run("INSERT INTO b VALUES (1, 4, 'p', 'x'), (1, 4, 'q', 'x'), (2, 5, 'r', 'x')");
    return db;
  }

  void run(String sql) throws SQLException {
    Results.run(connection, sql);
  }

  List<String> rows(String sql, Object... parameters) throws SQLException {
    return Results.rows(connection, sql, parameters);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
