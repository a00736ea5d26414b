package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.host.MatchPlanning;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.OutputNames;
import org.rollingmatch.core.bind.StarLabels;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.BlockContext;
import org.rollingmatch.jdbc.bind.EarlyFilters;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.FromTable;
import org.rollingmatch.jdbc.bind.InternalNames;
import org.rollingmatch.jdbc.bind.MatchBinder;
import org.rollingmatch.jdbc.bind.MatchOutputs;
import org.rollingmatch.jdbc.bind.MatchTarget;
import org.rollingmatch.jdbc.bind.Relation;
import org.rollingmatch.jdbc.bind.SideResolver;
import org.rollingmatch.jdbc.syntax.Cte;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.QueryBlock;

/**
 * Rewrites one query block: replaces its matches with stand-ins from left to right, and then mends
 * its GROUP BY and its stars.
 */
final class BlockRewriter {
  private final BlockContext context;
  private final TokenList text;
  private final Edits edits;
  private final QueryBlock block;
  private final List<ParsedStatement.Plan> plans = new ArrayList<>();

  /** The CTEs that the matches so far read. Each match gets those of the earlier ones too. */
  private final Set<Cte> ctes = new HashSet<>();

  /** The names of each ROLL without TO, which GROUP BY treats specially. */
  private final Set<String> bareRolls = new HashSet<>();

  private @Nullable TokenRange lastMatch;

  /**
   * Where an item stands in its FROM clause.
   *
   * @param filtered whether the block's WHERE sees its rows as they are, so that it may filter them
   *     early. An outer join that pads them with NULLs would change that
   * @param matched whether it is an input of a match
   * @param before the items that it may read, if it is LATERAL
   */
  private record Place(boolean filtered, boolean matched, List<TokenRange> before) {}

  BlockRewriter(BlockContext context) {
    this.context = context;
    this.text = context.text();
    this.edits = context.edits();
    this.block = context.block();
  }

  /** Makes the edits, and returns the plan of each match. */
  List<ParsedStatement.Plan> rewrite() throws SQLException {
    refuseLocking();
    refuseJoinedSource();
    Relation all = new Relation(List.of(), List.of());
    List<TokenRange> before = new ArrayList<>();
    for (FromItem item : block.from()) {
      all = all.beside(relation(item, new Place(true, false, List.copyOf(before))));
      before.add(item.range());
    }
    GroupBy groupBy = new GroupBy(context);
    groupBy.preferOutputs(bareRolls);
    groupBy.addDependentColumns(all);
    new SelectList(text, edits, block).expandStars(all);
    return plans;
  }

  /**
   * H2 takes one table as the source of a MERGE or the like. Of a join in parentheses, which a
   * stand-in is, it would read only the first.
   */
  private void refuseJoinedSource() {
    if (block.changedTable().isPresent() && !text.dialect().has(Ability.JOINED_SOURCES)) {
      throw text.at(
          block.matches().get(0).clause().start(),
          UNSUPPORTED.error(
              "H2 takes no join as the source of %s. Put the match in a subquery: (SELECT ... FROM"
                  + " ...) AS m.",
              block.kind()));
    }
  }

  private void refuseLocking() {
    for (int i = block.range().from(); i < block.range().to(); i = text.after(i)) {
      if (text.isKeyword(i, Set.of("FOR"))
          && text.get(i + 1).in(Set.of("UPDATE", "SHARE", "NO", "KEY"))) {
        throw text.at(
            i, UNSUPPORTED.error("A match cannot lock rows. Lock them with a query of their own."));
      }
    }
  }

  /** Resolves an item, and replaces the matches in it. */
  private Relation relation(FromItem item, Place place) throws SQLException {
    if (item instanceof FromItem.Table table) {
      return Relation.of(fromTable(table, place.before));
    } else if (item instanceof FromItem.Nested nested) {
      return relation(nested.inner(), place);
    } else if (item instanceof FromItem.Join join) {
      if (join.words().contains(",")) {
        // A comma that the parser has made part of a match's left input.
        edits.replace(TokenRange.at(join.left().range().to()), "CROSS JOIN");
      }
      Relation left =
          relation(
              join.left(),
              new Place(place.filtered && !join.padsLeft(), place.matched, place.before));
      List<TokenRange> before = Relation.concat(place.before, List.of(join.left().range()));
      Relation right = relation(join.right(), new Place(false, place.matched, before));
      return new CommonColumns(text, edits, join)
          .join(left, right, place.matched || block.hasStar(text));
    }
    FromItem.Match match = (FromItem.Match) item;
    boolean padsLeft = match.clause().syntax().options().join().addsUnusedRows();
    Relation left = relation(match.left(), new Place(place.filtered && !padsLeft, true, List.of()));
    return replaceMatch(
        match, left, relation(match.master(), new Place(false, true, List.of())), place.filtered);
  }

