package org.rollingmatch.h2.table;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.h2.internal.FreshValues;
import org.rollingmatch.h2.internal.StatementState;
import org.rollingmatch.h2.lookup.Lookups;
import org.rollingmatch.h2.lookup.NumberedRows;
import org.rollingmatch.h2.match.H2Match;
import org.rollingmatch.h2.match.H2Queries;
import org.rollingmatch.h2.match.QueryRunner;
import org.rollingmatch.h2.type.H2Cell;

/** One of the {@link StatementMatches}: its tables, and its result once H2 has asked for it. */
public final class VirtualMatch {
  private final StatementMatches statement;
  private final H2Queries queries;
  private final SqlMatch sql;
  private final H2Match match;
  private final List<MatchTable> tables = new ArrayList<>();
  private final String from;
  private AccessPath path = AccessPath.SCAN;
  private @Nullable Select pairTest;
  private @Nullable MatchResult result;
  private MatchResult.@Nullable Reader reader;
  private @Nullable Lookups lookups;
  private @Nullable SpillableMemory lookupMemory;
  private List<String> warnings = List.of();

  /** The row number that H2 asked for last; it asks several times for each row. */
  private Value rowNumber = ValueBigint.get(0);

  VirtualMatch(
      StatementMatches statement,
      H2Queries queries,
      SqlMatch sql,
      List<String> aliases,
      UnaryOperator<String> names) {
    this.statement = statement;
    this.queries = queries;
    this.sql = sql;
    this.match = new H2Match(queries, sql);
    String number = names.apply("");
    for (String alias : aliases) {
      Map<String, Integer> columns = new LinkedHashMap<>();
      for (int i = 0; i < sql.outputs().size(); i++) {
        if (sql.outputs().get(i).alias().equals(alias)) {
          columns.put(sql.outputs().get(i).name(), i);
        }
      }
      tables.add(new MatchTable(queries.session(), this, names.apply(alias), columns, number));
    }
    this.from = joined(aliases, SqlDialect.quote(number));
  }

  /** LEFT JOIN keeps H2 from reordering the tables, so the rows are read in order. */
  private String joined(List<String> aliases, String number) {
    String first = SqlDialect.quote(aliases.get(0));
    StringBuilder joined = new StringBuilder(tables.get(0).getSQL(0) + " AS " + first);
    for (int i = 1; i < tables.size(); i++) {
      String alias = SqlDialect.quote(aliases.get(i));
      joined.append(" LEFT JOIN ").append(tables.get(i).getSQL(0)).append(" AS ").append(alias);
      joined.append(" ON ").append(alias + "." + number + " = " + first + "." + number);
    }
    // Naming the last parameter keeps them all in the statement, also those of the clause alone.
    int last = queries.parameterCount();
    return joined + (last == 0 ? "" : " AND (TRUE OR ?" + last + " IS NULL)");
  }

  /** The text that stands for the match in a FROM clause. */
  public String from() {
    return from;
  }

  public double leftRows() {
    return match.leftRows();
  }

  DoubleSupplier leftEstimate() {
    return match.leftEstimate();
  }

  /** A guess at the rows of a match that may add some. */
  DoubleSupplier grownEstimate() {
    return () -> leftRows() + masterRows();
  }

  public double masterRows() {
    return match.masterRows();
  }

  /** Whether the master can be read by index probes. */
  public boolean masterIndexed() {
    return match.masterIndexed();
  }

  /** Takes the planner's choice. */
  public void readMasterBy(AccessPath path) {
    this.path = path;
  }

  MatchOptions options() {
    return sql.options();
  }

  boolean stillCheapest() {
    return path == match.cheapestPath();
  }

  List<MatchTable> tables() {
    return tables;
  }

  StatementMatches statement() {
    return statement;
  }

  /** Prepares all that the match will run, now that its tables are in the session. */
  List<Query> prepareQueries() {
    List<Query> prepared = new ArrayList<>(match.queries());
    if (sql.pairTest().isPresent()) {
      String items = PairCondition.selectList(sql.pairTest().get(), match.distanceConditions(from));
      String query = sql.with() + "SELECT " + items + " FROM " + from;
      Select select = (Select) queries.prepare(query);
      match.setPairTest(new PairCondition(queries.session(), select));
      prepared.add(select);
      pairTest = select;
    }
    return prepared;
  }

  void begin() {
    release();
    warnings = List.of();
    match.forgetResults();
    try {
      match.plan();
    } catch (MatchException e) {
      throw sql.locate().apply(e);
    }
  }

  MatchResult result() {
    if (result == null) {
      SessionLocal session = queries.session();
      StatementState.of(session).pin(session, statement.inputs());
      try {
        Supplier<MatchResult> run =
            () -> match.run(path, statement::checkCanceled, statement.sharedWork());
        result = pairTest == null ? run.get() : QueryRunner.of(session).evaluating(pairTest, run);
      } catch (MatchException e) {
        throw H2Queries.carry(sql.locate().apply(e));
      }
      reader = result.open();
      warnings = result.warnings();
    }
    return result;
  }

  H2Match.Output output(int number) {
    return match.outputs().get(number);
  }

  Optional<Expression> sourceOf(int output) {
    return match.sourceOf(output);
  }

  /** The lookups on the {@link #result}, whose columns are the outputs. */
  Lookups lookups() {
    if (lookups == null) {
      NumberedRows rows =
          new NumberedRows() {
            @Override
            public long count() {
              return result().size();
            }

            @Override
            public TypeInfo type(int column) {
              return output(column).type();
            }

            @Override
            public IntFunction<Value> column(int column) {
              return row -> read(row, output(column));
            }
          };
      lookupMemory = new SpillableMemory();
      lookups =
          new Lookups(queries.session(), rows, lookupMemory, queries.session()::checkCanceled);
    }
    return lookups;
  }

  /** A column of the output row with a number in the {@link #result}. */
  Value read(long row, H2Match.Output output) {
    MatchResult.Reader rows = requireNonNull(reader);
    try {
      rows.moveTo(row);
      return output.read(rows);
    } catch (MatchException e) {
      throw H2Queries.carry(e);
    }
  }

  /** A column of the {@link #result}, for a later match to read. */
  ColumnSource column(H2Match.Output output) {
    ColumnSource byRow = row -> H2Cell.cell(read(row, output));
    Optional<ColumnSource> ready =
        switch (output.origin()) {
          case LEFT -> result().leftColumn(output.cell());
          case MASTER -> result().masterColumn(output.cell());
          case COMPUTED ->
              output.cell() < 0
                  ? Optional.empty()
                  : result().measureColumn(output.cell()).map(byRow::withLongsOf);
          case MERGED -> Optional.empty();
        };
    return ready.orElse(byRow);
  }

  Value rowNumber(long row) {
    if (rowNumber.getLong() != row) {
      rowNumber = FreshValues.bigint(row);
    }
    return rowNumber;
  }

  List<String> warnings() {
    return warnings;
  }

  void release() {
    lookups = null;
    if (lookupMemory != null) {
      lookupMemory.discard();
    }
    if (result != null) {
      result.close();
    }
    result = null;
    reader = null;
  }
}
