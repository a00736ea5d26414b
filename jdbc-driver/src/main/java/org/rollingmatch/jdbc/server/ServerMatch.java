package org.rollingmatch.jdbc.server;

import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.type.JavaCell;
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
  private final ResultUpload delivery;
  private final MatchPlan plan;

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
    List<MatchPlan.Key> keys = new ArrayList<>();
    for (SqlMatch.Key key : match.keys()) {
      keys.add(key(key));
    }
    early.ifPresent(EarlyMaster::addKeysToLeftQuery);
    runner
        .server()
        .typeRollParameter(
            runner, left, match.leftRoll(), master.expression(match.masterRoll().sql()).type());
    Field from = left.field(match.leftRoll());
    Field to = master.field(match.masterRoll());
    RollDomain domain =
        RollDomain.of(
            left.types().get(from.index()).kind(),
            from.name(),
            master.types().get(to.index()).kind(),
            to.name(),
            Part.TO);
    this.limits = new LimitBinder(runner, left, match.leftRoll(), domain);
    Limit back = limits.of(match.backLimit(), Side.BACK);
    Limit forward = limits.of(match.forwardLimit(), Side.FORWARD);
    List<MatchPlan.SortItem> order = order();
    this.delivery = new ResultUpload(runner, match, aliases, left, master, domain);
    this.plan = match.plan(left, master, keys, back, forward, order, Optional.empty());
    if (match.pairTest().isPresent()
        && runner.server().spansRows(runner, delivered(), List.of(match.pairTest().get()))) {
      throw UNSUPPORTED.error(
          "An aggregate or window function cannot stand in ON. Compute it in a subquery.");
    }
  }

  private MatchPlan.Key key(SqlMatch.Key key) throws SQLException {
    ColumnType type = master.expression(key.master()).type();
    boolean alike = left.expression(key.left()).type().comparesLike(type);
    for (SqlMatch.KeyTest test :
        alike && master.stored().isPresent() ? key.tests() : List.<SqlMatch.KeyTest>of()) {
      if (runner.server().testsWithoutFailing(runner, type, test)) {
        master.filters().add("(" + key.master() + ") " + test.sql());
      }
    }
    ServerDialect.Keys keys = runner.server().keys(runner, left, master, key);
    if (keys instanceof ServerDialect.KeyCells cells) {
      return new MatchPlan.Key(
          left.cell(cells.left()), master.cell(cells.master()), key.nulls(), key.name());
    }
    return rankedKey(key, (ServerDialect.KeyRanks) keys);
  }

  private MatchPlan.Key rankedKey(SqlMatch.Key key, ServerDialect.KeyRanks ranks)
      throws SQLException {
    InputRows.CellReader text =
        master.reader(ColumnFetch.ofText("CAST(" + ranks.master() + " AS VARCHAR)"));
    boolean nullsMatch = key.nulls().nullsMatch();
    int cell;
    int column;
    if (early.isPresent()) {
      cell =
          master.add(
              RankCell.TYPE, row -> new RankCell.Ranked(0, Objects.toString(text.read(row), "")));
      column = early.get().rank(ranks, cell, nullsMatch);
    } else {
      column =
          query.ranks(
              Map.of(left.number(), ranks.left(), master.number(), ranks.master()), nullsMatch);
      cell =
          master.add(
              RankCell.TYPE,
              row -> RankCell.read(row, column, Objects.toString(text.read(row), "")));
    }
    return new MatchPlan.Key(
        left.add(RankCell.TYPE, row -> RankCell.read(row, column, "")),
        cell,
        key.nulls(),
        key.name());
  }

  /**
   * KEEP BY, and then a table's stored order. Sorting only duplicates by it is far cheaper than
   * ORDER BY, and without either an index or a parallel scan would decide who wins.
   */
  private List<MatchPlan.SortItem> order() {
    List<MatchPlan.SortItem> order = new ArrayList<>();
    for (SqlMatch.SortItem item : match.keepBy()) {
      Expression value = master.expression(item.sql());
      int cell = value.type().ordered(value.sql()).map(master::cell).orElseGet(() -> ranked(value));
      order.add(new MatchPlan.SortItem(cell, item.descending(), item.nullsFirst()));
    }
    for (ColumnFetch place : master.stored().map(ServerDialect.Stored::order).orElse(List.of())) {
      order.add(new MatchPlan.SortItem(master.cell(place), false, false));
    }
    return order;
  }

  private int ranked(Expression value) {
    int column = reader.query.ranks(Map.of(master.number(), value.sql()), true);
    ColumnFetch.Getter rank = ColumnFetch.ofLong(value.sql()).getter();
    return master.add(JavaCell.LONG, row -> rank.get(row, column));
  }

  /** The text that stands for the match in a FROM clause. */
  String from() {
    return delivery.from();
  }

  private Select delivered() {
    return new Select(match.with(), from());
  }

  /** Queries that between them hold all of the match's SQL. */
  List<String> statements() {
    List<String> statements = new ArrayList<>(limits.statements());
    statements.add(query.sql());
    match
        .pairTest()
        .ifPresent(test -> statements.add(delivered().query(List.of("1"), List.of(test))));
    return statements;
  }

  /** Reads the inputs, matches them, and hands the result to the server. Returns the warnings. */
  List<String> run() throws SQLException {
    MatchContext context = MatchContext.shared(runner.stop()::check);
    try (MatchResult result = result(context)) {
      delivery.send(result);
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

  /** Hands both inputs to a taker, whose product is discarded if a later master cannot be read. */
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

  /** About how many rows each input has, for EXPLAIN. NaN where the server does not say. */
  MatchTarget.StandIn estimated() throws SQLException {
    return new MatchTarget.StandIn(
        from(),
        runner.server().estimatedRows(runner, left),
        runner.server().estimatedRows(runner, master),
        false,
        path -> {});
  }

  @Override
  public void close() {
    early.ifPresent(EarlyMaster::close);
  }

  /** Serves the pairs as if they were the result, and asks which of them pass. */
  private boolean[] judge(List<BatchedPairTest.Pair> pairs) throws SQLException {
    delivery.send(pairs);
    // A new name keeps H2 from reusing a plan that was made for other arrays.
    String number = delivery.rowNumber() + " AS " + Select.newName();
    return runner.query(
        delivered().query(List.of(number), List.of(match.pairTest().orElseThrow())),
        rows -> {
          boolean[] passed = new boolean[pairs.size()];
          while (rows.next()) {
            passed[rows.getInt(1) - 1] = true;
          }
          return passed;
        });
  }
}
