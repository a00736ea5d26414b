package org.rollingmatch.jdbc.rewrite;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.SYNTAX;
import static org.rollingmatch.core.Fault.UNKNOWN_COLUMN;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.FromTable;
import org.rollingmatch.jdbc.bind.Relation;
import org.rollingmatch.jdbc.syntax.FromItem;

/** The columns that an ordinary join has in common by USING or NATURAL, in a block with a match. */
record CommonColumns(TokenList text, Edits edits, FromItem.Join join) {
  /**
   * The joined relation. As the standard has it, its common columns come first, and once.
   *
   * @param needed whether anything depends on which columns are common
   */
  Relation join(Relation left, Relation right, boolean needed) throws SQLException {
    for (int name : join.using()) {
      if (!text.get(name).isName() || !(text.is(name + 1, ",") || text.is(name + 1, ")"))) {
        throw text.at(
            name,
            SYNTAX.error(
                "USING takes names of columns, in parentheses and with commas between them."));
      }
    }
    Relation both = withUsingAlias(left.beside(right));
    boolean natural = join.words().contains("NATURAL");
    // H2 looks for common columns in one table of each side, and a stand-in is several tables.
    boolean spellsOut =
        !text.dialect().has(Ability.MERGES_USING_COLUMNS)
            && both.tables().stream().anyMatch(table -> table.hasStandIn);
    if ((join.using().isEmpty() && !natural) || !(needed || spellsOut)) {
      return both;
    } else if (join.words().contains("FULL")) {
      throw text.at(
          join.right().range().from(),
          UNSUPPORTED.error(
              "A FULL JOIN with USING cannot stand beside a match. Put it in a subquery."));
    }
    List<Relation.StarItem> leftOnly = new ArrayList<>(left.starColumns());
    List<Relation.StarItem> rightOnly = new ArrayList<>(right.starColumns());
    List<Relation.StarItem> common = new ArrayList<>();
    StringJoiner condition = new StringJoiner(" AND ").setEmptyValue("TRUE");
    for (String name : names(leftOnly, rightOnly)) {
      Relation.StarItem ofLeft = take(leftOnly, name);
      Relation.StarItem ofRight = take(rightOnly, name);
      boolean rightWins = join.words().contains("RIGHT");
      common.add(rightWins ? ofRight : ofLeft);
      column(rightWins ? ofLeft : ofRight).hidden = true;
      condition.add(column(ofLeft).qualified() + " = " + column(ofRight).qualified());
    }
    if (spellsOut) {
      spellOut(condition.toString());
    }
    return new Relation(
        both.tables(), Relation.concat(common, Relation.concat(leftOnly, rightOnly)));
  }

  /** Adds the table that {@code USING (...) AS alias} defines, if the join has that. */
  private Relation withUsingAlias(Relation both) {
    if (join.usingAlias() < 0) {
      return both;
    }
    FromTable using =
        new FromTable(
            text.name(join.usingAlias()),
            join.usingAlias(),
            Optional.empty(),
            () -> join.using().stream().map(text::name).toList());
    return new Relation(Relation.concat(both.tables(), List.of(using)), both.star());
  }

  private static FromTable.Column column(Relation.StarItem item) {
    return requireNonNull(item.column());
  }

  private List<String> names(List<Relation.StarItem> leftOnly, List<Relation.StarItem> rightOnly) {
    if (!join.using().isEmpty()) {
      return join.using().stream().map(text::name).toList();
    }
    return leftOnly.stream()
        .map(Relation.StarItem::label)
        .filter(name -> !labelled(rightOnly, name).isEmpty())
        .toList();
  }

  private List<Relation.StarItem> labelled(List<Relation.StarItem> items, String name) {
    return items.stream().filter(item -> text.dialect().same(item.label(), name)).toList();
  }

  /** Removes the one column with a label from a list, and returns it. */
  private Relation.StarItem take(List<Relation.StarItem> items, String name) {
    List<Relation.StarItem> found = labelled(items, name);
    if (found.size() != 1) {
      throw text.at(
          join.right().range().from(),
          (found.isEmpty() ? UNKNOWN_COLUMN : AMBIGUOUS_NAME)
              .error("Each side of this join must have one column %s. Write ON instead.", name));
    }
    items.remove(found.get(0));
    return found.get(0);
  }

  /** Replaces USING or NATURAL with an ON. */
  private void spellOut(String condition) {
    TokenRange right = join.right().range();

    for (int i = join.left().range().to(); i < right.from(); i++) {
      if (text.is(i, "NATURAL")) {
        edits.replace(TokenRange.at(i), "");
      }
    }
    if (join.using().isEmpty()) {
      edits.surround(join.range(), "", " ON " + condition);
    } else {
      edits.replace(new TokenRange(right.to(), join.range().to()), "ON " + condition);
    }
  }
}
