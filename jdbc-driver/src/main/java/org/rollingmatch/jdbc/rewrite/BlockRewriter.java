package org.rollingmatch.jdbc.rewrite;

import static java.util.Objects.requireNonNull;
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
import org.rollingmatch.calcite.MatchPlanning;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.OutputNames;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;

/** Rewrites one query block: serves its matches from left to right, then mends its select list. */
final class BlockRewriter {
  private final SqlText text;
  private final Edits edits;
  private final Host host;
  private final Outline outline;
  private final Block block;
  private final Probes probes;
  private final Set<Integer> renamedTokens = new HashSet<>();
  private final List<String> plans = new ArrayList<>();

  BlockRewriter(SqlText text, Edits edits, Host host, Outline outline, Block block) {
    this.text = text;
    this.edits = edits;
    this.host = host;
    this.outline = outline;
    this.block = block;
    this.probes = new Probes(text, edits, host, block);
  }

  /** Makes the edits, and returns the plan of each match. */
  List<String> rewrite() throws SQLException {
    Relation all = new Relation(List.of(), List.of());
    for (FromItem item : block.from()) {
      all = beside(all, relation(item, true, false));
    }
    new SelectList(text, edits, all, renamedTokens).rewrite(block.items());
    return plans;
  }

  private static Relation beside(Relation left, Relation right) {
    return new Relation(
        Relation.concat(left.sources(), right.sources()),
        Relation.concat(left.star(), right.star()));
  }

  /**
   * Resolves an item, serving the matches in it.
   *
   * @param filtered whether each of its rows meets the block's WHERE as it is, not padded by a join
   * @param matched whether it is an input of a match
   */
  private Relation relation(FromItem item, boolean filtered, boolean matched) throws SQLException {
    if (item instanceof FromItem.Table table) {
      return Relation.of(source(table));
    } else if (item instanceof FromItem.Nested nested) {
      return relation(nested.inner(), filtered, matched);
    } else if (item instanceof FromItem.Join join) {
      boolean padsLeft = join.words().contains("RIGHT") || join.words().contains("FULL");
      Relation left = relation(join.left(), filtered && !padsLeft, matched);
      return joined(join, left, relation(join.right(), false, matched), matched);
    }
    FromItem.Match match = (FromItem.Match) item;
    Relation left = relation(match.left(), filtered, true);
    return serve(match, left, relation(match.master(), false, true), filtered);
  }

  private Source source(FromItem.Table table) {
    String alias = table.name() < 0 ? InternalNames.from("subquery") : text.name(table.name());
    if (table.needsAlias()) {
      edits.replace(table.range(), edits.render(table.range()) + " AS " + SqlDialect.quote(alias));
    }
    return new Source(alias, table, probes);
  }

  /** As the standard has it, the columns of USING or NATURAL come first, and once. */
  private Relation joined(FromItem.Join join, Relation left, Relation right, boolean matched)
      throws SQLException {
    boolean natural = join.words().contains("NATURAL");
    boolean hasStar = block.items().stream().anyMatch(item -> text.is(item.from(), "*"));
    if ((join.using().isEmpty() && !natural) || !(matched || hasStar)) {
      return beside(left, right);
    } else if (join.words().contains("FULL")) {
      throw text.at(
          join.right().range().from(),
          UNSUPPORTED.error(
              "A FULL JOIN with USING cannot stand beside a match. Put it in a subquery."));
    }
    List<Relation.StarItem> first = new ArrayList<>(left.starColumns());
    List<Relation.StarItem> second = new ArrayList<>(right.starColumns());
    List<String> names =
        natural
            ? first.stream().map(Relation.StarItem::label).toList()
            : join.using().stream().map(text::name).toList();
    List<Relation.StarItem> common = new ArrayList<>();
    for (String name : names) {
      Optional<Relation.StarItem> a = labelled(first, name);
      Optional<Relation.StarItem> b = labelled(second, name);
      if (a.isPresent() && b.isPresent()) {
        boolean rightWins = join.words().contains("RIGHT");
        common.add((rightWins ? b : a).get());
        requireNonNull((rightWins ? a : b).get().column()).hidden = true;
        first.remove(a.get());
        second.remove(b.get());
      }
    }
    return new Relation(
        Relation.concat(left.sources(), right.sources()),
        Relation.concat(common, Relation.concat(first, second)));
  }

