package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rollingmatch.calcite.syntax.ClauseSyntax;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.bind.AsofCondition;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.SharedName;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.plan.DistanceBound;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.ClauseTokens;
import org.rollingmatch.jdbc.syntax.Conditions;

/**
 * Turns the clause of one match into a {@link SqlMatch}, in three steps.
 *
 * <ol>
 *   <li>The constructor reads USING, the roll values and ON.
 *   <li>{@link #bind} reads the rest of the clause.
 *   <li>The function that it returns takes the outputs. Choosing those may rename columns, so the
 *       pair tests are rendered only then.
 * </ol>
 */
public final class MatchBinder {
  private final TokenList text;
  private final Edits edits;
  private final ClauseTokens clause;
  private final ClauseSyntax syntax;
  private final SideResolver resolver;
  private final OnTerms on;
  private final MatchOptions options;

  private final Roll roll;
  private final WindowTerms window;

  /**
   * The roll values, with the options, which for an ASOF JOIN follow from them.
   *
   * @param meanings both values, or each pair of their fields, as {@link SideResolver#meaning}
   *     gives them
   */
  private record Roll(
      MatchOptions options,
      SqlMatch.Term left,
      SqlMatch.Term master,
      SqlMatch.RollForm form,
      List<ValuePair<String>> meanings) {}

