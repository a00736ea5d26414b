package org.rollingmatch.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.jdbc.rewrite.MatchText;
import org.rollingmatch.jdbc.server.Server;

/** A database server with nothing of ours installed. */
final class ServerDatabase implements Database {
  private final Server server;

  /** Held during a match, whose several inner statements share a transaction. */
  private final Lock lock = new ReentrantLock();

  ServerDatabase(Server server) {
    this.server = server;
  }

  @Override
  public Connection connection() {
    return server.connection();
  }

  @Override
  public SqlDialect dialect() {
    return server.dialect();
  }

  /** One escape at a time, since PostgreSQL's driver would also turn each {@code ??} into one. */
  @Override
  public String unescape(String sql) throws SQLException {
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
  public Prepared prepare(MatchText text, Preparer preparer) {
    return new ServerStatement(server, lock, text, preparer);
  }

  /** A statement of another thread waits, so as not to join a transaction of ours. */
  @Override
  public void beforeStatement(String sql) {
    lock.lock();
    try {
      // Having had the lock is all that was needed.
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() throws SQLException {
    server.close();
  }
}
