package org.rollingmatch.jdbc.server;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchProfile;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.jdbc.bind.MatchTarget;

/** One match of an {@link Execution}. */
final class ServerMatch implements AutoCloseable {
  private final SqlRunner runner;
  private final SqlMatch match;
  private final UnionReader query = new UnionReader();

  /** The match whose query reads this one's master: this, or the first of its chain. */
  private final ServerMatch reader;

  /** The masters of later matches that this one's query reads. */
  private final List<EarlyMaster> laterMasters = new ArrayList<>();

  private final Optional<EarlyMaster> early;
  private final InputRows left;
  private final InputRows master;
  private final LimitBinder limits;
  private final ResultUpload upload;
  private final MatchPlan plan;
  private final Map<Side, String> distanceConditions;

  /**
   * Learns the types and checks them. It reads no row.
   *
   * @param previous the match that is its whole left input, if the two need to be of one moment
   */
  ServerMatch(
      SqlRunner runner, SqlMatch match, List<String> aliases, Optional<ServerMatch> previous)
      throws SQLException {
    this.runner = runner;
    this.match = match;
    this.reader = previous.isPresent() ? previous.get().reader : this;
    reader.query.pin(runner.transaction().pin(runner, match));
    this.left = new InputRows(runner, query, SqlMatch.Origin.LEFT, match, aliases.get(0));
    this.master =
        new InputRows(
            runner, reader.query, SqlMatch.Origin.MASTER, match, aliases.get(aliases.size() - 1));
    this.early =
        previous.isPresent()
            ? Optional.of(new EarlyMaster(runner, master, query))
            : Optional.empty();
    early.ifPresent(reader.laterMasters::add);
    runner
        .server()
        .typeRollParameter(
            runner, left, match.leftRoll(), master.expression(match.masterRoll().sql()).type());
    this.limits = new LimitBinder(runner, left, match);
    SqlPlanner<SQLException> planner =
        new SqlPlanner<>(match, left, master, new ServerTerms(runner, left, master, early, limits));
    early.ifPresent(EarlyMaster::addKeysToLeftQuery);
    RollDomain domain = planner.domain();
    planner.bindTerms();
    this.upload = new ResultUpload(runner, match, aliases, left, master, domain);
    this.plan = planner.plan(Optional.empty());
    if (match.pairTest().isPresent()
        && runner.server().spansRows(runner, output(), List.of(match.pairTest().get()))) {
      throw SqlPlanner.aggregateInPairTest();
    }
    this.distanceConditions = planner.distanceConditions(this::kindOf);
  }

  private ValueKind kindOf(String sql) throws SQLException {
    return runner
        .server()
        .describe(runner, output(), List.of(sql))
        .get(0)
        .measured(sql)
        .type()
        .kind();
  }

  /** The text that stands for the match in a FROM clause. */
  String from() {
    return upload.from();
  }

  private Select output() {
    return new Select(match.with(), from());
  }

  /** Queries that between them hold all of the match's SQL. */
  List<String> statements() {
    List<String> statements = new ArrayList<>(limits.statements());
    statements.add(query.sql());
    match.pairTest().ifPresent(test -> statements.add(output().query(List.of("1"), List.of(test))));
    return statements;
  }

  /** Reads the inputs, matches them, and hands the result to the server. Returns the warnings. */
  List<String> run() throws SQLException {
    MatchProfile.Run run = new MatchProfile.Run();
    try (MatchResult result = result(run.context(runner.cancellation()::check))) {
      run.end(match, result);
      upload.send(result);
      return result.warnings();
    } catch (MatchException e) {
      throw match.locate().apply(e);
    }
  }

  private MatchResult result(MatchContext context) throws SQLException {
    if (match.pairTest().isPresent()) {
      return read(context, (l, m) -> new BatchedPairTest(plan, context, l, m), rounds -> {})
          .run(this::judge);
    }
    return read(context, new MatchOperator(plan, context)::run, MatchResult::close);
  }

  /**
   * Reads both inputs into something that {@code taker} makes of them, and then the masters of
   * later matches. If that fails, what was made is discarded.
   */
  private <T> T read(
      MatchContext context, BiFunction<RowSource, RowSource, T> taker, Consumer<T> discard)
      throws SQLException {
    if (early.isPresent()) {
      early.get().sendKeys();
    }
    return query.read(
        runner,
        cursor -> {
          T taken =
              taker.apply(
                  left.rows(cursor),
                  early.map(held -> held.rows(cursor)).orElseGet(() -> master.rows(cursor)));
          try {
            laterMasters.forEach(later -> later.hold(cursor, context));
            return taken;
          } catch (RuntimeException e) {
            discard.accept(taken);
            throw e;
          }
        });
  }

  /**
   * What the planner needs to know.
   *
   * @param sizesWanted whether to estimate the inputs' rows even where there is only one way to
   *     read them
   */
  MatchTarget.StandIn standIn(boolean sizesWanted) throws SQLException {
    ServerDialect server = runner.server();
    // An early master is read before its left rows are known.
    Optional<Probes> probes =
        early.isEmpty() && master.stored().filter(ServerDialect.Stored::mayHaveIndex).isPresent()
            ? server.probes(runner, match, left, master)
            : Optional.empty();
    if (probes.isPresent()) {
      return new MatchTarget.StandIn(
          from(),
          probes.get().leftRows(),
          probes.get().masterRows(),
          true,
          path ->
              probes.filter(chosen -> path == AccessPath.INDEX_PROBES).ifPresent(query::narrow));
    }
    return new MatchTarget.StandIn(
        from(),
        sizesWanted ? server.estimatedRows(runner, left) : Double.NaN,
        sizesWanted ? server.estimatedRows(runner, master) : Double.NaN,
        false,
        path -> {});
  }

  @Override
  public void close() {
    upload.release();
    early.ifPresent(EarlyMaster::close);
  }

  /** Uploads the pairs as if they were the result, and asks which of them pass. */
  private BatchedPairTest.Verdicts judge(List<BatchedPairTest.Pair> pairs) throws SQLException {
    upload.send(pairs);
    return BatchedPairTest.Verdicts.of(
        match.pairTest().orElseThrow(), distanceConditions, condition -> passing(pairs, condition));
  }

  private boolean[] passing(List<BatchedPairTest.Pair> pairs, String condition)
      throws SQLException {
    // A new name keeps H2 from reusing a plan that was made for other arrays.
    String number = upload.rowNumber() + " AS " + Select.newName();
    return runner.query(
        output().query(List.of(number), List.of(condition)),
        rows -> {
          boolean[] passed = new boolean[pairs.size()];
          while (rows.next()) {
            passed[rows.getInt(1) - 1] = true;
          }
          return passed;
        });
  }
}