  /** Reads the roll values and the condition. */
  public MatchBinder(TokenList text, Edits edits, ClauseTokens clause, SideResolver resolver)
      throws SQLException {
    this.text = text;
    this.edits = edits;
    this.clause = clause;
    this.syntax = clause.syntax();
    this.resolver = resolver;
    this.window = new WindowTerms(text, clause, resolver);
    List<SideResolver.Shared> using = new ArrayList<>();
    for (String mask : syntax.using()) {
      using.add(resolver.share(clause.range(mask), SharedName.USING));
    }
    List<TokenRange> terms = terms(syntax.on());
    List<TokenRange> matchCondition = terms(syntax.matchCondition());
    // A bare ROLL name must be known before the terms, in which it means the left column.
    Optional<Roll> written = syntax.asof() ? Optional.empty() : Optional.of(writtenRoll());
    for (TokenRange term : Relation.concat(matchCondition, terms)) {
      resolver.checkOnBoth(term);
    }
    if (written.isPresent()) {
      this.roll = written.get();
    } else if (AsofCondition.rollsOnUsing(!matchCondition.isEmpty(), !using.isEmpty())) {
      this.roll =
          sharedRoll(AsofCondition.usingOptions(syntax.options()), using.remove(using.size() - 1));
    } else {
      AsofCondition<TokenRange> asof = AsofCondition.split(resolver, matchCondition, terms);
      this.roll = asofRoll(asof);
      terms = asof.otherTerms();
    }
    this.options = checkedOptions();
    this.on = new OnTerms(text, edits, resolver);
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
      return sharedRoll(syntax.options(), resolver.share(left, SharedName.ROLL));
    }
    return roll(syntax.options(), left, clause.range(syntax.masterRoll().get()));
  }

  private Roll roll(MatchOptions implied, TokenRange leftValue, TokenRange masterValue)
      throws SQLException {
    List<ValuePair<TokenRange>> fields;
    try {
      fields =
          ValuePair.ofFields(
              Conditions.allFields(text, leftValue),
              Conditions.allFields(text, masterValue),
              new ValuePair<>(text.quote(leftValue), text.quote(masterValue)));
    } catch (MatchException e) {
      throw locate(e);
    }
    List<SqlMatch.Key> pairs = new ArrayList<>();
    List<ValuePair<String>> meanings = new ArrayList<>();
    for (ValuePair<TokenRange> field : fields) {
      if (Stream.of(field.left(), field.master()).anyMatch(value -> text.is(value.to() - 1, "*"))) {
        throw text.at(
            leftValue.from(),
            Fault.UNSUPPORTED.error("A row to roll on cannot have *. Name its fields."));
      }
      SqlMatch.Term from = resolver.ofLeft(field.left(), syntax.asof() ? "ASOF JOIN" : "ROLL");
      SqlMatch.Term to = resolver.ofMaster(field.master(), syntax.asof() ? "ASOF JOIN" : "TO");
      pairs.add(
          new SqlMatch.Key(
              from.sql(), to.sql(), MatchPlan.NullKeys.DISTINCT, to.name(), List.of()));
      meanings.add(resolver.meaning(field.left(), field.master()));
    }
    SqlMatch.Key first = pairs.get(0);
    return new Roll(
        implied,
        new SqlMatch.Term(first.left(), text.quote(leftValue)),
        new SqlMatch.Term(first.master(), text.quote(masterValue)),
        fields.get(0).left().equals(leftValue)
            ? new SqlMatch.RollForm.Single(syntax.asof())
            : new SqlMatch.RollForm.Row(first.name(), pairs.subList(1, pairs.size())),
        meanings);
  }

  private Roll sharedRoll(MatchOptions implied, SideResolver.Shared column) {
    return new Roll(
        implied,
        new SqlMatch.Term(column.left().qualified(), column.left().name),
        new SqlMatch.Term(column.master().qualified(), column.master().name),
        new SqlMatch.RollForm.Single(syntax.asof()),
        List.of(new ValuePair<>(column.left().qualified(), column.master().qualified())));
  }

  private Roll asofRoll(AsofCondition<TokenRange> asof) throws SQLException {
    Comparison<TokenRange> inequality;
    try {
      inequality = asof.roll();
    } catch (MatchException e) {
      throw locate(e);
    }
    return roll(asof.options(syntax.options()), inequality.first(), inequality.second());
  }

  private MatchOptions checkedOptions() {
    try {
      syntax.limitedSides().forEach(roll.options::checkLimitOn);
      return window.addTo(roll.options);
    } catch (MatchException e) {
      throw locate(e);
    }
  }

  private void checkRollIsNoKey() {
    List<ValuePair<String>> keys = on.keys.stream().map(OnTerms.Key::meaning).toList();
    try {
      ValuePair.checkRollIsNoKey(roll.meanings, roll.left.name(), keys, String::equals);
    } catch (MatchException e) {
      throw locate(e);
    }
  }

  public MatchOptions options() {
    return options;
  }

  /** The name in ROLL, if there is no TO. */
  public Optional<String> bareRoll() {
    boolean bare = !syntax.asof() && syntax.masterRoll().isEmpty();
    return bare ? Optional.of(roll.left.name()) : Optional.empty();
  }

  /** The terms of ON that read both rows and are no keys. */
  public List<TokenRange> pairTests() {
    return on.pairTests;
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
    terms.addAll(window.described());
    return terms;
  }

  private String quote(String mask) {
    return text.quote(clause.range(mask));
  }

  /** What plans and messages call a side: the aliases of its tables. */
  public static String name(Relation side) {
    return InternalNames.hide(
        side.tables().stream()
            .filter(table -> !table.merged)
            .map(table -> table.alias)
            .collect(Collectors.joining(", ")));
  }

  /** Reads the rest of the clause. The result completes the match, given its outputs. */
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
    List<SqlMatch.SortItem> keepBy = window.sortItems(syntax.keepBy(), "KEEP BY");
    SqlMatch.Window windowTerms = window.bind();
    Optional<SqlMatch.Term> end =
        syntax.masterEnd().isEmpty()
            ? Optional.empty()
            : Optional.of(resolver.ofMaster(clause.range(syntax.masterEnd().get()), "THROUGH"));
    SqlMatch.Input left =
        new SqlMatch.Input(name(resolver.left()), resolver.leftFrom(), filters.conditions());
    SqlMatch.Bound back = limit(syntax.backLimit());
    SqlMatch.Bound forward = limit(syntax.forwardLimit());
    List<DistanceBound<TokenRange>> bounds =
        new DistanceTerms(text, resolver, roll.meanings.get(0)).boundsOf(on.pairTests);
    return outputs ->
        new SqlMatch(
            options,
            MatchPlan.Spelling.CLAUSE,
            resolver.with(),
            left,
            new SqlMatch.Input(name(resolver.master()), resolver.masterFrom(), on.masterFilters),
            keys,
            roll.left,
            roll.master,
            roll.form,
            end,
            back,
            forward,
            allOf(on.leftConditions),
            keepBy,
            windowTerms,
            allOf(on.pairTests.stream().map(edits::render).toList()),
            bounds.stream().map(bound -> bound.map(resolver::render)).toList(),
            outputs,
            this::locate);
  }

  private static Optional<String> allOf(List<String> terms) {
    return terms.isEmpty()
        ? Optional.empty()
        : Optional.of("((" + String.join(") AND (", terms) + "))");
  }

  private SqlMatch.Bound limit(Optional<String> mask) throws SQLException {
    return mask.isEmpty()
        ? new SqlMatch.Bound.Known(Limit.NONE)
        : new SqlMatch.Bound.Computed(resolver.ofLeft(clause.range(mask.get()), "WITHIN"));
  }

  /** An error with the place of the part that it blames, or else of the match. */
  public MatchException locate(MatchException error) {
    return text.at(error.part().map(clause::tokenOf).orElse(clause.start()), error);
  }
}
