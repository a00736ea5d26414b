package org.rollingmatch.jdbc.server;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;
import org.rollingmatch.core.type.JavaCell;

/** How a match's keys, limits and sort items are compared and computed on a server. */
final class ServerTerms implements SqlPlanner.Database<SQLException> {
  private final SqlRunner runner;
  private final InputRows left;
  private final InputRows master;
  private final Optional<EarlyMaster> early;
  private final LimitBinder limits;

  ServerTerms(
      SqlRunner runner,
      InputRows left,
      InputRows master,
      Optional<EarlyMaster> early,
      LimitBinder limits) {
    this.runner = runner;
    this.left = left;
    this.master = master;
    this.early = early;
    this.limits = limits;
  }

  @Override
  public boolean masterIsTable() {
    return master.stored().isPresent();
  }

  @Override
  public boolean testsAlike(SqlMatch.Key key, SqlMatch.KeyTest test) throws SQLException {
    ColumnType type = master.expression(key.master()).type();
    return left.expression(key.left()).type().comparesLike(type)
        && runner.server().testsWithoutFailing(runner, type, test);
  }

  @Override
  public void filterMaster(String condition) {
    master.filters().add(condition);
  }

  @Override
  public MatchPlan.Key keyCells(SqlMatch.Key key) throws SQLException {
    return cells(key, ServerDialect.Need.EQUALITY);
  }

  @Override
  public MatchPlan.Key orderedCells(SqlMatch.Key field) throws SQLException {
    return cells(field, ServerDialect.Need.ORDER);
  }

  private MatchPlan.Key cells(SqlMatch.Key key, ServerDialect.Need need) throws SQLException {
    ServerDialect.Keys keys = runner.server().keys(runner, left, master, key, need);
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
          left.query()
              .ranks(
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

  @Override
  public Limit limit(SqlMatch.Term term, Side side, RollDomain domain) throws SQLException {
    return limits.of(term, side, domain);
  }

  @Override
  public int sortCell(String sql) {
    Expression value = master.expression(sql);
    return value.type().ordered(value.sql()).map(master::cell).orElseGet(() -> ranked(value));
  }

  @Override
  public int outputCell(String sql) {
    return master.cell(master.carried(sql));
  }

  private int ranked(Expression value) {
    int column = master.query().ranks(Map.of(master.number(), value.sql()), true);
    ColumnFetch.Getter rank = ColumnFetch.ofLong(value.sql()).getter();
    return master.add(JavaCell.LONG, row -> rank.get(row, column));
  }

  /**
   * The rows arrive in whatever order an index or a parallel scan gives. Sorting only duplicates
   * here is far cheaper than an ORDER BY on the server.
   */
  @Override
  public List<Integer> storedOrderCells() {
    return master.stored().map(ServerDialect.Stored::order).orElse(List.of()).stream()
        .map(master::cell)
        .toList();
  }
}
