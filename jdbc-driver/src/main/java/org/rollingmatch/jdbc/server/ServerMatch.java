package org.rollingmatch.jdbc.server;

import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.rollingmatch.core.Field;
import org.rollingmatch.core.JavaCell;
import org.rollingmatch.core.Limit;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOperator;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchPlan;
import org.rollingmatch.core.MatchResult;
import org.rollingmatch.core.RollDomain;
import org.rollingmatch.core.Workspace;
import org.rollingmatch.core.sql.SqlMatch;

/** One match of an {@link Execution}. */
final class ServerMatch {
  private final Wire wire;
  private final SqlMatch match;
  private final InputsQuery query;
  private final InputRows left;
  private final InputRows master;
  private final Limits limits;
  private final Delivery delivery;
  private final MatchPlan plan;

  /** Learns the types and checks them. It reads no row. */
  ServerMatch(Wire wire, SqlMatch match, List<String> aliases) throws SQLException {
    this.wire = wire;
    this.match = match;
    this.query = new InputsQuery(wire.transaction().pin(wire, match));
    this.left = new InputRows(wire, query, InputsQuery.Side.LEFT, match, aliases.get(0));
    this.master =
        new InputRows(wire, query, InputsQuery.Side.MASTER, match, aliases.get(aliases.size() - 1));
    List<MatchPlan.Key> keys = new ArrayList<>();
    for (SqlMatch.Key key : match.keys()) {
      keys.add(key(key));
    }
    Field from = left.field(match.leftRoll());
    Field to = master.field(match.masterRoll());
    RollDomain domain =
        RollDomain.of(
            left.types().get(from.index()).kind(),
            from.name(),
            master.types().get(to.index()).kind(),
            to.name(),
            Part.TO);
    this.limits = new Limits(wire, left, match.leftRoll(), domain);
    Limit back = limits.of(match.backLimit(), Side.BACK);
    Limit forward = limits.of(match.forwardLimit(), Side.FORWARD);
    List<MatchPlan.SortItem> order = order();
    this.delivery = new Delivery(wire, match, aliases, left, master, domain);
    this.plan = match.plan(left, master, keys, back, forward, order, Optional.empty());
    if (match.pairTest().isPresent()
        && wire.server().spansRows(wire, delivered(), List.of(match.pairTest().get()))) {
      throw UNSUPPORTED.error(
          "An aggregate or window function cannot stand in ON. Compute it in a subquery.");
    }
  }

  private MatchPlan.Key key(SqlMatch.Key key) throws SQLException {
    if (left.expression(key.left()).type().comparesLike(master.expression(key.master()).type())) {
      key.tests().forEach(test -> master.filters().add("(" + key.master() + ") " + test));
    }
    Server.Keys keys = wire.server().keys(wire, left, master, key);
    if (keys instanceof Server.KeyCells cells) {
      return new MatchPlan.Key(
          left.cell(cells.left()), master.cell(cells.master()), key.nulls(), key.name());
    }
    Server.KeyRanks ranks = (Server.KeyRanks) keys;
    int rank = query.ranks(ranks.left(), ranks.master(), key.nulls());
    int text = query.column(InputsQuery.Side.MASTER, "CAST(" + ranks.master() + " AS VARCHAR)");
    InputRows.CellReader reader =
        row -> {
          String shown = Objects.toString(row.getString(text), "");
          long number = row.getLong(rank);
          return row.wasNull() ? null : new RankCell.Ranked(number, shown);
        };
    return new MatchPlan.Key(
        left.add(RankCell.TYPE, reader),
        master.add(RankCell.TYPE, reader),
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
    for (Reading place : master.stored().map(Server.Stored::order).orElse(List.of())) {
      order.add(new MatchPlan.SortItem(master.cell(place), false, false));
    }
    return order;
  }

  private int ranked(Expression value) {
    int column = query.ranks(value.sql());
    Reading.Getter rank = Reading.ofLong(value.sql()).getter();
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
    List<String> statements = new ArrayList<>(List.of(query.sql(left, master)));
    statements.addAll(limits.statements());
    match
        .pairTest()
        .ifPresent(test -> statements.add(delivered().query(List.of("1"), List.of(test))));
    return statements;
  }

  /** Reads the inputs, matches them, and hands the result to the server. Returns the warnings. */
  List<String> run() throws SQLException {
    Workspace workspace = Workspace.shared(wire.stop()::check);
    try (MatchResult result =
        match.pairTest().isEmpty()
            ? query.read(wire, left, master, new MatchOperator(plan, workspace)::run)
            : query
                .read(wire, left, master, (l, m) -> new PairRounds(plan, workspace, l, m))
                .run(this::judge)) {
      delivery.send(result);
      return result.warnings();
    } catch (MatchException e) {
      throw match.locate().apply(e);
    }
  }

  /** Serves the pairs as if they were the result, and asks which of them pass. */
  private boolean[] judge(List<PairRounds.Pair> pairs) throws SQLException {
    delivery.send(pairs);
    // A new name keeps H2 from reusing a plan that was made for other arrays.
    String number = delivery.rowNumber() + " AS " + Select.newName();
    return wire.query(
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
