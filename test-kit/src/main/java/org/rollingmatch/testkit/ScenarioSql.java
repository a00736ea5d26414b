package org.rollingmatch.testkit;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.Options.Direction;
import org.rollingmatch.testkit.Options.Limit;
import org.rollingmatch.testkit.Options.SortItem;
import org.rollingmatch.testkit.Options.Source;
import org.rollingmatch.testkit.Options.Term;
import org.rollingmatch.testkit.Scenario.Column;
import org.rollingmatch.testkit.Scenario.KeyPair;
import org.rollingmatch.testkit.Scenario.Table;

/**
 * Writes a scenario as SQL. Each query gives the {@link #columns}. The seed chooses among equal
 * spellings.
 */
public final class ScenarioSql {
  /** A query, and the value of each {@code ?} in it. */
  public record Query(String sql, List<@Nullable Object> parameters) {}

  private final Scenario scenario;
  private final Options options;
  private final Dialect dialect;

  public ScenarioSql(Scenario scenario, Dialect dialect) {
    this.scenario = scenario;
    this.options = scenario.options();
    this.dialect = dialect;
  }

  /** Statements that replace the tables {@code lft} and {@code mst}; none for Calcite. */
  public List<String> tables() {
    List<String> statements = new ArrayList<>();
    if (dialect == Dialect.CALCITE) {
      return statements;
    }
    for (Table table : List.of(scenario.leftTable(), scenario.masterTable())) {
      statements.add("DROP TABLE IF EXISTS " + table.name());
      statements.add(
          table.columns().stream()
              .map(column -> column.name() + " " + dialect.typeName(column.type()))
              .collect(joining(", ", "CREATE TABLE " + table.name() + " (", ")")));
      if (!table.rows().isEmpty()) {
        statements.add("INSERT INTO " + table.name() + " " + values(table, table.rows()));
      }
    }
    return statements;
  }