  private FromTable fromTable(FromItem.Table table, List<TokenRange> before) {
    String alias = table.name() < 0 ? InternalNames.from("subquery") : text.name(table.name());
    if (table.needsAlias()) {
      edits.surround(table.range(), "", " AS " + SqlDialect.quote(alias));
    }
    return new FromTable(
        alias,
        table.range().from(),
        Optional.of(table),
        () -> context.lookup().columns(table, alias, before));
  }

  /** Binds a match, has the target prepare it, and puts its stand-in in its place. */
  private Relation replaceMatch(
      FromItem.Match match, Relation left, Relation master, boolean filtered) throws SQLException {
    checkAliases(Relation.concat(left.tables(), master.tables()));
    List<Relation.StarItem> leftStar = left.starColumns();
    List<Relation.StarItem> masterStar = new ArrayList<>(master.starColumns());
    ctes.addAll(context.ctes().readBy(match.range()));
    SideResolver resolver =
        new SideResolver(context, match, context.ctes().with(ctes), left, master);
    MatchBinder binder = new MatchBinder(text, edits, match.clause(), resolver);
    binder.bareRoll().ifPresent(bareRolls::add);
    context.ctes().count(match.range());
    // A server evaluates the pair tests in queries of their own, which compute their CTEs again.
    binder.pairTests().forEach(context.ctes()::count);
    // A row number in the clause would count other rows if some were left out early.
    boolean countsRows = match.range().tokens().anyMatch(i -> text.is(i, "ROWNUM"));
    EarlyFilters filters =
        new EarlyFilters(
            text,
            edits,
            left,
            block
                .where()
                .filter(where -> filtered && !countsRows && EarlyFilters.suit(binder.options())));
    Function<List<SqlMatch.Output>, SqlMatch> bound = binder.bind(filters);

    MatchOutputs outputs = new MatchOutputs(context, match, resolver, binder);
    outputs.addInputs();
    if (!binder.options().givesMasterColumns()) {
      masterStar.clear();
    }
    masterStar.addAll(outputs.addComputed(match.clause().start()));
    List<FromTable> tables = outputs.tables();
    try {
      SqlMatch sql = bound.apply(outputs.outputs());
      MatchTarget.StandIn standIn =
          context
              .target()
              .standIn(
                  sql,
                  tables.stream().map(table -> table.alias).toList(),
                  match.left().range().equals(lastMatch));
      plans.add(new ParsedStatement.Plan(sql, plan(standIn, binder, filters, resolver)));
      edits.replaceMatch(match.range(), standIn.from());
      lastMatch = match.range();
    } catch (MatchException e) {
      throw binder.locate(e);
    }
    return new Relation(
        tables, star(leftStar.stream().map(outputs::inPlaceOf).toList(), masterStar, resolver));
  }

  private void checkAliases(List<FromTable> tables) {
    for (int i = 0; i < tables.size(); i++) {
      FromTable table = tables.get(i);
      if (tables.subList(0, i).stream()
          .anyMatch(earlier -> text.dialect().same(earlier.alias, table.alias))) {
        throw text.at(
            table.place,
            AMBIGUOUS_NAME.error(
                "Two tables of a match are both called %s. Give one an alias.", table.alias));
      }
    }
  }

  /** Lets the planner choose how the master is read, and returns the plan for EXPLAIN. */
  private static String plan(
      MatchTarget.StandIn standIn,
      MatchBinder binder,
      EarlyFilters filters,
      SideResolver resolver) {
    MatchPlanning planning =
        MatchPlanning.plan(
            binder.options(),
            Relation.concat(binder.described(), filters.described()),
            new MatchPlanning.Input(MatchBinder.name(resolver.left()), standIn.leftRows(), false),
            new MatchPlanning.Input(
                MatchBinder.name(resolver.master()),
                standIn.masterRows(),
                standIn.masterIndexed()));
    standIn.readMasterBy().accept(planning.path());
    return planning.explain();
  }

  private List<Relation.StarItem> star(
      List<Relation.StarItem> left, List<Relation.StarItem> master, SideResolver resolver) {
    StarLabels labels =
        new StarLabels(
            new OutputNames(text.dialect().ignoreCase(), text.dialect()::fold),
            left.stream().map(Relation.StarItem::label).toList());
    List<Relation.StarItem> star = new ArrayList<>(left);
    for (Relation.StarItem item : master) {
      labels
          .next(item.label(), resolver.sharedName(item.column()))
          .ifPresent(label -> star.add(new Relation.StarItem(item.table(), item.column(), label)));
    }
    return star;
  }
}
