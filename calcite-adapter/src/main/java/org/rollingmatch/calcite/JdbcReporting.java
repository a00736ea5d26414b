package org.rollingmatch.calcite;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.rel.RollingMatch;
import org.rollingmatch.calcite.runtime.ExplainAnalyze;
import org.rollingmatch.calcite.runtime.MatchWarnings;
import org.rollingmatch.calcite.source.JdbcRows;
import org.rollingmatch.calcite.source.JdbcSources;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;

/**
 * Wraps Calcite's connection, statements and result sets, so that they report errors and warnings
 * as JDBC expects. Avatica, Calcite's JDBC layer, has no warnings, buries an error's cause, and
 * lets unchecked exceptions out of {@code next()}.
 */
final class JdbcReporting implements InvocationHandler {
  private final Object target;

  /** The connection of a statement, or the statement of a result set. */
  private final @Nullable Object owner;

  private final @Nullable MatchWarnings warnings;

  /** Whether the target is a prepared statement that holds a match. */
  private boolean hasMatch;

  private JdbcReporting(Object target, @Nullable Object owner, @Nullable MatchWarnings warnings) {
    this.target = target;
    this.owner = owner;
    this.warnings = warnings;
  }

  static Connection wrap(Connection connection) {
    return new JdbcReporting(connection, null, null).as(Connection.class);
  }

  private <T> T as(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(JdbcReporting.class.getClassLoader(), new Class<?>[] {type}, this));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments)
      throws Throwable {
    String name = method.getName();
    if (name.equals("equals")) {
      return proxy == arguments[0];
    } else if (name.equals("getConnection") || name.equals("getStatement")) {
      return owner;
    } else if (warnings != null && name.equals("getWarnings")) {
      return warnings.chain();
    } else if (warnings != null && (name.startsWith("execute") || name.equals("clearWarnings"))) {
      warnings.clear();
    }
    checkParameter(name, arguments);
    runAnalysis(proxy, method, arguments);
    Object result;
    AtomicBoolean preparedMatch = new AtomicBoolean();
    Hook.Closeable watch =
        name.startsWith("prepare") ? watchForMatch(preparedMatch) : Hook.Closeable.EMPTY;
    try (watch) {
      result = method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw report(requireNonNull(e.getCause()), method);
    }
    Class<?> type = method.getReturnType();
    if (result instanceof AvaticaStatement statement && Statement.class.isAssignableFrom(type)) {
      MatchWarnings own = MatchWarnings.of(statement.connection.getCancelFlag(statement.handle));
      JdbcReporting reporting = new JdbcReporting(statement, proxy, own);
      reporting.hasMatch = preparedMatch.get();
      return reporting.as(type);
    }
    return result != null && type == ResultSet.class
        ? new JdbcReporting(result, proxy, null).as(type)
        : result;
  }

  /** Puts the query for its report in the place of an EXPLAIN ANALYZE. */
  private static void runAnalysis(Object proxy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    if (proxy instanceof Statement statement
        && (method.getName().equals("execute") || method.getName().equals("executeQuery"))
        && method.getParameterCount() > 0
        && arguments[0] instanceof String sql) {
      arguments[0] = ExplainAnalyze.run(statement, sql);
    }
  }

  private static Hook.Closeable watchForMatch(AtomicBoolean found) {
    Consumer<RelRoot> look = plan -> found.compareAndSet(false, RollingMatch.isIn(plan.rel));
    return Hook.PLAN_BEFORE_IMPLEMENTATION.addThread(look);
  }

  /** Refuses a time that Avatica would cut, in a statement with a match. */
  private void checkParameter(String method, @Nullable Object[] arguments) throws SQLException {
    if (hasMatch
        && (method.equals("setTimestamp") || method.equals("setObject"))
        && arguments[1] instanceof Timestamp time
        && time.getNanos() % JdbcRows.NANOS_PER_MILLI != 0) {
      throw JdbcSources.refusal("Calcite keeps only the milliseconds of '%s'.".formatted(time))
          .toSqlException();
    }
  }

  /**
   * What to throw in place of Calcite's exception. A {@link MatchException} anywhere among its
   * causes becomes the direct cause, with its place in the text.
   */
  private static Throwable report(Throwable thrown, Method method) {
    if (method.getExceptionTypes().length == 0 || method.getName().equals("setClientInfo")) {
      return thrown;
    }
    List<Throwable> causes = new ArrayList<>(Throwables.getCausalChain(thrown));
    for (Throwable cause : List.copyOf(causes)) {
      // A failure to generate code has its cause as a suppressed exception.
      causes.addAll(List.of(cause.getSuppressed()));
    }
    for (Throwable cause : causes) {
      if (cause instanceof MatchException mistake) {
        return mistake.toSqlException();
      } else if (cause instanceof SqlParseException) {
        return new SQLSyntaxErrorException(cause.getMessage(), Fault.SYNTAX.sqlState(), cause);
      } else if (cause instanceof CalciteContextException) {
        return new SQLSyntaxErrorException(cause.getMessage(), "42000", cause);
      }
    }
    if (thrown instanceof UnsupportedOperationException) {
      return new SQLFeatureNotSupportedException(
          "Calcite does not offer " + method.getName(), Fault.UNSUPPORTED.sqlState(), thrown);
    }
    Throwable root = Throwables.getRootCause(Util.last(causes));
    if (thrown instanceof Error || (thrown instanceof SQLException && thrown.getCause() == null)) {
      return thrown;
    }
    return root instanceof SQLException source
        ? new SQLException(source.getMessage(), source.getSQLState(), thrown)
        : new SQLException("Calcite failed: " + root, "HY000", thrown);
  }
}
