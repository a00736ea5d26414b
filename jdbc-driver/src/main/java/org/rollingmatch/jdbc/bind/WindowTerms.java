package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.calcite.syntax.ClauseSyntax;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.sql.MeasureText;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.ClauseTokens;

/** The TAKE, CHOOSE BY and MEASURES of one match. */
final class WindowTerms {
  private final TokenList text;
  private final ClauseTokens clause;
  private final SideResolver resolver;
  private final List<MeasureText> measures = new ArrayList<>();

  /** Takes the measures apart. It resolves no name yet. */
  WindowTerms(TokenList text, ClauseTokens clause, SideResolver resolver) {
    this.text = text;
    this.clause = clause;
    this.resolver = resolver;
    for (String mask : clause.syntax().measures()) {
      try {
        measures.add(MeasureText.read(text, clause.range(mask)));
      } catch (MatchException e) {
        throw text.at(clause.range(mask).from(), e);
      }
    }
  }

  /** Some options, with the measures. */
  MatchOptions addTo(MatchOptions options) {
    return options.withWindow(
        options.window().withMeasures(measures.stream().map(MeasureText::measure).toList()));
  }

  SqlMatch.Window bind() throws SQLException {
    List<Optional<SqlMatch.Term>> arguments = new ArrayList<>();
    for (MeasureText measure : measures) {
      for (TokenRange part :
          Stream.of(measure.argument(), measure.filter()).flatMap(Optional::stream).toList()) {
        resolver.checkMeasured(part);
      }
      arguments.add(measure.filteredArgument(text, resolver::render));
    }
    return new SqlMatch.Window(
        count(), sortItems(clause.syntax().chooseBy(), "CHOOSE BY"), arguments);
  }

  private SqlMatch.Bound count() {
    Optional<TokenRange> written = clause.syntax().count().map(clause::range);
    if (written.isEmpty()) {
      return new SqlMatch.Bound.Known(Limit.NONE);
    }
    TokenRange count = written.get();
    Token token = text.get(count.from());
    if (count.size() == 1 && token.kind() == Token.Kind.PARAMETER) {
      return new SqlMatch.Bound.Computed(new SqlMatch.Term(resolver.render(count), "?"));
    } else if (count.size() > 1 || !token.text().matches("\\d{1,100}")) {
      throw text.at(count.from(), WindowPlan.badCount(text.quote(count)));
    }
    return new SqlMatch.Bound.Known(Limit.parse(token.text()).orElseThrow());
  }

  /** The items of KEEP BY or CHOOSE BY. */
  List<SqlMatch.SortItem> sortItems(List<ClauseSyntax.SortItem> items, String words)
      throws SQLException {
    List<SqlMatch.SortItem> bound = new ArrayList<>();
    for (ClauseSyntax.SortItem item : items) {
      String sql = resolver.ofMaster(clause.range(item.value()), words).sql();
      bound.add(new SqlMatch.SortItem(sql, item.descending(), item.nullsFirst()));
    }
    return bound;
  }

  /** The terms in the user's words, for the plan. */
  List<String> described() {
    List<String> terms = new ArrayList<>();
    clause.syntax().count().ifPresent(mask -> terms.add("take " + text.quote(clause.range(mask))));
    clause
        .syntax()
        .chooseBy()
        .forEach(
            item ->
                terms.add(
                    "choose by "
                        + text.quote(clause.range(item.value()))
                        + (item.descending() ? " DESC" : "")));
    measures.forEach(measure -> terms.add("measure " + text.quote(measure.call())));
    return terms;
  }
}
