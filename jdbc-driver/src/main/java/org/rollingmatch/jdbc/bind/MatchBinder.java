package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.rollingmatch.calcite.syntax.ClauseSyntax;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.bind.AsofCondition;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.SharedName;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.ClauseTokens;
import org.rollingmatch.jdbc.syntax.Conditions;

/** Turns the clause of one match into a {@link SqlMatch}. */
public final class MatchBinder {
  private final TokenList text;
  private final Edits edits;
  private final ClauseTokens clause;
  private final ClauseSyntax syntax;
  private final SideResolver sides;
  private final OnTerms on;

  private final Roll roll;

  /**
   * The roll values, with the options, which for an ASOF JOIN follow from them.
   *
   * @param meaning both values as {@link SideResolver#meaning} gives them
   */
  private record Roll(
      MatchOptions options, SqlMatch.Term left, SqlMatch.Term master, ValuePair<String> meaning) {}

  /** Reads the roll values and the condition. */
  public MatchBinder(TokenList text, Edits edits, ClauseTokens clause, SideResolver sides)
      throws SQLException {
    this.text = text;
    this.edits = edits;
    this.clause = clause;
    this.syntax = clause.syntax();
    this.sides = sides;
    List<SideResolver.Shared> using = new ArrayList<>();
    for (String mask : syntax.using()) {
      using.add(sides.share(clause.range(mask), SharedName.USING));
    }
    List<TokenRange> terms = terms(syntax.on());
    List<TokenRange> matchCondition = terms(syntax.matchCondition());
    // A bare ROLL name must be known before the terms, in which it means the left column.
    Optional<Roll> written = syntax.asof() ? Optional.empty() : Optional.of(writtenRoll());
    for (TokenRange term : Relation.concat(matchCondition, terms)) {
      sides.checkOnBoth(term);
    }
    if (written.isPresent()) {
      this.roll = written.get();
    } else if (AsofCondition.rollsOnUsing(!matchCondition.isEmpty(), !using.isEmpty())) {
      this.roll =
          sharedRoll(
              AsofCondition.usingOptions(syntax.options().join()), using.remove(using.size() - 1));
    } else {
      AsofCondition<TokenRange> asof = AsofCondition.split(sides, matchCondition, terms);
      this.roll = asofRoll(asof);
      terms = asof.otherTerms();
    }
    this.on = new OnTerms(text, edits, sides, roll.options);
    using.forEach(column -> on.addUsing(column, syntax.usingNulls()));
    for (TokenRange term : terms) {
      on.add(term);
    }
    checkRollIsNoKey();
  }

  private List<TokenRange> terms(Optional<String> mask) {
    return mask.map(name -> Conditions.terms(text, clause.range(name))).orElse(List.of());
  }

  private Roll writtenRoll() throws SQLException {
    TokenRange left = clause.range(syntax.leftRoll().orElseThrow());
    if (syntax.masterRoll().isEmpty()) {
      return sharedRoll(syntax.options(), sides.share(left, SharedName.ROLL));
    }
    TokenRange master = clause.range(syntax.masterRoll().get());
    return new Roll(
        syntax.options(),
        sides.ofLeft(left, "ROLL"),
        sides.ofMaster(master, "TO"),
        sides.meaning(left, master));
  }

  private static Roll sharedRoll(MatchOptions options, SideResolver.Shared column) {
    return new Roll(
        options,
        new SqlMatch.Term(column.left().qualified(), column.left().name),
        new SqlMatch.Term(column.master().qualified(), column.master().name),
        new ValuePair<>(column.left().qualified(), column.master().qualified()));
  }

  private Roll asofRoll(AsofCondition<TokenRange> asof) throws SQLException {
    Comparison<TokenRange> inequality;
    try {
      inequality = asof.roll();
    } catch (MatchException e) {
      throw locate(e);
    }
    return new Roll(
        asof.options(syntax.options().join()),
        sides.ofLeft(inequality.first(), "ASOF JOIN"),
        sides.ofMaster(inequality.second(), "ASOF JOIN"),
        sides.meaning(inequality.first(), inequality.second()));
  }

