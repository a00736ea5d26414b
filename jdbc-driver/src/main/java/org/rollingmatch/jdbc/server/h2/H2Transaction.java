package org.rollingmatch.jdbc.server.h2;

import static java.util.stream.Collectors.joining;
import static org.h2.util.StringUtils.quoteIdentifier;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.engine.Constants;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.server.Select;
import org.rollingmatch.jdbc.server.SqlRunner;
import org.rollingmatch.jdbc.server.Transaction;

/** An execution's part of a transaction on an H2 server. A failed statement does no harm there. */
final class H2Transaction implements Transaction {
  private static final String NAME = "(?:U&)?\"(?:[^\"]|\"\")++\"";
  private static final Pattern TABLE =
      Pattern.compile("(?:FROM|JOIN)[\\s(]++(" + NAME + "\\." + NAME + ")");

  private final Connection connection;
  private final boolean own;
  private final List<Token> statement;
  private final int isolation;
  private final Set<String> variables = new LinkedHashSet<>();
  private final Map<String, StandIn> filled = new LinkedHashMap<>();
  private final KeyTables keyTables;
  private boolean touched;

  H2Transaction(Connection connection, List<Token> statement, KeyTables keyTables)
      throws SQLException {
    this.keyTables = keyTables;
    this.connection = connection;
    this.statement = statement;
    this.own = connection.getAutoCommit();
    this.isolation = connection.getTransactionIsolation();
    if (own) {
      if (isWeak()) {
        connection.setTransactionIsolation(Constants.TRANSACTION_SNAPSHOT);
      }
      connection.setAutoCommit(false);
    }
  }

  /** H2's REPEATABLE READ, too, sees each table as it was when that table was first read. */
  private boolean isWeak() {
    return isolation < Constants.TRANSACTION_SNAPSHOT;
  }

  /** H2 commits before it creates a table. */
  @Override
  public boolean hasOneSnapshot() {
    return (own || !isWeak()) && !statement.get(0).is("CREATE");
  }

  /** H2 leaves the tables under a nested view out of a statement's snapshot. */
  @Override
  public List<String> pin(SqlRunner runner, SqlMatch match) throws SQLException {
    if (own || !isWeak()) {
      return List.of();
    }
    if (isolation != Connection.TRANSACTION_REPEATABLE_READ) {
      return readable(
          runner,
          underViews(
              runner,
              names(
                  runner,
                  runner.tokens(
                      match.with() + match.left().from() + ", " + match.master().from()))));
    } else if (!touched) {
      touched = true;
      touchAll(runner);
    }
    return List.of();
  }

  /** Reads every table that the statement may name, at once, which fixes their moment. */
  private void touchAll(SqlRunner runner) throws SQLException {
    Set<String> named = names(runner, statement);
    Set<String> tables = underViews(runner, named);
    runner.query(
        "SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA <>"
            + " 'INFORMATION_SCHEMA'",
        rows -> {
          while (rows.next()) {
            if (named.contains(rows.getString(2))) {
              tables.add(
                  quoteIdentifier(rows.getString(1)) + "." + quoteIdentifier(rows.getString(2)));
            }
          }
          return tables;
        });
    runner.execute(
        readable(runner, tables).stream()
            .map(from -> " UNION ALL " + new Select("", from).body(List.of("1"), List.of("FALSE")))
            .collect(joining("", "SELECT 1", "")));
  }

  private static List<String> readable(SqlRunner runner, Set<String> tables) {
    return tables.stream()
        .filter(table -> runner.refusal("SELECT 1 FROM " + table).isEmpty())
        .toList();
  }

  private static Set<String> names(SqlRunner runner, List<Token> tokens) {
    Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    tokens.stream()
        .filter(Token::isName)
        .forEach(token -> named.add(token.name(runner.server().dialect())));
    return named;
  }

  /** The qualified names in the views that have some names, and in the views that those read. */
  private static Set<String> underViews(SqlRunner runner, Set<String> named) throws SQLException {
    Map<String, String> views = new HashMap<>();
    List<String> unread =
        runner.query(
            "SELECT TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS"
                + " WHERE VIEW_DEFINITION IS NOT NULL",
            rows -> {
              List<String> definitions = new ArrayList<>();
              while (rows.next()) {
                String name = rows.getString(2);
                views.put(
                    quoteIdentifier(rows.getString(1)) + "." + quoteIdentifier(name),
                    rows.getString(3));
                if (named.contains(name)) {
                  definitions.add(rows.getString(3));
                }
              }
              return definitions;
            });
    Set<String> tables = new LinkedHashSet<>();
    while (!unread.isEmpty()) {
      for (Matcher table = TABLE.matcher(unread.remove(unread.size() - 1)); table.find(); ) {
        if (tables.add(table.group(1)) && views.containsKey(table.group(1))) {
          unread.add(views.get(table.group(1)));
        }
      }
    }
    return tables;
  }

  /** A server with LAZY_QUERY_EXECUTION would compute later rows after the variables are gone. */
  @Override
  public int fetchSize(int wanted) {
    return Integer.MAX_VALUE;
  }

  /** Whether this began the transaction, and so will end it. */
  boolean isOwn() {
    return own;
  }

  /** Whether H2 may use a subquery's result again. */
  boolean keepsResults() {
    return own || isolation != Connection.TRANSACTION_READ_UNCOMMITTED;
  }

  void noteFilled(ResultUpload.Layout layout) {
    filled.putIfAbsent(layout.number(), new StandIn(layout));
  }

  /** The stand-ins whose variables have been set. */
  List<StandIn> filled() {
    return List.copyOf(filled.values());
  }

  void clearAtEnd(String variable) {
    variables.add(variable);
  }

  @Override
  public void end(boolean succeeded) throws SQLException {
    if (connection.isClosed()) {
      return;
    }
    try (Statement clearing = connection.createStatement()) {
      if (own && !succeeded) {
        connection.rollback();
      }
      if (!variables.isEmpty()) {
        clearing.execute(variables.stream().map("SET %s = NULL"::formatted).collect(joining("; ")));
      }
    } finally {
      if (own) {
        connection.setAutoCommit(true);
        connection.setTransactionIsolation(isolation);
        keyTables.dropAll();
      }
    }
  }
}
