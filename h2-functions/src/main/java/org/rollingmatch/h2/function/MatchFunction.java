package org.rollingmatch.h2.function;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.table.FunctionTable;
import org.h2.table.Table;
import org.h2.value.ValueNull;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.h2.internal.Dependencies;
import org.rollingmatch.h2.internal.Filters;
import org.rollingmatch.h2.internal.FunctionResult;
import org.rollingmatch.h2.internal.Internals;
import org.rollingmatch.h2.internal.StatementState;
import org.rollingmatch.h2.lookup.KeptIndex;
import org.rollingmatch.h2.match.H2Match;

/**
 * Answers H2's calls of ROLLING_MATCH.
 *
 * <p>H2 calls a table function several times for its columns, which reads no row here. It may then
 * call it for its rows once for each outer row of a join; all but the first find the answer in the
 * {@link StatementState}.
 */
public final class MatchFunction {
  private static final String COLUMNS_ONLY = "jdbc:columnlist:connection";
  private static final int MOST_NESTED = 16;
  private static final int MOST_CHARS = 1_000_000;
  private static final ThreadLocal<@Nullable Nest> NEST = new ThreadLocal<>();

  /** Where to send the warnings of each session that our driver has opened. */
  private static final Map<SessionLocal, Collection<String>> WARNINGS =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** The calls that are under way on a thread, each within an input of the one before. */
  private static final class Nest {
    private final Set<List<@Nullable String>> open = new HashSet<>();

    /**
     * Calls whose columns are known. H2 asks for those so often that, without this, nested calls
     * would take exponential time.
     */
    private final Map<List<@Nullable String>, FunctionCall> described = new HashMap<>();

    private @Nullable FunctionCall last;
  }

  /** A call that has been matched. */
  static final class Answer implements StatementState.Held {
    private final FunctionCall call;
    private final MatchResult result;
    private final List<KeptIndex> joins = new ArrayList<>();
    private int opened;
    private int readers;

    /** Whether it was read while a result was being fetched, after its statement had returned. */
    private boolean readLate;

    private Answer(FunctionCall call, MatchResult result) {
      this.call = call;
      this.result = result;
    }

    /**
     * Gives lookups to the calls in the running statement that have none. It is worth it only once
     * a call is read for the second time.
     */
    private void speedUpJoins(SessionLocal session) {
      Internals.currentStatement(session).map(Filters::of).orElse(List.of()).stream()
          .filter(
              filter ->
                  isThisFunction(filter.getTable())
                      && !(Filters.searched(filter) instanceof KeptIndex))

          // A later execution may search before it calls the function, and must end this one first.
          .forEach(
              filter ->
                  joins.add(
                      KeptIndex.ofFunction(filter).checkedBy(() -> StatementState.of(session))));
    }

    MatchCursor open(SessionLocal session) {
      readers++;
      readLate |= session.getCurrentCommand() == null;
      if (++opened == 2 && !session.isLazyQueryExecution() && Shortcut.RESULT_LOOKUPS.isOn()) {
        speedUpJoins(session);
      }
      return result.open();
    }

    void readToEnd() {
      readers--;
    }

    /** H2 never closes a function's rows. Those that a lazy result may yet read are left to GC. */
    @Override
    public void release(boolean lazy) {
      joins.forEach(KeptIndex::close);
      joins.clear();
      if (!(lazy || readLate) || readers == 0 || !result.spilled()) {
        result.close();
      }
    }
  }

  private MatchFunction() {}

  /** Has each warning in a session added to a collection, since H2 has no SQL warnings. */
  public static void sendWarnings(SessionLocal session, Collection<String> warnings) {
    WARNINGS.put(session, warnings);
  }

  /**
   * Whether the connection that a table function is given is H2's sign that it wants only the
   * columns.
   */
  static boolean asksForColumns(Connection connection) {
    try {
      return COLUMNS_ONLY.equals(connection.getMetaData().getURL());
    } catch (SQLException e) {
      throw DbException.convert(e);
    }
  }

