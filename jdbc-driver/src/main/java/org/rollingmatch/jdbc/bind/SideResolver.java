package org.rollingmatch.jdbc.bind;

import static java.util.stream.Collectors.joining;
import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.INVALID_OPTION;
import static org.rollingmatch.core.Fault.UNKNOWN_COLUMN;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.Reads;
import org.rollingmatch.core.bind.SharedName;
import org.rollingmatch.core.bind.TermRules;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.Conditions;
import org.rollingmatch.jdbc.syntax.FromItem;

/** The two inputs of a match, and which of them an expression belongs to. */
public final class SideResolver implements TermRules<TokenRange, SQLException> {
  /** A column that both sides have, whose bare name means the left one. */
  record Shared(SharedName namedIn, FromTable.Column left, FromTable.Column master) {}

  private final TokenList text;
  private final Edits edits;
  private final NameLookup lookup;
  private final NameScanner scanner;
  private final Relation left;
  private final Relation master;
  private final String with;
  private final String leftFrom;
  private final String masterFrom;
  private final List<Shared> shared = new ArrayList<>();

  public SideResolver(
      BlockContext context, FromItem.Match match, String with, Relation left, Relation master) {
    this.text = context.text();
    this.edits = context.edits();
    this.lookup = context.lookup();
    this.scanner = context.scanner();
    this.left = left;
    this.master = master;
    this.with = with;
    this.leftFrom = edits.render(match.left().range());
    this.masterFrom = edits.render(match.master().range());
  }

  public Relation left() {
    return left;
  }

  public Relation master() {
    return master;
  }

  /** The WITH clause that a query of either input needs; or an empty string. */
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

  /** Where the clause names a master column for both sides, if it does. USING comes first. */
  public Optional<SharedName> sharedName(FromTable.@Nullable Column masterColumn) {
    return shared.stream()
        .filter(column -> column.master.equals(masterColumn))
        .map(Shared::namedIn)
        .findFirst();
  }

  /** An expression as SQL that can stand anywhere. */
  String render(TokenRange expression) {
    return "(" + edits.render(expression) + ")";
  }

  /** Resolves the names in a part of ON against both inputs together, as a join would. */
  @Override
  public Reads reads(TokenRange expression) throws SQLException {
    Reads reads = Reads.NEITHER;
    for (NameScanner.Use use : scanner.uses(expression.tokens())) {
      Reads side = sideOf(use);
      if (side != Reads.NEITHER && !scanner.belongsToSubquery(use, expression)) {
        reads = reads.and(side);
      }
    }
    return reads;
  }

  @Override
  public Optional<Comparison<TokenRange>> asComparison(TokenRange term) {
    return Conditions.comparison(text, term);
  }

  /**
   * A bare name is a column if it can be. Otherwise PostgreSQL takes it for a table's whole row.
   */
  private Reads sideOf(NameScanner.Use use) throws SQLException {
    if (use.alias().isPresent()) {
      return ofTable(use.alias().get());
    } else if (sharedColumn(use).isPresent()) {
      return Reads.LEFT;
    }
    String name = text.name(use.token());
    Reads reads =
        Reads.of(
            !left.named(name, text.dialect()).isEmpty(),
            !master.named(name, text.dialect()).isEmpty());
    return reads == Reads.NEITHER && text.dialect().has(Ability.WHOLE_ROWS) ? ofTable(name) : reads;
  }

  private Reads ofTable(String alias) {
    if (left.hasTable(alias, text.dialect())) {
      return Reads.LEFT;
    }
    return master.hasTable(alias, text.dialect()) ? Reads.MASTER : Reads.NEITHER;
  }

  private Optional<Shared> sharedColumn(NameScanner.Use use) {
    return shared.stream()
        .filter(
            column ->
                use.alias().isEmpty()
                    && text.dialect().same(text.name(use.token()), column.left.name))
        .findFirst();
  }

  private Optional<SQLException> failureOnBoth(TokenRange expression) {
    return lookup.failure(with, edits.render(expression), leftFrom + ", " + masterFrom);
  }

  /** Refuses a term of ON that names no column or an ambiguous one, whichever side it would fit. */
  void checkOnBoth(TokenRange term) throws SQLException {
    Optional<SQLException> failure = failureOnBoth(term);
    if (failure.isPresent() && qualifySharedNames(term)) {
      failure = failureOnBoth(term);
    }
    if (failure.isPresent()) {
      throw lookup.blame(failure.get(), term.from());
    }
  }

