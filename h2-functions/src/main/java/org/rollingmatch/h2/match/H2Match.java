package org.rollingmatch.h2.match;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.h2.command.query.Query;
import org.h2.expression.Expression;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchProfile;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.h2.internal.Laziness;
import org.rollingmatch.h2.type.H2Cell;
import org.rollingmatch.h2.type.H2Computed;

/** A match prepared in an H2 session. The function and the clause both run as one. */
public final class H2Match {
  /**
   * An output column.
   *
   * @param cell its cell in its input's rows, or its number among the measures; -1 for any other
   * @param reader gives its value in the current output row
   */
  public record Output(
      SqlMatch.Origin origin, int cell, TypeInfo type, Function<MatchCursor, Value> reader) {
    public Value read(MatchCursor cursor) {
      return reader.apply(cursor);
    }
  }

  private final H2Queries queries;
  private final SqlMatch match;
  private final InputQuery left;
  private final InputQuery master;
  private final SqlPlanner<RuntimeException> planner;
  private final List<Output> outputs;
  private final Optional<IndexProbes> probes;
  private Optional<PairTest> pairTest = Optional.empty();

  /** Prepares the queries and checks the types. It reads no row. */
  public H2Match(H2Queries queries, SqlMatch match) {
    this.queries = queries;
    this.match = match;
    this.left = new InputQuery(queries, match.with(), match.left(), match.leftExpressions());
    this.master = new InputQuery(queries, match.with(), match.master(), match.masterExpressions());
    master.keepFiltersOutOfViews();
    if (left.readsViewThatFiltersChange()) {
      left.keepFiltersOutOfViews();
    }
    this.planner = new SqlPlanner<>(match, left, master, new H2Terms(queries, left, master));
    RollDomain domain = plan().domain();
    this.outputs = match.outputs().stream().map(output -> output(output, domain)).toList();
    this.probes = IndexProbes.of(queries, match, plan(), left, master);
  }

  private Output output(SqlMatch.Output output, RollDomain domain) {
    return switch (output.origin()) {
      case LEFT -> {
        int cell = left.cell(output.sql());
        yield new Output(
            output.origin(),
            cell,
            left.expression(output.sql()).getType(),
            row -> H2Cell.value(row.left(cell)));
      }
      case MASTER -> {
        int cell = master.cell(output.sql());
        yield new Output(
            output.origin(),
            cell,
            master.expression(output.sql()).getType(),
            row -> H2Cell.value(row.master(cell)));
      }
      case MERGED -> merged(output.sql(), output.masterSql().orElseThrow());
      case COMPUTED -> {
        ComputedColumn column = output.computed().orElseThrow();
        TypeInfo from = left.expression(match.leftRoll().sql()).getType();
        TypeInfo to = master.expression(match.masterRoll().sql()).getType();
        Optional<TypeInfo> argument =
            match.argumentOf(column).map(sql -> master.expression(sql).getType());
        TypeInfo type = H2Computed.type(column.kind(), domain, from, to, argument);
        yield new Output(
            output.origin(),
            column.measure().orElse(-1),
            type,
            row -> H2Computed.value(column.kind(), column.read(row), type));
      }
    };
  }

  /** What COALESCE gives for a left and a master value. */
  private Output merged(String leftSql, String masterSql) {
    int leftCell = left.cell(leftSql);
    int masterCell = master.cell(masterSql);
    TypeInfo type =
        TypeInfo.getHigherType(
            left.expression(leftSql).getType(), master.expression(masterSql).getType());
    return new Output(
        SqlMatch.Origin.MERGED,
        -1,
        type,
        row -> {
          Object ofLeft = row.left(leftCell);
          return H2Cell.value(ofLeft == null ? row.master(masterCell) : ofLeft)
              .convertTo(type, queries.session());
        });
  }

  /** The plan for the parameters' present values. Making it checks them. */
  public MatchPlan plan() {
    planner.bindTerms();
    return planner.plan(pairTest);
  }

  /** For each side that has one, the condition over the match's tables that bounds the distance. */
  public Map<Side, String> distanceConditions(String from) {
    return planner.distanceConditions(
        sql -> {
          Query query = queries.prepare(match.with() + "SELECT " + sql + " FROM " + from);
          return new H2Cell(queries.session(), query.getExpressions().get(0).getType()).kind();
        });
  }

  public void setPairTest(PairTest test) {
    pairTest = Optional.of(test);
  }

  public List<Output> outputs() {
    return outputs;
  }

  /**
   * The expression of an input that an output gives unchanged, if it does. A merged key counts as
   * the left's.
   */
  public Optional<Expression> sourceOf(int output) {
    SqlMatch.Output written = match.outputs().get(output);
    return switch (written.origin()) {
      case LEFT, MERGED -> Optional.of(left.expression(written.sql()));
      case MASTER -> Optional.of(master.expression(written.sql()));
      case COMPUTED -> Optional.empty();
    };
  }

  public double leftRows() {
    return left.estimatedRows();
  }

  public DoubleSupplier leftEstimate() {
    return left.estimate();
  }

  public double masterRows() {
    return master.estimatedRows();
  }

  public boolean masterIndexed() {
    return probes.isPresent();
  }

  public AccessPath cheapestPath() {
    return AccessPath.cheapest(leftRows(), masterRows(), masterIndexed());
  }

  /** The queries that read the inputs. */
  public List<Query> queries() {
    return List.of(left.query(), master.query());
  }

  /** Makes sure that the next run reads nothing that an earlier one left in H2's caches. */
  public void forgetResults() {
    left.forgetResults();
    master.forgetResults();
  }

  /** Reads both inputs, which the caller has pinned to one moment, and matches them. */
  public MatchResult run(AccessPath path, Runnable checkCanceled, SharedWork shared) {
    boolean lazy =
        queries.session().isLazyQueryExecution() && !left.readsView() && !master.readsView();
    MatchProfile.Run run = new MatchProfile.Run();
    MatchContext context =
        run.context(
            () -> {
              left.query().checkCanceled();
              checkCanceled.run();
            });
    MatchResult result = Laziness.with(queries.session(), lazy, () -> match(path, context, shared));
    run.end(match, result);
    return result;
  }

  private MatchResult match(AccessPath path, MatchContext context, SharedWork shared) {
    MatchOperator operator = new MatchOperator(plan(), context);
    try (left;
        master) {
      if (path == AccessPath.SCAN) {
        return operator.run(left.rows(), master.rows(), shared);
      }
      IndexProbes.Pass pass = probes.orElseThrow().start();
      return operator.run(pass.left(), pass.master());
    }
  }
}