  /** The rows of a call, or only its columns. */
  public static FunctionResult call(Connection connection, List<@Nullable String> arguments) {
    SessionLocal session = (SessionLocal) ((JdbcConnection) connection).getSession();
    boolean columnsOnly = asksForColumns(connection);
    if (arguments.stream().anyMatch(text -> text != null && text.length() > MOST_CHARS)) {
      throw TOO_LARGE.error(
          "An argument of ROLLING_MATCH is longer than %,d characters.", MOST_CHARS);
    }
    return nested(
        nest -> {
          if (nest.open.isEmpty()) {
            new CallSite(session, arguments).checkParameters();
          }
          if (nest.open.size() >= MOST_NESTED || !nest.open.add(arguments)) {
            throw TOO_LARGE.error(
                "ROLLING_MATCH of %s and %s reads its own result, or is nested more than %d deep."
                    + " Check the views that it names.",
                String.valueOf(arguments.get(0)), String.valueOf(arguments.get(1)), MOST_NESTED);
          }
          try {
            return columnsOnly ? columns(session, arguments, nest) : rows(session, arguments);
          } finally {
            nest.open.remove(arguments);
          }
        });
  }

  /** Whether the present call stands in an input of another. */
  static boolean isNested() {
    Nest nest = NEST.get();
    return nest != null && nest.open.size() > 1;
  }

  private static <T> T nested(Function<Nest, T> action) {
    Nest outer = NEST.get();
    Nest nest = outer == null ? new Nest() : outer;
    NEST.set(nest);
    try {
      return action.apply(nest);
    } finally {
      if (outer == null) {
        NEST.remove();
      }
    }
  }

  private static List<@Nullable String> inSchema(
      SessionLocal session, List<@Nullable String> call) {
    List<@Nullable String> key = new ArrayList<>(call);
    key.add(session.getCurrentSchemaName());
    return key;
  }

  private static FunctionResult columns(
      SessionLocal session, List<@Nullable String> arguments, Nest nest) {
    FunctionCall call = nest.described.get(inSchema(session, arguments));
    if (call == null) {
      call = new CallSite(session, arguments).describe();
      nest.described.put(inSchema(session, arguments), call);
    }
    nest.last = call;
    return FunctionRows.of(session, call, null);
  }

  /** Every table and view that some queries read, also within the inputs of this function. */
  public static List<Table> tablesReadBy(SessionLocal session, List<Query> queries) {
    List<Table> tables = new ArrayList<>(Dependencies.of(queries));
    for (Table table : List.copyOf(tables)) {
      if (isThisFunction(table)) {
        matchOf(session, table)
            .ifPresent(match -> tables.addAll(tablesReadBy(session, match.queries())));
      }
    }
    return tables;
  }

  public static boolean isThisFunction(Table table) {
    return table instanceof FunctionTable && table.getName().equalsIgnoreCase("ROLLING_MATCH");
  }

  /** The match of a call in a FROM clause. */
  public static Optional<H2Match> matchOf(SessionLocal session, Table functionTable) {
    return nested(
        nest -> {
          nest.last = null;
          session.prepare("SELECT 1 FROM " + functionTable.getSQL(0));
          return Optional.ofNullable(nest.last).map(FunctionCall::match);
        });
  }

  private static FunctionResult rows(SessionLocal session, List<@Nullable String> arguments) {
    String variable = session.getDatabase().sysIdentifier("ROLLING_MATCH_WARNING");
    StatementState state = StatementState.of(session);
    Answer answer = (Answer) state.answers().get(inSchema(session, arguments));
    if (answer == null) {
      session.setVariable(variable, ValueNull.INSTANCE);
      answer = new CallSite(session, arguments).run(call -> match(session, state, call));
      state.answers().put(inSchema(session, arguments), answer);
      Optional<String> warning =
          answer.call.arguments().warns()
              ? answer.result.warnings().stream().findFirst()
              : Optional.empty();
      session.setVariable(variable, warning.map(ValueVarchar::get).orElse(ValueNull.INSTANCE));
      warning.ifPresent(WARNINGS.getOrDefault(session, new ArrayList<>())::add);
    }
    return FunctionRows.of(session, answer.call, answer);
  }

  private static Answer match(SessionLocal session, StatementState state, FunctionCall call) {
    H2Match match = call.match();
    match.forgetResults();
    state.pin(session, tablesReadBy(session, match.queries()));
    return new Answer(call, match.run(match.cheapestPath(), () -> {}, SharedWork.NONE));
  }
}
