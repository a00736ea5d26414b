package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.INVALID_OPTION;
import static org.rollingmatch.core.Fault.SYNTAX;
import static org.rollingmatch.core.Fault.UNKNOWN_COLUMN;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;

/** The two inputs of a match, and which of them an expression belongs to. */
final class Sides {
  /** A column that both sides have, whose bare name means the left one. */
  record Shared(Source.Column left, Source.Column master) {}

  private final SqlText text;
  private final Edits edits;
  private final Probes probes;
  private final Relation left;
  private final Relation master;
  private final String with;
  private final String leftFrom;
  private final String masterFrom;
  private final List<Shared> shared = new ArrayList<>();

  Sides(
      SqlText text,
      Edits edits,
      Probes probes,
      FromItem.Match match,
      Relation left,
      Relation master) {
    this.text = text;
    this.edits = edits;
    this.probes = probes;
    this.left = left;
    this.master = master;
    this.with = probes.with(match.range());
    this.leftFrom = edits.render(match.left().range());
    this.masterFrom = edits.render(match.master().range());
  }

  Relation left() {
    return left;
  }

  Relation master() {
    return master;
  }

  String with() {
    return with;
  }

  String leftFrom() {
    return leftFrom;
  }

  String masterFrom() {
    return masterFrom;
  }

  List<Shared> shared() {
    return shared;
  }

  /** An expression as SQL that can stand anywhere. */
  String render(Range expression) {
    return "(" + edits.render(expression) + ")";
  }

  boolean isLeft(Range expression) {
    return probes.failure(with, edits.render(expression), leftFrom).isEmpty();
  }

  boolean isMaster(Range expression) {
    return probes.failure(with, edits.render(expression), masterFrom).isEmpty();
  }

  private Optional<SQLException> failureOnBoth(Range expression) {
    return probes.failure(with, edits.render(expression), leftFrom + ", " + masterFrom);
  }

  /** Refuses a term of ON that names no column or an ambiguous one, whichever side it would fit. */
  void checkOnBoth(Range term) throws SQLException {
    Optional<SQLException> failure = failureOnBoth(term);
    if (failure.isPresent() && qualifySharedNames(term)) {
      failure = failureOnBoth(term);
    }
    if (failure.isPresent()) {
      throw probes.blame(failure.get(), term.from());
    }
  }

  private boolean qualifySharedNames(Range term) {
    boolean any = false;
    for (int i = term.from(); i < term.to(); i = text.opensQuery(i) ? text.after(i) : i + 1) {
      for (Shared column : shared) {
        if (isBareName(i) && text.dialect().same(text.name(i), column.left.name)) {
          edits.replace(Range.at(i), column.left.qualified());
          any = true;
        }
      }
    }
    return any;
  }

  private boolean isBareName(int token) {
    Token next = text.get(token + 1);
    return text.get(token).isName()
        && !text.get(token - 1).in(Set.of(".", "::", "AS"))
        && !next.in(Set.of(".", "(", "FROM"))
        && next.kind() != Token.Kind.STRING
        && text.get(token - 1).kind() != Token.Kind.STRING;
  }

  /** An expression that the clause takes from the left row. */
  SqlMatch.Term ofLeft(Range expression, String role) throws SQLException {
    return of(expression, leftFrom, masterFrom, role + " may use only the left row");
  }

  /** An expression that the clause takes from the master row. */
  SqlMatch.Term ofMaster(Range expression, String role) throws SQLException {
    return of(expression, masterFrom, leftFrom, role + " may use only the master row");
  }

  private SqlMatch.Term of(Range expression, String from, String otherFrom, String rule)
      throws SQLException {
    String sql = edits.render(expression);
    Optional<SQLException> failure = probes.failure(with, sql, from);
    if (failure.isEmpty()) {
      return new SqlMatch.Term(render(expression), text.quote(expression));
    } else if (probes.failure(with, sql, from + ", " + otherFrom).isPresent()) {
      throw probes.blame(failure.get(), expression.from());
    }
    throw text.at(
        expression.from(),
        INVALID_OPTION.error(
            "%s, but %s uses the other side. The form is ROLL left_value TO master_value; a"
                + " condition on both rows belongs in ON.",
            rule, text.quote(expression)));
  }

  /** The columns of a bare name in USING, or in ROLL without TO. */
  Shared share(Range name, String word) throws SQLException {
    if (name.size() != 1 || !text.get(name.from()).isName()) {
      throw text.at(
          name.from(),
          SYNTAX.error(
              "%s %s must be a bare column name that both sides have. Otherwise write %s.",
              word,
              text.quote(name),
              word.equals("USING") ? "ON" : "ROLL left_value TO master_value"));
    }
    Shared column = new Shared(only(left, name, word, "left"), only(master, name, word, "master"));
    shared.add(column);
    return column;
  }

  private Source.Column only(Relation side, Range name, String word, String sideName)
      throws SQLException {
    List<Source.Column> found = side.named(text.name(name.from()), text.dialect());
    if (found.size() == 1) {
      return found.get(0);
    }
    String fix =
        word.equals("USING") ? "ON left_key = master_key" : "ROLL left_value TO master_value";
    throw text.at(
        name.from(),
        (found.isEmpty() ? UNKNOWN_COLUMN : AMBIGUOUS_NAME)
            .error(
                "%s names %s, but the %s side has %s column of that name. Check the name, or write"
                    + " %s.",
                word, text.quote(name), sideName, found.isEmpty() ? "no" : "more than one", fix));
  }
}
