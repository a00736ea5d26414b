package org.rollingmatch.h2.table;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.h2.api.ErrorCode;
import org.h2.command.Prepared;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.expression.Parameter;
import org.h2.message.DbException;
import org.h2.table.Table;
import org.h2.util.HasSQL;
import org.h2.value.Value;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.h2.function.MatchFunction;
import org.rollingmatch.h2.internal.ListSearches;
import org.rollingmatch.h2.internal.StatementState;
import org.rollingmatch.h2.match.H2Queries;

/**
 * The matches of one statement on an embedded H2, which reads them as tables.
 *
 * <p>Each match stands in the statement as one virtual table for each alias, joined by row number.
 * It runs when H2 first asks for a row, so it shares the statement's snapshot, cancel and timeout,
 * and a statement that needs no row reads none. The session knows the tables only during {@link
 * #attached}; nothing is written to the database.
 */
public final class StatementMatches {
  /** Work that needs the tables. */
  public interface Work<T> {
    T run() throws SQLException;
  }

  private final SessionLocal session;
  private final List<Parameter> parameters = new ArrayList<>();
  private final H2Queries queries;
  private final List<VirtualMatch> matches = new ArrayList<>();
  private final List<Table> tables = new ArrayList<>();
  private final Set<Table> inputs = new HashSet<>();
  private final long catalogVersion;
  private final String schema;
  private long dataVersion;
  private SharedWork sharedWork = SharedWork.NONE;

  /** Whether H2 is sure to run its statements rightly only once, and whether it has run them. */
  private boolean onceOnly;

  private boolean executed;

  private BooleanSupplier canceled = () -> false;

  /** Starts a statement whose parameters have these values, or null where they have none yet. */
  public StatementMatches(SessionLocal session, List<@Nullable Value> values) {
    this.session = session;
    for (int i = 0; i < values.size(); i++) {
      parameters.add(new Parameter(i));
      parameters.get(i).setValue(values.get(i));
    }
    this.queries = new H2Queries(session, parameters);
    this.catalogVersion = session.getDatabase().getModificationMetaId();
    this.schema = session.getCurrentSchemaName();
  }

  /** Runs work with the session locked and the tables in it. H2's errors come as SQLExceptions. */
  public <T> T attached(Work<T> work) throws SQLException {
    session.lock();
    try {
      tables.forEach(session::addLocalTempTable);
      return work.run();
    } catch (DbException e) {
      throw e.getSQLException();
    } finally {
      tables.forEach(session::removeLocalTempTable);
      session.unlock();
    }
  }

  /** The labels of a query's columns. Call it within {@link #attached}. */
  public List<String> columnNames(String query) throws SQLException {
    try {
      return queries.columnNames(query);
    } catch (DbException e) {
      throw e.getSQLException();
    }
  }

  /** What EXPLAIN gives for a query. Call it within {@link #attached}. */
  public String plan(String query) throws SQLException {
    try {
      return queries.prepare(query).getPlanSQL(HasSQL.ADD_PLAN_INFORMATION);
    } catch (DbException e) {
      throw e.getSQLException();
    }
  }

  /**
   * Prepares a match. Call it within {@link #attached}.
   *
   * @param aliases the tables of the user's statement that it stands for
   * @param names gives a new name that no user has, from one that they do
   */
  public VirtualMatch add(SqlMatch match, List<String> aliases, UnaryOperator<String> names) {
    VirtualMatch added = new VirtualMatch(this, queries, match, aliases, names);
    matches.add(added);
    for (Table table : added.tables()) {
      tables.add(table);
      session.addLocalTempTable(table);
    }
    List<Query> read = added.prepareQueries();
    read.forEach(this::willExecute);
    inputs.addAll(StatementState.stored(MatchFunction.tablesReadBy(session, read)));
    return added;
  }

  /** Notes a statement that each execution runs. Call it within {@link #attached}. */
  public void willExecute(Prepared statement) {
    onceOnly = onceOnly || ListSearches.mayBeIn(statement);
  }

  /** Whether the matches as prepared still hold, and are still planned as they would be now. */
  public boolean fits(List<@Nullable Value> values) {
    for (int i = 0; i < values.size(); i++) {
      Parameter parameter = parameters.get(i);
      if (!sameType(parameter.isValueSet() ? parameter.getParamValue() : null, values.get(i))) {
        return false;
      }
    }
    return Shortcut.KEPT_PLANS.isOn()
        && queries.areReusable()
        && !(onceOnly && executed)
        && inputs.stream().allMatch(Table::isValid)
        && catalogVersion == session.getDatabase().getModificationMetaId()
        && schema.equals(session.getCurrentSchemaName())
        && matches.stream().allMatch(VirtualMatch::stillCheapest);
  }

  /** A string's type holds its length, on which no plan depends. */
  private static boolean sameType(@Nullable Value planned, @Nullable Value given) {
    if (planned == null || given == null) {
      return planned == null && given == null;
    }
    return (planned instanceof ValueVarchar && given instanceof ValueVarchar)
        || planned.getType().equals(given.getType());
  }

  /**
   * Begins an execution, and checks the limits among its values. Call it in {@link #attached}.
   *
   * @param canceled tells whether the execution has been canceled, or has passed its deadline
   */
  public void begin(List<@Nullable Value> values, BooleanSupplier canceled) {
    for (int i = 0; i < values.size(); i++) {
      parameters.get(i).setValue(values.get(i));
    }
    this.canceled = canceled;
    executed = true;
    // H2 reuses a query's last result unless a table has changed since.
    dataVersion = session.getDatabase().getNextModificationDataId();
    sharedWork.close();
    sharedWork = matches.size() > 1 ? new SharedWork(MemoryBudget.shared()) : SharedWork.NONE;
    matches.forEach(VirtualMatch::begin);
  }

  /** The warnings of the matches that this execution has run. */
  public List<String> warnings() {
    return matches.stream().flatMap(match -> match.warnings().stream()).toList();
  }

  /** The tables that stand for the matches. */
  public List<Table> tables() {
    return List.copyOf(tables);
  }

  /** Whether a match reads one of H2's own tables with such a name. */
  public boolean readsStoredTable(Predicate<String> named) {
    return inputs.stream().map(Table::getName).anyMatch(named);
  }

  /** Frees the results of the execution. */
  public void release() {
    sharedWork.close();
    matches.forEach(VirtualMatch::release);
  }

  SharedWork sharedWork() {
    return sharedWork;
  }

  void checkCanceled() {
    if (canceled.getAsBoolean()) {
      throw DbException.get(ErrorCode.STATEMENT_WAS_CANCELED);
    }
  }

  long dataVersion() {
    return dataVersion;
  }

  /** The stored tables that any of the matches reads. */
  Set<Table> inputs() {
    return inputs;
  }
}
