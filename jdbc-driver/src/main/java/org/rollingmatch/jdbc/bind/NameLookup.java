package org.rollingmatch.jdbc.bind;

import static java.util.stream.Collectors.joining;
import static org.rollingmatch.core.Fault.SYNTAX;

import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.QueryBlock;

/**
 * Asks the database about the names in one query block, by preparing small queries that it never
 * runs.
 */
public final class NameLookup {
  private final TokenList text;
  private final Edits edits;
  private final MatchTarget target;
  private final Ctes ctes;
  private final QueryBlock block;

  NameLookup(TokenList text, Edits edits, MatchTarget target, Ctes ctes, QueryBlock block) {
    this.text = text;
    this.edits = edits;
    this.target = target;
    this.ctes = ctes;
    this.block = block;
  }

  /**
   * The names of a table's columns.
   *
   * @param before the FROM items that it may read, if it is LATERAL
   */
  public List<String> columns(FromItem.Table table, String alias, List<TokenRange> before)
      throws SQLException {
    TokenRange range = table.range();
    try {
      try {
        return target.columnNames(ctes.withFor(range) + "SELECT * FROM " + edits.render(range));
      } catch (SQLException alone) {
        if (before.isEmpty() || !text.dialect().has(Ability.LATERAL)) {
          throw alone;
        }
        String from =
            Relation.concat(before, List.of(range)).stream()
                .map(edits::render)
                .collect(joining(", "));
        return target.columnNames(
            ctes.withFor(new TokenRange(before.get(0).from(), range.to()))
                + "SELECT "
                + SqlDialect.quote(alias)
                + ".* FROM "
                + from);
      }
    } catch (SQLException e) {
      throw blame(e, range.from());
    }
  }

  /** The names of the columns of any table of the statement; none if it cannot stand alone. */
  List<String> knownColumns(FromItem.Table table) {
    try {
      return target.columnNames(
          ctes.withFor(table.range())
              + "SELECT * FROM "
              + edits.render(table.range())
              + (table.name() < 0 ? " AS t" : ""));
    } catch (SQLException | MatchException needsItsSurroundings) {
      return List.of();
    }
  }

  /**
   * The label that the database gives a select item of the block; empty if it needs an outer query.
   */
  public Optional<String> label(TokenRange item) {
    List<FromItem> from = block.from();
    TokenRange all =
        new TokenRange(from.get(0).range().from(), from.get(from.size() - 1).range().to());
    try {
      return Optional.of(
          target
              .columnNames(
                  ctes.withFor(block.range())
                      + "SELECT "
                      + edits.render(item)
                      + " FROM "
                      + edits.render(all))
              .get(0));
    } catch (SQLException | MatchException needsItsSurroundings) {
      return Optional.empty();
    }
  }

  /** Why an expression cannot be selected from a FROM clause; empty if it can. */
  Optional<SQLException> failure(String with, String expression, String from) {
    try {
      target.columnNames(with + "SELECT (" + expression + ") FROM " + from);
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e);
    }
  }

  /** The database's error about a part of a match, with its place and, in a subquery, a hint. */
  SQLException blame(SQLException e, int token) {
    String state = String.valueOf(e.getSQLState());
    if (state.equals("57014")) {
      return e; // A cancel or a timeout is no fault of this part.
    }
    boolean unknownName = Set.of("42S22", "42703", "42P01").contains(state);
    String hint =
        unknownName && block.nested()
            ? ". A match cannot use the columns of an outer query: put that condition in the WHERE"
                + " after the match."
            : "";
    MatchException placed =
        text.at(token, SYNTAX.error("%s%s", DatabaseErrors.reason(e), hint).causedBy(e));
    return state.startsWith("42")
        ? new SQLSyntaxErrorException(placed.getMessage(), state, e.getErrorCode(), placed)
        : new SQLException(placed.getMessage(), e.getSQLState(), e.getErrorCode(), placed);
  }
}