  private String values(Table table, List<List<@Nullable Object>> rows) {
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(c -> dialect.typed(row.get(c), table.columns().get(c).type()))
                    .collect(joining(", ", "(", ")")))
        .collect(joining(",\n  ", "VALUES ", ""));
  }

  private String source(Table table) {
    if (dialect != Dialect.CALCITE) {
      return table.name();
    }
    List<@Nullable Object> nulls = new ArrayList<>();
    table.columns().forEach(column -> nulls.add(null));
    boolean empty = table.rows().isEmpty();
    return "(SELECT * FROM (%s) AS v (%s)%s)"
        .formatted(
            values(table, empty ? List.of(nulls) : table.rows()),
            table.columns().stream().map(Column::name).collect(joining(", ")),
            empty ? " WHERE FALSE" : "");
  }

  /** The clause, over the scenario's own tables. */
  public Query clause() {
    return clause(source(scenario.leftTable()), source(scenario.masterTable()));
  }

  /** The clause, over any tables, views or subqueries that have the scenario's rows. */
  public Query clause(String left, String master) {
    boolean to = options.through() || spelling(1);
    return query(
        columns(),
        left,
        when(!join().equals("LEFT") || spelling(0), " " + join())
            + rolling(master, to ? "l.t" : "t", when(to, "m.t")));
  }

  /**
   * The match on rows or texts that sort as {@code l.t} and {@code m.t} do. They have no distance,
   * so where the match gives none, the query gives that of the numbers.
   */
  Query ordered(String leftValue, String masterValue, boolean asof) {
    String master = source(scenario.masterTable());
    String operator =
        (options.direction() == Direction.BACK ? " >" : " <") + (options.strictly() ? " " : "= ");
    String match =
        asof
            ? " ASOF JOIN "
                + master
                + " m MATCH_CONDITION "
                + (spelling(1) ? "(%s)" : "%s").formatted(leftValue + operator + masterValue)
                + condition()
            : rolling(master, leftValue, masterValue);
    List<String> columns = columns();
    columns.replaceAll(
        name ->
            name.equals("match_distance")
                ? "t - l.t + CASE WHEN m.match_distance IS NULL THEN 0 END"
                : name);
    return query(columns, source(scenario.leftTable()), " " + join() + match);
  }

  private String rolling(String master, String leftValue, String masterValue) {
    Direction direction = options.direction();
    return " ROLLING MATCH "
        + master
        + " m"
        + condition()
        + " ROLL "
        + leftValue
        + when(options.strictly(), " STRICTLY")
        + when(direction != Direction.BACK || spelling(2), " " + direction)
        + when(!masterValue.isEmpty(), " TO " + masterValue)
        + when(options.through(), " THROUGH t_end");
  }

  /** Takes the match up to its limits, and adds the rest. */
  private Query query(List<String> columns, String left, String match) {
    List<@Nullable Object> parameters = new ArrayList<>();
    List<String> words = new ArrayList<>();
    words.add("SELECT l." + String.join(", m.", columns) + " FROM " + left + " l" + match);
    words.add(within(parameters));
    words.add(when(options.prefer() != null, " PREFER " + options.prefer()));
    words.add(when(options.ends() != null, " ENDS " + options.ends()));
    words.add(when(options.keep() != null, " KEEP " + options.keep()));
    words.add(when(!options.keepBy().isEmpty(), " BY (" + sortItems(options.keepBy()) + ")"));
    Window window = options.window();
    boolean counted = window.take() != null && window.take() != Window.ALL;
    if (counted && spelling(5) && spelling(2)) {
      parameters.add(window.take());
      words.add(" TAKE ?" + when(window.withTies(), " WITH TIES"));
    } else {
      words.add(when(window.take() != null, " TAKE " + take()));
    }
    words.add(
        when(!window.chooseBy().isEmpty(), " CHOOSE BY (" + sortItems(window.chooseBy()) + ")"));
    words.add(when(!window.measures().isEmpty(), " MEASURES (" + measures() + ")"));
    words.add(when(options.audit(), " WITH AUDIT") + " ORDER BY l.lid");
    return new Query(String.join("", words), parameters);
  }

  /**
   * The left id; the master id, or else the measures; and the audit columns, if the scenario asks
   * for them.
   */
  public List<String> columns() {
    Window window = options.window();
    List<String> columns = new ArrayList<>(List.of("lid"));
    IntStream.range(0, window.measures().size()).forEach(i -> columns.add("measure" + i));
    if (window.measures().isEmpty()) {
      columns.add("mid");
    }
    int audit =
        !options.audit() ? 0 : window.givesEachRow() ? 4 : window.measures().isEmpty() ? 3 : 1;
    columns.addAll(
        List.of("match_status", "match_distance", "match_duplicates", "match_rank")
            .subList(0, audit));
    return columns;
  }

  /** LEFT, INNER, RIGHT or FULL. */
  public String join() {
    if (options.window().addsUnused()) {
      return options.inner() ? "RIGHT" : "FULL";
    }
    return options.inner() ? "INNER" : "LEFT";
  }

  private String take() {
    Integer count = options.window().take();
    return count == null
        ? ""
        : count == Window.ALL ? "ALL" : count + when(options.window().withTies(), " WITH TIES");
  }

  private String measures() {
    List<String> items = new ArrayList<>();
    for (Window.Measure measure : options.window().measures()) {
      items.add(
          "%s(%s)%s AS measure%d"
              .formatted(
                  measure.aggregate(),
                  Objects.toString(measure.column(), "*"),
                  when(measure.filtered(), " FILTER (WHERE x > 0)"),
                  items.size()));
    }
    return String.join(", ", items);
  }

  private String condition() {
    List<KeyPair> keys = scenario.keys();
    boolean alike = keys.stream().map(KeyPair::nullSafe).distinct().count() == 1;
    if (alike && options.terms().isEmpty() && spelling(3)) {
      String nulls =
          keys.get(0).nullSafe() ? " NULLS NOT DISTINCT" : when(!spelling(4), " NULLS DISTINCT");
      return " USING (" + keyNames() + ")" + nulls;
    }
    List<String> terms = new ArrayList<>();
    for (int k = 1; k <= keys.size(); k++) {
      String equals = keys.get(k - 1).nullSafe() ? " IS NOT DISTINCT FROM " : " = ";
      terms.add(spelling(4) ? "l.k" + k + equals + "m.k" + k : "m.k" + k + equals + "l.k" + k);
    }
    options.terms().stream()
        .sorted()
        .map(
            term ->
                switch (term) {
                  case LEFT_ONLY -> "l.x > 0";
                  case MASTER_ONLY -> "m.x > 0";
                  case TWO_SIDED -> "l.x <> m.x";
                  case BOUND_BACK, BOUND_FORWARD -> "";
                })
        .filter(term -> !term.isEmpty())
        .forEach(terms::add);
    terms.addAll(DistanceTerm.sql(scenario, dialect));
    return when(!terms.isEmpty(), " ON " + String.join(" AND ", terms));
  }

  private String within(List<@Nullable Object> parameters) {
    Limit back = options.backLimit();
    Limit forward = options.forwardLimit();
    if (back != null && back.equals(forward) && back.source() != Source.LEFT_COLUMN) {
      return " WITHIN " + limit(back, "", parameters);
    }
    List<String> sides = new ArrayList<>();
    for (String side : spelling(5) ? List.of("back", "forward") : List.of("forward", "back")) {
      Limit limit = side.equals("back") ? back : forward;
      if (limit != null) {
        sides.add(limit(limit, "l." + side + "_limit", parameters) + " " + side);
      }
    }
    return when(!sides.isEmpty(), " WITHIN " + String.join(" AND ", sides));
  }

  private String limit(Limit limit, String column, List<@Nullable Object> parameters) {
    if (limit.source() == Source.LEFT_COLUMN) {
      return column;
    }
    // JDBC has no interval type; H2 alone takes a Duration or Period.
    if (limit.source() == Source.PARAMETER && (limit.type().isNumber() || dialect == Dialect.H2)) {
      parameters.add(limit.value());
      return "?";
    }
    return limit.value() == null
        ? dialect.typed(null, limit.type())
        : dialect.literal(limit.value());
  }

  /** The table function, over the scenario's own tables. */
  public Query function() {
    return function("lft", "mst");
  }

  /** The table function, over any names or parenthesised queries that have the scenario's rows. */
  public Query function(String left, String master) {
    List<String> arguments = new ArrayList<>(List.of(left, master));
    arguments.addAll(functionArguments());
    return new Query(
        "SELECT "
            + String.join(", ", columns())
            + arguments.stream()
                .map(Dialect::quote)
                .collect(joining(", ", " FROM ROLLING_MATCH(", ")")),
        List.of());
  }

  /** The function's arguments after the two tables: the keys, the roll column and the options. */
  public List<String> functionArguments() {
    List<String> arguments = new ArrayList<>(List.of(keyNames(), "t"));
    arguments.add("rolltype=" + options.direction());
    arguments.add("roll_back_limit=" + limitOption(options.backLimit(), "back_limit"));
    arguments.add("roll_forward_limit=" + limitOption(options.forwardLimit(), "forward_limit"));
    arguments.add(when(spelling(0) && options.window().measures().isEmpty(), "var=mid"));
    arguments.add("take=" + take());
    arguments.add("choose_by=" + sortItems(options.window().chooseBy()));
    arguments.add("measures=" + measures());
    arguments.add(when(options.terms().contains(Term.MASTER_ONLY), "wh=x > 0"));
    arguments.add(when(options.prefer() != null, "nearest_tie_dir=" + options.prefer()));
    arguments.add(when(options.strictly(), "strict=Y"));
    arguments.add(when(options.audit(), "audit=Y"));
    arguments.add(when(options.keep() != null, "keep=" + options.keep()));
    arguments.add(when(!options.keepBy().isEmpty(), "keep_by=" + sortItems(options.keepBy())));
    arguments.add(when(options.ends() != null, "ends=" + options.ends()));
    arguments.add(when(options.through(), "through=t_end"));
    arguments.add(when(!join().equals("LEFT"), "join=" + join()));
    boolean nullSafe = scenario.keys().stream().anyMatch(KeyPair::nullSafe);
    arguments.add("null_keys=" + (nullSafe ? "MATCH" : "DISTINCT"));
    arguments.subList(2, arguments.size()).removeIf(String::isEmpty);
    return arguments;
  }

  private String limitOption(@Nullable Limit limit, String column) {
    if (limit == null || limit.source() == Source.LEFT_COLUMN) {
      return when(limit != null, column);
    }
    if (limit.value() instanceof Period period) {
      return period.getMonths() + " months";
    }
    if (limit.value() instanceof Duration duration) {
      return Axis.of(duration).stripTrailingZeros().toPlainString() + " seconds";
    }
    return when(limit.value() != null, dialect.literal(limit.value()));
  }

  private String keyNames() {
    return IntStream.rangeClosed(1, scenario.keys().size())
        .mapToObj(k -> "k" + k)
        .collect(joining(", "));
  }

  private static String sortItems(List<SortItem> items) {
    return items.stream().map(ScenarioSql::sortItem).collect(joining(", "));
  }

  private static String sortItem(SortItem item) {
    return item.column()
        + when(item.descending(), " DESC")
        + when(item.nullsFirst(), " NULLS FIRST");
  }

  private boolean spelling(int choice) {
    return (scenario.seed() >> choice & 1) == 0;
  }

  private static String when(boolean condition, String text) {
    return condition ? text : "";
  }
}