  /**
   * Edits each bare USING or ROLL name in a term to the left's column, and tells if there was one.
   */
  private boolean qualifySharedNames(TokenRange term) {
    boolean any = false;
    for (NameScanner.Use use : scanner.uses(term.tokens())) {
      Optional<Shared> column =
          sharedColumn(use).filter(found -> !scanner.belongsToSubquery(use, term));
      column.ifPresent(found -> edits.replace(TokenRange.at(use.token()), found.left.qualified()));
      any |= column.isPresent();
    }
    return any;
  }

  /** A left and a master expression as texts that are the same however the columns are spelt. */
  ValuePair<String> meaning(TokenRange leftValue, TokenRange masterValue) throws SQLException {
    return new ValuePair<>(meaningIn(left, leftValue), meaningIn(master, masterValue));
  }

  private String meaningIn(Relation side, TokenRange expression) throws SQLException {
    TokenRange bare = Conditions.unwrapped(text, expression);
    Optional<FromTable.Column> column = side.column(text, bare);
    return column.isPresent()
        ? column.get().qualified()
        : bare.tokens()
            .mapToObj(i -> text.get(i).isName() ? text.name(i) : edits.render(TokenRange.at(i)))
            .collect(joining(" "));
  }

  /** An expression that the clause takes from the left row. */
  SqlMatch.Term ofLeft(TokenRange expression, String role) throws SQLException {
    return of(expression, leftFrom, masterFrom, role + " may use only the left row");
  }

  /** An expression that the clause takes from the master row. */
  SqlMatch.Term ofMaster(TokenRange expression, String role) throws SQLException {
    return of(expression, masterFrom, leftFrom, role + " may use only the master row");
  }

  /** Checks a measure's argument or FILTER. */
  void checkMeasured(TokenRange expression) throws SQLException {
    if (needsOtherSide(expression, masterFrom, leftFrom)) {
      throw text.at(expression.from(), Measure.readsLeft(text.quote(expression)));
    }
  }

  /**
   * An expression that must prepare on one side alone. If it needs the other, the error quotes the
   * rule.
   */
  private SqlMatch.Term of(TokenRange expression, String from, String otherFrom, String rule)
      throws SQLException {
    if (needsOtherSide(expression, from, otherFrom)) {
      throw text.at(
          expression.from(),
          INVALID_OPTION.error(
              "%s, but %s uses the other side. The form is ROLL left_value TO master_value; a"
                  + " condition on both rows belongs in ON.",
              rule, text.quote(expression)));
    }
    return new SqlMatch.Term(render(expression), text.quote(expression));
  }

  /** Refuses an expression that does not prepare even on both sides together. */
  private boolean needsOtherSide(TokenRange expression, String from, String otherFrom)
      throws SQLException {
    String sql = edits.render(expression);
    Optional<SQLException> failure = lookup.failure(with, sql, from);
    if (failure.isPresent() && lookup.failure(with, sql, from + ", " + otherFrom).isPresent()) {
      throw lookup.blame(failure.get(), expression.from());
    }
    return failure.isPresent();
  }

  /** The column that each bare name in some terms of ON means, by its token. */
  Map<Integer, FromTable.Column> bareColumns(List<TokenRange> terms) throws SQLException {
    Map<Integer, FromTable.Column> columns = new HashMap<>();
    for (TokenRange term : terms) {
      for (NameScanner.Use use : scanner.uses(term.tokens())) {
        if (use.alias().isEmpty() && !scanner.belongsToSubquery(use, term)) {
          Optional<FromTable.Column> column =
              left.beside(master).column(text, TokenRange.at(use.token()));
          sharedColumn(use)
              .map(Shared::left)
              .or(() -> column)
              .ifPresent(found -> columns.put(use.token(), found));
        }
      }
    }
    return columns;
  }

  /**
   * Finds the two columns of a bare name in USING, or in ROLL without TO. From then on the bare
   * name means the left one.
   */
  Shared share(TokenRange name, SharedName word) throws SQLException {
    if (name.size() != 1 || !text.get(name.from()).isName()) {
      throw text.at(name.from(), word.notBare(text.quote(name)));
    }
    Shared column =
        new Shared(word, only(left, name, word, "left"), only(master, name, word, "master"));
    shared.add(column);
    return column;
  }

  private FromTable.Column only(Relation side, TokenRange name, SharedName word, String sideName)
      throws SQLException {
    List<FromTable.Column> found = side.named(text.name(name.from()), text.dialect());
    if (found.size() == 1) {
      return found.get(0);
    }
    String fix =
        word == SharedName.USING ? "ON left_key = master_key" : "ROLL left_value TO master_value";
    throw text.at(
        name.from(),
        (found.isEmpty() ? UNKNOWN_COLUMN : AMBIGUOUS_NAME)
            .error(
                "%s names %s, but the %s side has %s column of that name. Check the name, or write"
                    + " %s.",
                word, text.quote(name), sideName, found.isEmpty() ? "no" : "more than one", fix));
  }
}
