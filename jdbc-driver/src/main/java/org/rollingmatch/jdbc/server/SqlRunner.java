package org.rollingmatch.jdbc.server;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.jdbc.backend.Cancellation;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.Parameters;
import org.rollingmatch.jdbc.backend.SqlAction;

/** Runs the SQL of one execution, in which parameters are written {@code ?1}, {@code ?2}. */
public final class SqlRunner {
  private static final int FETCH_ROWS = 10_000;

  /** Takes what it needs from a result. */
  public interface Reader<T> {
    T read(ResultSet rows) throws SQLException;
  }

  /**
   * SQL as the inner driver takes it.
   *
   * @param parameters for each of its parameters, the number that it had
   */
  public record Sent(String sql, List<Integer> parameters) {}

  private final ServerDialect server;
  private final Transaction transaction;
  private final Cancellation cancellation;
  private final Map<Integer, Parameters.Setter> arguments;
  private int parameterCount;

  SqlRunner(
      ServerDialect server,
      Transaction transaction,
      Cancellation cancellation,
      Map<Integer, Parameters.Setter> arguments,
      int parameterCount) {
    this.server = server;
    this.transaction = transaction;
    this.cancellation = cancellation;
    this.arguments = new HashMap<>(arguments);
    this.parameterCount = parameterCount;
  }

  public ServerDialect server() {
    return server;
  }

  public Transaction transaction() {
    return transaction;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Does work with a statement, which a cancel or the deadline interrupts. */
  <T> T watch(Statement statement, SqlAction<T> work) throws SQLException {
    return cancellation.watch(() -> server.interrupt(statement), work);
  }

  public TokenList tokenList(String sql) {
    return new TokenList(sql, server.dialect());
  }

  public List<Token> tokens(String sql) {
    return SqlLexer.tokens(sql, server.dialect());
  }

  /** Whether an expression of a clause is one parameter and nothing more. */
  public static boolean isParameter(String sql) {
    return sql.matches("\\(\\?\\d+\\)");
  }

  /** A parameter of our own. Like the user's, it is NULL until it is set. */
  public String newParameter() {
    return "?" + ++parameterCount;
  }

  public void set(String parameter, Parameters.Setter argument) {
    arguments.put(Integer.valueOf(parameter.substring(1)), argument);
  }

  /** A parameter that holds a text. */
  public String text(String value) {
    String parameter = newParameter();
    set(parameter, (statement, index) -> statement.setString(index, value));
    return parameter;
  }

  /** Renumbers the parameters without gaps; or, if the server cannot number them, repeats them. */
  public Sent sent(String sql) {
    boolean numbered = server.numbersParameters();
    StringBuilder text = new StringBuilder();
    List<Integer> parameters = new ArrayList<>();
    Map<Integer, Integer> indexes = new HashMap<>();
    int copied = 0;
    for (Token token : tokens(sql)) {
      if (token.kind() == Token.Kind.PARAMETER) {
        int number = Integer.parseInt(token.text().substring(1));
        if (!numbered || indexes.putIfAbsent(number, parameters.size() + 1) == null) {
          parameters.add(number);
        }
        text.append(sql, copied, token.start()).append(numbered ? "?" + indexes.get(number) : "?");
        copied = token.end();
      }
    }
    return new Sent(text.append(sql, copied, sql.length()).toString(), parameters);
  }

  /** A statement with its parameters set. The caller closes it. */
  PreparedStatement prepare(String sql, Database.Preparer preparer) throws SQLException {
    return prepare(sql, preparer, (statement, index) -> statement.setObject(index, null));
  }

  PreparedStatement prepare(String sql) throws SQLException {
    return prepare(sql, Connection::prepareStatement);
  }

  /** Takes what to do with a parameter that has no argument. */
  public PreparedStatement prepare(
      String sql, Database.Preparer preparer, Parameters.Setter missing) throws SQLException {
    cancellation.check();
    Sent sent = sent(sql);
    server.checkParameterCount(sent.parameters().size());
    PreparedStatement statement = preparer.prepare(server.connection(), sent.sql());
    try {
      for (int i = 0; i < sent.parameters().size(); i++) {
        arguments.getOrDefault(sent.parameters().get(i), missing).set(statement, i + 1);
      }
      return statement;
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  /** Streams a query's rows to a reader, which must run no other SQL. */
  public <T> T query(String sql, Reader<T> reader) throws SQLException {
    try (PreparedStatement statement = prepare(sql)) {
      statement.setFetchSize(FETCH_ROWS);
      return watch(statement, () -> reader.read(statement.executeQuery()));
    }
  }

  public void execute(String sql) throws SQLException {
    try (PreparedStatement statement = prepare(sql)) {
      watch(statement, statement::execute);
    }
  }

  /** The labels of a query's columns, without computing a row. Failing does no harm. */
  public List<String> labels(String sql) throws SQLException {
    boolean runs = !server.describesWithoutRunning();
    // For a text that it has seen, PostgreSQL's driver would expect the columns that it had then.
    try (PreparedStatement statement =
        prepare("/* " + Select.newName() + " */ " + sql + (runs ? " LIMIT 0" : ""))) {
      ResultSetMetaData columns =
          watch(
              statement,
              () -> runs ? statement.executeQuery().getMetaData() : statement.getMetaData());
      List<String> labels = new ArrayList<>();
      for (int column = 1; columns != null && column <= columns.getColumnCount(); column++) {
        labels.add(columns.getColumnLabel(column));
      }
      return labels;
    } catch (SQLException e) {
      transaction.recover();
      throw e;
    }
  }

  /** Why the server refuses a query; empty if it takes it. */
  public Optional<SQLException> refusal(String sql) {
    try {
      labels(sql);
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e);
    }
  }
}