  private Optional<Relation.StarItem> labelled(List<Relation.StarItem> items, String name) {
    return items.stream().filter(item -> text.dialect().same(item.label(), name)).findFirst();
  }

  private Relation serve(FromItem.Match match, Relation left, Relation master, boolean filtered)
      throws SQLException {
    List<Source> sources = Relation.concat(left.sources(), master.sources());
    checkAliases(sources);
    List<Relation.StarItem> leftStar = left.starColumns();
    List<Relation.StarItem> masterStar = new ArrayList<>(master.starColumns());
    Sides sides = new Sides(text, edits, probes, match, left, master);
    MatchBinder binder = new MatchBinder(text, edits, match.clause(), sides);
    // A row number in the clause would count other rows if some were left out early.
    boolean countsRows = match.range().tokens().anyMatch(i -> text.is(i, "ROWNUM"));
    EarlyFilters filters =
        new EarlyFilters(text, edits, left, block.where().filter(where -> filtered && !countsRows));
    Function<List<SqlMatch.Output>, SqlMatch> bound = binder.bind(filters);

    MatchOutputs outputs =
        new MatchOutputs(text, edits, probes, sides, mentions(match, binder), renamedTokens);
    outputs.addInputs();
    masterStar.removeIf(item -> binder.masterUsing().contains(item.column()));
    if (binder.options().audit()) {
      masterStar.addAll(outputs.addAudit(match.clause().start()));
    }
    try {
      Host.Served served =
          host.serve(
              bound.apply(outputs.outputs()),
              sources.stream().map(source -> source.alias).toList());
      plan(served, binder, filters, sides);
      edits.replace(match.range(), served.from());
    } catch (MatchException e) {
      throw binder.locate(e);
    }
    return new Relation(sources, star(leftStar, masterStar));
  }

  private void checkAliases(List<Source> sources) {
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      if (sources.subList(0, i).stream()
          .anyMatch(s -> text.dialect().same(s.alias, source.alias))) {
        throw text.at(
            source.table.range().from(),
            AMBIGUOUS_NAME.error(
                "Two tables of a match are both called %s. Give one an alias.", source.alias));
      }
    }
  }

  private Mentions mentions(FromItem.Match match, MatchBinder binder) {
    IntStream tokens =
        IntStream.concat(
            block.range().tokens().filter(i -> !match.range().contains(i)),
            binder.twoSidedTerms().stream().flatMapToInt(Range::tokens));
    List<Block> inner =
        outline.blocks().stream()
            .filter(other -> block.range().contains(other.range().from()) && !other.equals(block))
            .toList();
    return new Mentions(
        text,
        block,
        tokens,
        (token, alias) ->
            inner.stream()
                .anyMatch(other -> other.range().contains(token) && defines(other, alias)));
  }

  private boolean defines(Block other, String alias) {
    return other.find(FromItem.Table.class).stream()
        .anyMatch(
            table -> table.name() >= 0 && text.dialect().same(text.name(table.name()), alias));
  }

  private void plan(Host.Served served, MatchBinder binder, EarlyFilters filters, Sides sides) {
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
      List<Relation.StarItem> left, List<Relation.StarItem> master) {
    OutputNames names = new OutputNames(text.dialect().ignoreCase(), text.dialect()::fold);
    List<Relation.StarItem> star = new ArrayList<>(left);
    left.forEach(item -> names.left(item.label()));
    master.forEach(
        i -> star.add(new Relation.StarItem(i.source(), i.column(), names.master(i.label()))));
    return star;
  }
}
