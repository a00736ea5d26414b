package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.regex.Pattern;
import org.h2.command.Prepared;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** A database server with nothing of ours installed. */
public final class ServerDatabase implements Database {
  private static final Set<String> NEVER_WAIT =
      Set.of("close", "abort", "isClosed", "toString", "hashCode", "equals");
  private static final Pattern CALLS_FUNCTION = Pattern.compile("(?i)\\bROLLING_MATCH\"?\\s*\\(");

  private final ServerDialect server;

  /**
   * A match is several inner statements in one transaction, which it may roll back. So it holds the
   * write lock, and whatever else uses the connection holds the read lock.
   */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  private final Connection guarded;

  /** Whether the last statement calls the H2 function, whose warning has not been fetched. */
  private volatile boolean calledFunction;

  public ServerDatabase(ServerDialect server) {
    this.server = server;
    this.guarded =
        (Connection)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, this::call);
  }

  /** Calls the inner connection. What ends it does not wait for a match. */
  private @Nullable Object call(Object proxy, Method method, Object[] arguments) throws Throwable {
    boolean waits = !NEVER_WAIT.contains(method.getName());
    if (waits) {
      lock.readLock().lock();
    }
    try {
      return method.invoke(server.connection(), arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    } finally {
      if (waits) {
        lock.readLock().unlock();
      }
    }
  }

  @Override
  public Connection connection() {
    return guarded;
  }

  @Override
  public SqlDialect dialect() throws SQLException {
    return ServerStatement.onOpenConnection(server, server::dialect);
  }

  @Override
  public String unescape(String sql, boolean prepared) throws SQLException {
    return resolveEscapes(
        prepared || !dialect().has(SqlDialect.Ability.QUESTION_MARK_OPERATOR)
            ? sql
            : withoutParameters(sql));
  }

  /** In a plain statement on PostgreSQL, ? is an operator. Ours are prepared, where that is ??. */
  private String withoutParameters(String sql) throws SQLException {
    StringBuilder escaped = new StringBuilder();
    int copied = 0;
    for (Token token : SqlLexer.tokens(sql, dialect())) {
      if (token.kind() == Token.Kind.PARAMETER) {
        escaped.append(sql, copied, token.start()).append('?');
        copied = token.start();
      }
    }
    return escaped.append(sql, copied, sql.length()).toString();
  }

  /** One escape at a time, since PostgreSQL's driver would also turn each {@code ??} into one. */
  private String resolveEscapes(String sql) throws SQLException {
    StringBuilder plain = new StringBuilder();
    int copied = 0;
    int depth = 0;
    for (Token token : sql.indexOf('{') < 0 ? List.<Token>of() : SqlLexer.tokens(sql, dialect())) {
      if (token.is("{") && depth++ == 0) {
        plain.append(sql, copied, token.start());
        copied = token.start();
      } else if (token.is("}") && --depth == 0) {
        plain.append(resolved(sql.substring(copied, token.end())));
        copied = token.end();
      }
    }
    return plain.append(sql, copied, sql.length()).toString();
  }

  /** PostgreSQL's driver writes the parameters as $1, $2. */
  private String resolved(String escape) throws SQLException {
    StringBuilder sql = new StringBuilder(connection().nativeSQL(escape));
    List<Token> tokens = SqlLexer.tokens(sql.toString(), dialect());
    for (int i = tokens.size() - 2; i >= 0; i--) {
      if (tokens.get(i).is("$")) {
        sql.replace(tokens.get(i).start(), tokens.get(i + 1).end(), "?");
      }
    }
    return sql.toString();
  }

  @Override
  public Prepared prepare(ParsedStatement text, Preparer preparer) {
    return new ServerStatement(server, lock.writeLock(), text, preparer);
  }

  @Override
  public <T extends Cloneable> T copy(T value) {
    return server.copy(value);
  }

  @Override
  public <T> T betweenMatches(SqlAction<T> action) throws SQLException {
    lock.readLock().lock();
    try {
      return action.run();
    } finally {
      lock.readLock().unlock();
    }
  }

  @Override
  public <T> T streaming(SqlAction<T> reading) throws SQLException {
    return server.streaming(reading);
  }

  @Override
  public void beforeStatement(String sql) throws SQLException {
    calledFunction =
        server.mayHaveFunction()
            && ParsedStatement.mayHaveMatch(sql)
            && CALLS_FUNCTION.matcher(sql).find();
    if (calledFunction) {
      ask("CALL @ROLLING_MATCH_WARNING := NULL");
    }
  }

  @Override
  public List<String> takeFunctionWarnings() throws SQLException {
    boolean called = calledFunction;
    calledFunction = false;
    return called ? ask("CALL @ROLLING_MATCH_WARNING").stream().toList() : List.of();
  }

  private Optional<String> ask(String query) throws SQLException {
    return betweenMatches(
        () -> {
          try (Statement statement = server.connection().createStatement();
              ResultSet row = statement.executeQuery(query)) {
            return Optional.ofNullable(row.next() ? row.getString(1) : null);
          }
        });
  }

  @Override
  public void close() throws SQLException {
    server.close();
  }
}
