package org.rollingmatch.h2.function;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.h2.command.Command;
import org.h2.command.dml.Insert;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.schema.Schema;
import org.h2.table.Table;
import org.h2.table.TableView;
import org.h2.util.StringUtils;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.h2.internal.Dependencies;
import org.rollingmatch.h2.internal.Internals;
import org.rollingmatch.h2.internal.SharedViews;

/**
 * Where a call of the function is written, as far as H2 lets us find out: it passes only values.
 *
 * <p>H2 stores a view's calls as text, and would resolve their names in the reader's schema. A view
 * is recognized by the first arguments of the call, which stand in its SQL.
 */
final class CallSite {
  private static final Pattern SHAPES_COLUMNS =
      Pattern.compile(
          "(?is)\\s*((var|audit|choose_by|measures)\\s*=\\s*\\S.*|join\\s*=\\s*(RIGHT|FULL)\\s*)");

  private final SessionLocal session;
  private final List<@Nullable String> arguments;
  private final String written;

  CallSite(SessionLocal session, List<@Nullable String> arguments) {
    this.session = session;
    this.arguments = arguments;
    this.written = "(" + literal(arguments.get(0)) + ", " + literal(arguments.get(1)) + ", ";
  }

  private static String literal(@Nullable String text) {
    return StringUtils.quoteStringSQL(text);
  }

  /**
   * Prepares the call for its columns. H2 may be compiling a view, so names that the current schema
   * lacks are sought in the schemas of the views that hold the call.
   */
  FunctionCall describe() {
    try {
      return FunctionCall.prepare(session, arguments);
    } catch (DbException | MatchException e) {
      for (Schema home : homes(allViews())) {
        Optional<FunctionCall> call = tryIn(home);
        if (call.isPresent()) {
          return call.get();
        }
      }
      throw e;
    }
  }

  /**
   * Runs the call with its names meaning what they mean in the schema of the view that holds it.
   * Refuses if they mean other tables elsewhere, since the columns may have come from those.
   */
  <T> T run(Function<FunctionCall, T> action) {
    Schema current = session.getDatabase().getSchema(session.getCurrentSchemaName());
    Optional<List<Table>> inUse = tablesInUse();
    Set<Schema> homes = homes(inUse.orElseGet(this::allViews));
    homes.remove(current);
    if (homes.isEmpty()) {
      return action.apply(FunctionCall.prepare(session, arguments));
    }
    Schema view = homes.iterator().next();
    homes.add(current);
    Map<Set<Table>, Schema> meanings = new HashMap<>();
    for (Schema schema : homes) {
      tryIn(schema).ifPresent(call -> meanings.put(namedTables(call), schema));
    }
    if (inUse.isEmpty() && tryIn(current).isEmpty()) {
      meanings.put(Set.of(), current); // The call may as well stand in the statement itself.
    }
    if (meanings.size() > 1) {
      session.clearViewIndexCache();
      throw AMBIGUOUS_NAME.error(
          "A view in schema %s calls ROLLING_MATCH%s...) with names that mean other tables in"
              + " schema %s. Put the schema before each table's name in the view.",
          view.getName(), written, current.getName());
    }
    Schema home = meanings.values().stream().findAny().orElse(view);
    return in(home, () -> action.apply(FunctionCall.prepare(session, arguments)));
  }

  /** What the statement reads. H2 does not say in DDL, in a lazy fetch or within another call. */
  private Optional<List<Table>> tablesInUse() {
    return Internals.currentStatement(session)
        .filter(statement -> statement instanceof Query || statement instanceof Insert)
        .filter(statement -> !MatchFunction.isNested())
        .map(statement -> Dependencies.of(List.of(statement)));
  }

  private Set<Table> namedTables(FunctionCall call) {
    return Dependencies.of(call.match().queries()).stream()
        .filter(table -> table.getId() > 0)
        .collect(Collectors.toSet());
  }

  private Optional<FunctionCall> tryIn(Schema schema) {
    try {
      return Optional.of(in(schema, () -> FunctionCall.prepare(session, arguments)));
    } catch (DbException | MatchException namesMeanNothingThere) {
      return Optional.empty();
    }
  }

  private <T> T in(Schema schema, Supplier<T> action) {
    Schema current = session.getDatabase().getSchema(session.getCurrentSchemaName());
    session.setCurrentSchema(schema);
    try {
      return action.get();
    } finally {
      session.setCurrentSchema(current);
    }
  }

  private List<Table> allViews() {
    return List.copyOf(SharedViews.all(session));
  }

  private Set<Schema> homes(Collection<Table> tables) {
    return tables.stream()
        .filter(table -> table instanceof TableView view && view.getQuerySQL().contains(written))
        .map(Table::getSchema)
        .collect(
            Collectors.toCollection(() -> new TreeSet<>(Comparator.comparing(Schema::getName))));
  }

  /**
   * Refuses an option that decides the columns and came from a {@code ?}. H2 asks for the columns
   * before the parameter has its value, and would read the rows as if they had those.
   */
  void checkParameters() {
    Command command = session.getCurrentCommand();
    if (command == null || command.getParameters().isEmpty()) {
      return;
    }
    String parameters = org.h2.message.Trace.formatParams(command.getParameters());
    String sql = command.toString().replace(parameters, "");
    for (String option : arguments.subList(FunctionCall.FIXED_ARGUMENTS, arguments.size())) {
      if (option != null
          && SHAPES_COLUMNS.matcher(option).matches()
          && !sql.contains(option)
          && allViews().stream().noneMatch(v -> ((TableView) v).getQuerySQL().contains(option))) {
        throw UNSUPPORTED.error(
            "The option '%s' decides the columns, so it cannot come from a ?. Write it as one"
                + " literal.",
            option);
      }
    }
  }
}
