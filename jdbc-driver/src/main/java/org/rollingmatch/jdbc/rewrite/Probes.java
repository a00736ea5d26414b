package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.SYNTAX;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Asks the database what the parts of one query block mean, by preparing them. */
final class Probes {
  private static final Set<String> CHANGES_DATA = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");

  private final SqlText text;
  private final Edits edits;
  private final Host host;
  private final Block block;

  Probes(SqlText text, Edits edits, Host host, Block block) {
    this.text = text;
    this.edits = edits;
    this.host = host;
    this.block = block;
  }

  /** The WITH clause that a part of the block needs to run by itself; or nothing. */
  String with(Range part) {
    Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    addNames(part, named);
    Deque<String> needed = new ArrayDeque<>();
    boolean recursive = false;
    for (int c = block.ctes().size() - 1; c >= 0; c--) {
      Block.Cte cte = block.ctes().get(c);
      if (named.remove(text.name(cte.range().from()))) {
        if (text.get(cte.body() + 1).in(CHANGES_DATA)) {
          throw text.at(
              cte.range().from(),
              UNSUPPORTED.error(
                  "A match cannot read a WITH query that changes data. Run that by itself first."));
        }
        addNames(text.inside(cte.body()), named);
        needed.push(edits.render(cte.range()));
        recursive |= cte.recursive();
      }
    }
    return needed.isEmpty()
        ? ""
        : (recursive ? "WITH RECURSIVE " : "WITH ") + String.join(", ", needed) + " ";
  }

  private void addNames(Range range, Set<String> names) {
    range
        .tokens()
        .filter(i -> text.get(i).isName() && !text.is(i - 1, "."))
        .forEach(i -> names.add(text.name(i)));
  }

  /** The names of a table's columns. */
  List<String> columns(Range table) throws SQLException {
    try {
      return host.columnNames(with(table) + "SELECT * FROM " + edits.render(table));
    } catch (SQLException e) {
      throw blame(e, table.from());
    }
  }

  /** Why an expression cannot be selected from a FROM clause; empty if it can. */
  Optional<SQLException> failure(String with, String expression, String from) {
    try {
      host.columnNames(with + "SELECT (" + expression + ") FROM " + from);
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
    boolean inRecursion =
        block.nested()
            && state.startsWith("42S0")
            && text.sql().matches("(?is).*\\bRECURSIVE\\b.*");
    String hint = "";
    if (inRecursion) {
      hint = ". A match cannot read the recursive query that it stands in: match its result.";
    } else if (unknownName && block.nested()) {
      hint =
          ". A match cannot use the columns of an outer query: put that condition in the WHERE"
              + " after the match.";
    }
    String message =
        text.at(token, SYNTAX.error("%s%s", DatabaseErrors.cause(e), hint)).getMessage();
    return state.startsWith("42")
        ? new SQLSyntaxErrorException(message, state, e.getErrorCode(), e)
        : new SQLException(message, e.getSQLState(), e.getErrorCode(), e);
  }
}
