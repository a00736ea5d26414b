package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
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
    refuseLocking();
    Relation all = new Relation(List.of(), List.of());
    for (FromItem item : block.from()) {
      all = all.beside(relation(item, true, false));
    }
    new SelectList(text, edits, block.items()).expandStars(all);
    return plans;
  }

  private void refuseLocking() {
    for (int i = block.range().from(); i < block.range().to(); i = text.after(i)) {
      if (text.is(i, "FOR") && text.get(i + 1).in(Set.of("UPDATE", "SHARE", "NO", "KEY"))) {
        throw text.at(
            i, UNSUPPORTED.error("A match cannot lock rows. Lock them with a query of their own."));
      }
    }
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
      Relation right = relation(join.right(), false, matched);
      return new CommonColumns(text, edits, join).join(left, right, matched || block.hasStar(text));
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

    MatchOutputs outputs = new MatchOutputs(text, edits, probes, sides, mentions(match, binder));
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
      edits.replaceWithInternal(match.range(), served.from());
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
