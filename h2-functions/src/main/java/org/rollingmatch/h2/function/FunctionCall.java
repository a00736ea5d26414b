package org.rollingmatch.h2.function;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.h2.command.Parser;
import org.h2.engine.SessionLocal;
import org.h2.table.Table;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.function.FunctionArguments;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.h2.match.H2Match;
import org.rollingmatch.h2.match.H2Queries;

/** One call of ROLLING_MATCH, with its names resolved in the current schema. */
record FunctionCall(FunctionArguments arguments, H2Match match) {
  /** How many arguments come before the options. */
  static final int FIXED_ARGUMENTS = 4;

  /** An input: the FROM item, and the alias of its columns. */
  private record Input(String name, String from, String alias, List<String> columns) {
    String column(int index) {
      return SqlDialect.quote(alias) + "." + SqlDialect.quote(columns.get(index));
    }

    SqlMatch.Term term(Field field) {
      return new SqlMatch.Term(column(field.index()), field.name());
    }

    List<SqlMatch.SortItem> sortItems(List<MatchPlan.SortItem> items) {
      return items.stream()
          .map(i -> new SqlMatch.SortItem(column(i.cell()), i.descending(), i.nullsFirst()))
          .toList();
    }
  }

  static FunctionCall prepare(SessionLocal session, List<@Nullable String> given) {
    H2Queries queries = new H2Queries(session, List.of());
    SqlDialect dialect = H2Queries.dialect(session);
    Input left = input(queries, required(given.get(0), "The left input"), "The left input");
    Input master = input(queries, required(given.get(1), "The master"), "The master");
    // In Oracle mode '' is NULL.
    boolean noKeys = given.get(2) == null && session.getMode().treatEmptyStringsAsNull;
    FunctionArguments arguments =
        FunctionArguments.parse(
            new FunctionArguments.Inputs(left.columns, master.columns, dialect),
            noKeys ? "" : required(given.get(2), "The key argument"),
            required(given.get(3), "The roll argument"),
            given.subList(FIXED_ARGUMENTS, given.size()));
    return new FunctionCall(
        arguments, new H2Match(queries, toSql(arguments, left, master, dialect)));
  }

  private static String required(@Nullable String argument, String name) {
    if (argument == null) {
      throw INVALID_OPTION.error(
          "%s of ROLLING_MATCH is NULL or a ?. It decides the columns, so write it as a literal.",
          name);
    }
    return argument.strip();
  }

  private static Input input(H2Queries queries, String text, String argument) {
    SqlDialect dialect = H2Queries.dialect(queries.session());
    String name = argument.toLowerCase(Locale.ROOT);
    String alias = dialect.fold("input");
    String source;
    if (text.startsWith("(")) {
      source = ArgumentSql.query(text, argument, dialect);
    } else {
      ArgumentSql.checkName(text, argument, dialect);
      Table table = new Parser(queries.session()).parseTableName(text);
      source = table.getSQL(0);
      name = table.getName();
      alias = name;
    }
    String from = source + " AS " + SqlDialect.quote(alias);
    return new Input(name, from, alias, queries.columnNames("SELECT * FROM " + from));
  }

  private static SqlMatch toSql(
      FunctionArguments arguments, Input left, Input master, SqlDialect dialect) {
    List<String> filters =
        arguments.condition().map(text -> ArgumentSql.condition(text, dialect)).stream().toList();
    return new SqlMatch(
        arguments.options(),
        MatchPlan.Spelling.FUNCTION,
        "",
        new SqlMatch.Input(left.name, left.from, List.of()),
        new SqlMatch.Input(master.name, master.from, filters),
        arguments.keys().stream()
            .map(
                key ->
                    new SqlMatch.Key(
                        left.column(key.left()),
                        master.column(key.master()),
                        key.nulls(),
                        key.name(),
                        List.of()))
            .toList(),
        left.term(arguments.leftRoll()),
        master.term(arguments.masterRoll()),
        new SqlMatch.RollForm.Single(false),
        arguments.end().map(master::term),
        bound(arguments.backLimit(), left),
        bound(arguments.forwardLimit(), left),
        Optional.empty(),
        master.sortItems(arguments.keepBy()),
        new SqlMatch.Window(
            new SqlMatch.Bound.Known(arguments.window().count()),
            master.sortItems(arguments.chooseBy()),
            arguments.window().measureArguments().stream()
                .map(argument -> argument.map(term -> ArgumentSql.measured(term, dialect)))
                .toList()),
        Optional.empty(),
        List.of(),
        outputs(arguments, left, master),
        UnaryOperator.identity());
  }

  private static SqlMatch.Bound bound(Limit limit, Input left) {
    return limit instanceof Limit.PerRow perRow
        ? new SqlMatch.Bound.Computed(left.term(perRow.field()))
        : new SqlMatch.Bound.Known(limit);
  }

  private static List<SqlMatch.Output> outputs(
      FunctionArguments arguments, Input left, Input master) {
    Iterator<String> names = arguments.outputNames().iterator();
    List<SqlMatch.Output> outputs = new ArrayList<>();
    for (int i = 0; i < left.columns.size(); i++) {
      Optional<MatchPlan.Key> merged = arguments.mergedKey(i);
      outputs.add(
          merged.isPresent()
              ? new SqlMatch.Output(
                  "", names.next(), left.column(i), master.column(merged.get().master()))
              : new SqlMatch.Output("", names.next(), SqlMatch.Origin.LEFT, left.column(i)));
    }
    for (int i : arguments.variables()) {
      outputs.add(new SqlMatch.Output("", names.next(), SqlMatch.Origin.MASTER, master.column(i)));
    }
    for (ComputedColumn column : ComputedColumn.of(arguments.options())) {
      outputs.add(new SqlMatch.Output("", names.next(), column));
    }
    return outputs;
  }
}
