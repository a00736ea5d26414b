package org.rollingmatch.jdbc.embedded;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.h2.command.Prepared;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.h2.function.MatchFunction;
import org.rollingmatch.h2.internal.LateCancels;
import org.rollingmatch.h2.internal.SessionSql;
import org.rollingmatch.h2.match.H2Queries;
import org.rollingmatch.h2.table.StatementMatches;
import org.rollingmatch.h2.table.VirtualMatch;
import org.rollingmatch.jdbc.backend.Cancellation;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.bind.InternalNames;
import org.rollingmatch.jdbc.bind.MatchTarget;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** An H2 in this JVM, which reads matches as virtual tables. */
public class EmbeddedH2 implements Database {
  private static final int PLANS_KEPT = 32;

  /** A statement whose matches are prepared and planned. One JDBC statement uses it at a time. */
  public record Plan(StatementMatches matches, ParsedStatement.Rewritten rewritten) {}

  private final JdbcConnection connection;
  private final SessionLocal session;
  private final LateCancels cancels;
  private final Queue<String> functionWarnings = new ConcurrentLinkedQueue<>();

  /** Plans that no statement is using, by the user's SQL, the longest unused first. */
  private final Map<String, Plan> idle = new LinkedHashMap<>();

  private final Set<Plan> inUse = ConcurrentHashMap.newKeySet();

  /**
   * Stops the latest planning where no statement can: that of a view, or when the connection
   * closes.
   */
  private volatile @Nullable Cancellation planning;

  public EmbeddedH2(JdbcConnection connection) {
    this.connection = connection;
    this.session = (SessionLocal) connection.getSession();
    this.cancels = new LateCancels(session);
    MatchFunction.sendWarnings(session, functionWarnings);
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public SqlDialect dialect() {
    return H2Queries.dialect(session);
  }

  @Override
  public String unescape(String sql, boolean prepared) throws SQLException {
    return sql.indexOf('{') < 0 ? sql : connection.nativeSQL(sql);
  }

  @Override
  public Prepared prepare(ParsedStatement text, Preparer preparer) {
    return new EmbeddedStatement(this, text, preparer);
  }

  @Override
  public void beforeStatement(String sql) throws SQLException {
    cancels.forget();
    functionWarnings.clear();
  }

  @Override
  public List<String> takeFunctionWarnings() {
    return functionWarnings.isEmpty()
        ? List.of()
        : Stream.generate(functionWarnings::poll).takeWhile(Objects::nonNull).toList();
  }

  @Override
  public void beforeMetadata(String method, @Nullable Object @Nullable [] arguments)
      throws SQLException {
    cancels.forget();
  }

  @Override
  public void cancel(Statement statement) throws SQLException {
    cancels.cancel(statement);
  }

  @Override
  public void cancelFetch() {
    stopPlanning();
    cancels.cancelSession();
  }

  private void stopPlanning() {
    Cancellation current = planning;
    if (current != null) {
      current.cancel();
    }
  }

  /** A plan for parameters of these values' types: an idle one if it still fits, or a new one. */
  public Plan take(ParsedStatement text, List<@Nullable Value> values, Cancellation cancellation)
      throws SQLException {
    Plan plan;
    synchronized (idle) {
      plan = idle.remove(text.sql());
    }
    if (plan == null || !plan.matches.fits(values)) {
      plan = plan(text, values, cancellation);
    }
    inUse.add(plan);
    return plan;
  }

  protected final StatementMatches newMatches(List<@Nullable Value> values) {
    return new StatementMatches(session, values);
  }

  private Plan plan(ParsedStatement text, List<@Nullable Value> values, Cancellation cancellation)
      throws SQLException {
    StatementMatches matches = newMatches(values);
    return new Plan(
        matches,
        matches.attached(
            () -> {
              planning = cancellation;
              return text.rewrite(new Target(matches, cancellation, addsDetours()));
            }));
  }

  /** Plans outside an execution, within the timeout that the session has now. */
  protected final Plan plan(ParsedStatement text) throws SQLException {
    try (Cancellation cancellation = new Cancellation(session.getQueryTimeout() / 1000)) {
      return plan(text, Collections.nCopies(text.parameterCount(), null), cancellation);
    }
  }

  /** See {@link MatchTarget#addsDetours}. */
  protected boolean addsDetours() {
    return false;
  }

  /** SQL without matches, as this session's H2 is to parse it. */
  public final String forH2(String sql) {
    return SessionSql.translate(session, sql);
  }

  public void giveBack(ParsedStatement text, Plan plan) {
    plan.matches.release();
    inUse.remove(plan);
    synchronized (idle) {
      idle.put(text.sql(), plan);
      if (idle.size() > PLANS_KEPT) {
        idle.remove(idle.keySet().iterator().next());
      }
    }
  }

  @Override
  public void close() throws SQLException {
    stopPlanning();
    try (connection) {
      inUse.forEach(plan -> plan.matches.release());
    }
  }

  private record Target(StatementMatches matches, Cancellation cancellation, boolean addsDetours)
      implements MatchTarget {
    @Override
    public List<String> columnNames(String query) throws SQLException {
      cancellation.check();
      return matches.columnNames(query);
    }

    @Override
    public boolean readsCountingView(String query) throws SQLException {
      cancellation.check();
      return H2Queries.countsRows(matches.plan(query));
    }

    @Override
    public StandIn standIn(SqlMatch sql, List<String> aliases, boolean chained) {
      cancellation.check();
      VirtualMatch match = matches.add(sql, aliases, InternalNames::from);
      return new StandIn(
          match.from(),
          match.leftRows(),
          match.masterRows(),
          match.masterIndexed(),
          match::readMasterBy);
    }
  }
}