  private void checkRollIsNoKey() {
    List<ValuePair<String>> keys = on.keys.stream().map(OnTerms.Key::meaning).toList();
    try {
      ValuePair.checkRollIsNoKey(roll.meaning, roll.left.name(), keys, String::equals);
    } catch (MatchException e) {
      throw locate(e);
    }
  }

  public MatchOptions options() {
    return roll.options;
  }

  /** The name in ROLL, if there is no TO. */
  public Optional<String> bareRoll() {
    return Optional.of(roll.left.name())
        .filter(name -> !syntax.asof() && syntax.masterRoll().isEmpty());
  }

  public List<TokenRange> twoSidedTerms() {
    return on.twoSided;
  }

  /** The match in the user's words, for the plan. */
  public List<String> described() {
    List<String> terms = new ArrayList<>(on.described);
    terms.add("roll " + roll.left.name() + " TO " + roll.master.name());
    syntax.masterEnd().ifPresent(mask -> terms.add("through " + quote(mask)));
    syntax.backLimit().ifPresent(mask -> terms.add("within " + quote(mask) + " BACK"));
    syntax.forwardLimit().ifPresent(mask -> terms.add("within " + quote(mask) + " FORWARD"));
    syntax
        .keepBy()
        .forEach(i -> terms.add("by " + quote(i.value()) + (i.descending() ? " DESC" : "")));
    return terms;
  }

  private String quote(String mask) {
    return text.quote(clause.range(mask));
  }

  public static String name(Relation side) {
    return InternalNames.hide(
        side.sources().stream().map(source -> source.alias).collect(Collectors.joining(", ")));
  }

  /**
   * Reads the rest of the clause. What it returns completes the match, once the outputs have been
   * chosen and the two-sided terms edited to their names.
   */
  public Function<List<SqlMatch.Output>, SqlMatch> bind(EarlyFilters filters) throws SQLException {
    List<SqlMatch.Key> keys = new ArrayList<>();
    for (OnTerms.Key key : on.keys) {
      keys.add(
          new SqlMatch.Key(
              key.left(),
              key.master(),
              key.nulls(),
              key.name(),
              key.column().isEmpty() ? List.of() : filters.testsOf(key.column().get())));
    }
    List<SqlMatch.SortItem> keepBy = new ArrayList<>();
    for (ClauseSyntax.SortItem item : syntax.keepBy()) {
      String sql = sides.ofMaster(clause.range(item.value()), "KEEP BY").sql();
      keepBy.add(new SqlMatch.SortItem(sql, item.descending(), item.nullsFirst()));
    }
    Optional<SqlMatch.Term> end =
        syntax.masterEnd().isEmpty()
            ? Optional.empty()
            : Optional.of(sides.ofMaster(clause.range(syntax.masterEnd().get()), "THROUGH"));
    SqlMatch.Input left =
        new SqlMatch.Input(name(sides.left()), sides.leftFrom(), filters.conditions());
    SqlMatch.Bound back = limit(syntax.backLimit());
    SqlMatch.Bound forward = limit(syntax.forwardLimit());
    return outputs ->
        new SqlMatch(
            roll.options,
            MatchPlan.Spelling.CLAUSE,
            sides.with(),
            left,
            new SqlMatch.Input(name(sides.master()), sides.masterFrom(), on.masterOnly),
            keys,
            roll.left,
            roll.master,
            end,
            back,
            forward,
            allOf(on.leftOnly),
            keepBy,
            allOf(on.twoSided.stream().map(edits::render).toList()),
            outputs,
            this::locate);
  }

  private static Optional<String> allOf(List<String> terms) {
    return Optional.of("((" + String.join(") AND (", terms) + "))").filter(sql -> !terms.isEmpty());
  }

  private SqlMatch.Bound limit(Optional<String> mask) throws SQLException {
    return mask.isEmpty()
        ? new SqlMatch.Bound.Known(Limit.NONE)
        : new SqlMatch.Bound.Computed(sides.ofLeft(clause.range(mask.get()), "WITHIN"));
  }

  public MatchException locate(MatchException error) {
    return text.at(error.part().map(clause::tokenOf).orElse(clause.start()), error);
  }
}
