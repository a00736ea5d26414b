package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;

/** One input of a match: the types of its expressions, and the cells that its rows are read as. */
public final class InputRows implements SqlPlanner.Cells {
  /** Makes a cell from the current row of the {@link UnionReader}. */
  interface CellReader {
    @Nullable Object read(ResultSet row) throws SQLException;
  }

  private final SqlRunner runner;
  private final UnionReader query;
  private final int number;
  private final Select select;
  private final List<String> filters;
  private final Optional<ServerDialect.Stored> stored;

  /** Each expression under its {@link #meaning}. */
  private final Map<String, Expression> expressions = new LinkedHashMap<>();

  private final Map<String, Integer> cellOfSql = new HashMap<>();
  private final List<CellType> types = new ArrayList<>();
  private final List<CellReader> readers = new ArrayList<>();

  /**
   * Learns the types of the expressions, any of which may then be made a cell.
   *
   * @param alias that of the input's outermost table, which may be its only one
   */
  InputRows(SqlRunner runner, UnionReader query, SqlMatch.Origin side, SqlMatch match, String alias)
      throws SQLException {
    boolean left = side == SqlMatch.Origin.LEFT;
    SqlMatch.Input input = left ? match.left() : match.master();
    this.runner = runner;
    this.query = query;
    Select written = new Select(match.with(), input.from());
    Optional<String> table = input.name().equals(alias) ? tableName(written) : Optional.empty();
    Optional<Select> standIn =
        table.isEmpty()
            ? Optional.empty()
            : runner.server().inStoredOrder(runner, written, table.get(), alias);
    this.select = standIn.orElse(written);
    this.filters = new ArrayList<>(input.filters());
    this.number = query.input(select, filters);
    Map<String, String> wanted = new LinkedHashMap<>();
    (left ? match.leftExpressions() : match.masterExpressions())
        .forEach(sql -> wanted.putIfAbsent(meaning(sql), sql));
    List<String> all = List.copyOf(wanted.values());
    List<String> computed =
        Stream.concat(all.stream(), filters.stream()).filter(sql -> !isColumn(sql)).toList();
    if (!computed.isEmpty() && runner.server().spansRows(runner, select, computed)) {
      throw SqlPlanner.aggregateInInput(input);
    }
    List<ColumnType> described = runner.server().describe(runner, select, all);
    for (int i = 0; i < all.size(); i++) {
      expressions.put(meaning(all.get(i)), new Expression(all.get(i), described.get(i)));
    }
    this.stored =
        table.isEmpty() || standIn.isPresent()
            ? Optional.empty()
            : runner.server().stored(runner, select, table.get(), alias);
    // H2 would give other rows of a left view that has a QUALIFY, as Fences explains.
    if (stored.isEmpty()
        && (!left || runner.server().dialect().has(SqlDialect.Ability.NEEDS_DETOURS))) {
      filters.clear();
      filters.addAll(input.fixedFilters());
    }
  }

  /** The statement that reads it. */
  UnionReader query() {
    return query;
  }

  private List<Token> unbracketed(String sql) {
    List<Token> tokens = runner.tokens(sql);
    boolean bracketed = tokens.get(0).is("(") && tokens.get(tokens.size() - 1).is(")");
    return bracketed ? tokens.subList(1, tokens.size() - 1) : tokens;
  }

  public boolean isColumn(String sql) {
    List<Token> tokens = unbracketed(sql);
    return tokens.size() == 3 && tokens.get(0).isName() && tokens.get(1).is(".");
  }

  /** The same text for the usual spellings of one column, so that it is read once. */
  private String meaning(String sql) {
    return !isColumn(sql)
        ? sql
        : unbracketed(sql).stream()
            .filter(Token::isName)
            .map(name -> SqlDialect.quote(name.name(runner.server().dialect())))
            .collect(joining("."));
  }

