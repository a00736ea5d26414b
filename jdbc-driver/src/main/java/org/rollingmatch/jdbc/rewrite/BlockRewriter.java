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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.host.MatchPlanning;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.OutputNames;
import org.rollingmatch.core.bind.StarLabels;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.BlockContext;
import org.rollingmatch.jdbc.bind.ColumnReferences;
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

/** Rewrites one query block: serves its matches from left to right, then mends its select list. */
final class BlockRewriter {
  private final BlockContext context;
  private final TokenList text;
  private final Edits edits;
  private final QueryBlock block;
  private final List<String> plans = new ArrayList<>();

  /** The CTEs that the matches so far read. Each match gets those of the earlier ones too. */
  private final Set<Cte> ctes = new HashSet<>();

  private final Set<String> bareRolls = new HashSet<>();
  private @Nullable TokenRange lastMatch;

  /**
   * Where an item stands in its FROM clause.
   *
   * @param filtered whether each of its rows meets the block's WHERE as it is, not padded by a join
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
  List<String> rewrite() throws SQLException {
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

  /** H2 takes one table there, and of a join in parentheses would read only the first. */
  private void refuseJoinedSource() {
    if (block.target().isPresent() && text.dialect().isH2()) {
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

  /** Resolves an item, serving the matches in it. */
  private Relation relation(FromItem item, Place place) throws SQLException {
    if (item instanceof FromItem.Table table) {
      return Relation.of(source(table, place.before));
    } else if (item instanceof FromItem.Nested nested) {
      return relation(nested.inner(), place);
    } else if (item instanceof FromItem.Join join) {
      if (join.words().contains(",")) {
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
    Relation left = relation(match.left(), new Place(place.filtered, true, List.of()));
    return serve(
        match, left, relation(match.master(), new Place(false, true, List.of())), place.filtered);
  }

  private FromTable source(FromItem.Table table, List<TokenRange> before) {
    String alias = table.name() < 0 ? InternalNames.from("subquery") : text.name(table.name());
    if (table.needsAlias()) {
      edits.surround(table.range(), "", " AS " + SqlDialect.quote(alias));
    }
    return new FromTable(
        alias,
        table.range().from(),
        Optional.of(table),
        () -> context.probes().columns(table, alias, before));
  }

  private Relation serve(FromItem.Match match, Relation left, Relation master, boolean filtered)
      throws SQLException {
    List<FromTable> sources = Relation.concat(left.sources(), master.sources());
    checkAliases(sources);
    List<Relation.StarItem> leftStar = left.starColumns();
    List<Relation.StarItem> masterStar = new ArrayList<>(master.starColumns());
    ctes.addAll(context.ctes().readBy(match.range()));
    SideResolver sides = new SideResolver(context, match, context.ctes().with(ctes), left, master);
    MatchBinder binder = new MatchBinder(text, edits, match.clause(), sides);
    binder.bareRoll().ifPresent(bareRolls::add);
    context.ctes().count(match.range());
    // A server is asked about the terms on both rows in queries of their own.
    binder.twoSidedTerms().forEach(context.ctes()::count);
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

    MatchOutputs outputs = new MatchOutputs(context, sides, mentions(match, binder));
    outputs.addInputs();

    masterStar.addAll(
        outputs.addComputed(ComputedColumn.of(binder.options()), match.clause().start()));
    try {
      MatchTarget.StandIn served =
          context
              .host()
              .serve(
                  bound.apply(outputs.outputs()),
                  sources.stream().map(source -> source.alias).toList(),
                  match.left().range().equals(lastMatch));
      plan(served, binder, filters, sides);
      edits.replaceMatch(match.range(), served.from());
      lastMatch = match.range();
    } catch (MatchException e) {
      throw binder.locate(e);
    }
    return new Relation(sources, star(leftStar, masterStar, sides));
  }

  private void checkAliases(List<FromTable> sources) {
    for (int i = 0; i < sources.size(); i++) {
      FromTable source = sources.get(i);
      if (sources.subList(0, i).stream()
          .anyMatch(s -> text.dialect().same(s.alias, source.alias))) {
        throw text.at(
            source.place,
            AMBIGUOUS_NAME.error(
                "Two tables of a match are both called %s. Give one an alias.", source.alias));
      }
    }
  }

  private ColumnReferences mentions(FromItem.Match match, MatchBinder binder) {
    IntStream tokens =
        IntStream.concat(
            block.range().tokens().filter(i -> !match.range().contains(i)),
            binder.twoSidedTerms().stream().flatMapToInt(TokenRange::tokens));
    return new ColumnReferences(context, tokens);
  }

  private void plan(
      MatchTarget.StandIn served, MatchBinder binder, EarlyFilters filters, SideResolver sides) {
    MatchPlanning planning =
        MatchPlanning.plan(
            binder.options(),
            Relation.concat(binder.described(), filters.described()),
            new MatchPlanning.Input(MatchBinder.name(sides.left()), served.leftRows(), false),
            new MatchPlanning.Input(
                MatchBinder.name(sides.master()), served.masterRows(), served.masterIndexed()));
    served.readMasterBy().accept(planning.path());
    plans.add(planning.explain());
  }

  private List<Relation.StarItem> star(
      List<Relation.StarItem> left, List<Relation.StarItem> master, SideResolver sides) {
    StarLabels labels =
        new StarLabels(
            new OutputNames(text.dialect().ignoreCase(), text.dialect()::fold),
            left.stream().map(Relation.StarItem::label).toList());
    List<Relation.StarItem> star = new ArrayList<>(left);
    for (Relation.StarItem item : master) {
      labels
          .next(item.label(), sides.sharedName(item.column()))
          .ifPresent(label -> star.add(new Relation.StarItem(item.source(), item.column(), label)));
    }
    return star;
  }
}