  /** The name that the input consists of, unless that is a function's or a CTE's. */
  private Optional<String> tableName(Select input) {
    List<Token> tokens = runner.tokens(input.from());
    int first = tokens.get(0).is("ONLY") ? 1 : 0;
    int end = first + 1;
    while (end + 1 < tokens.size() && tokens.get(end).is(".")) {
      end += 2;
    }
    boolean plain =
        tokens.get(first).isName()
            && !(end < tokens.size() && tokens.get(end).is("("))
            && !(end + 1 < tokens.size() && tokens.get(end).in(Set.of("FROM", "TABLE")))
            && !tokens.get(first).is("LATERAL")
            && !(end == first + 1 && isCte(input, tokens.get(first)))
            && tokens.stream().noneMatch(token -> token.is("TABLESAMPLE"));
    return Optional.of(tokens.subList(first, end).stream().map(Token::text).collect(joining()))
        .filter(name -> plain);
  }

  private boolean isCte(Select input, Token name) {
    SqlDialect dialect = runner.server().dialect();
    TokenList with = runner.tokenList(input.with());
    for (int i = 0; i < with.size(); i = with.after(i)) {
      if (with.get(i).isName() && dialect.same(with.name(i), name.name(dialect))) {
        return true;
      }
    }
    return false;
  }

  /** Its number in the {@link UnionReader}. */
  int number() {
    return number;
  }

  /** Takes another expression for one that was described. */
  public void reinterpret(String sql, Expression expression) {
    expressions.put(meaning(sql), expression);
  }

  public Select select() {
    return select;
  }

  public List<String> filters() {
    return filters;
  }

  public Optional<ServerDialect.Stored> stored() {
    return stored;
  }

  public Expression expression(String sql) {
    return requireNonNull(expressions.get(meaning(sql)), sql);
  }

  ColumnFetch measured(String sql) {
    Expression expression = expression(sql);
    return expression.type().measured(expression.sql());
  }

  ColumnFetch carried(String sql) {
    Expression expression = expression(sql);
    return expression.type().carried(expression.sql());
  }

  @Override
  public int cell(String sql) {
    return cell(measured(sql));
  }

  /** An interval's cell is given no months, which have no length. Only a limit may have them. */
  @Override
  public Field field(SqlMatch.Term term) {
    ColumnFetch fetch = measured(term.sql());
    if (fetch.type() != JavaCell.DURATION) {
      return new Field(cell(fetch), term.name());
    }
    CellReader interval = reader(fetch);
    CellReader checked =
        row -> {
          Object cell = interval.read(row);
          if (cell instanceof LimitBinder.Months months) {
            throw Fault.INVALID_VALUE.error(
                "Cannot roll on %s: a value of it has %d months, which differ in length. Subtract"
                    + " the timestamps, which gives days; or take EXTRACT(EPOCH FROM x), in which a"
                    + " month is 30 days.",
                term.name(), months.months());
          }
          return cell;
        };
    return new Field(add(JavaCell.DURATION, checked), term.name());
  }

  @Override
  public ValueKind kind(String sql) {
    return measured(sql).type().kind();
  }

  /** The index of a cell that holds a reading. */
  int cell(ColumnFetch reading) {
    Integer known = cellOfSql.get(reading.sql());
    if (known != null && types.get(known).equals(reading.type())) {
      return known;
    }
    cellOfSql.putIfAbsent(reading.sql(), types.size());
    return add(reading.type(), reader(reading));
  }

  /** Whether a reading is a cell already. */
  boolean reads(ColumnFetch reading) {
    return cellOfSql.containsKey(reading.sql());
  }

  CellReader reader(ColumnFetch reading) {
    int column = query.column(number, reading.sql());
    ColumnFetch.Getter getter = reading.getter();
    return row -> getter.get(row, column);
  }

  /** Adds a cell, and returns its index. */
  int add(CellType type, CellReader reader) {
    types.add(type);
    readers.add(reader);
    return types.size() - 1;
  }

  @Override
  public List<CellType> types() {
    return types;
  }

  RowSource rows(UnionReader.Cursor cursor) {
    return cursor.rows(number, this::fill);
  }

  private void fill(ResultSet row, @Nullable Object[] cells) throws SQLException {
    for (int c = 0; c < cells.length; c++) {
      cells[c] = readers.get(c).read(row);
    }
  }
}
