package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.TermRole;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.Conditions;

/** The USING or ON of one match, with its terms sorted by their {@link TermRole}. */
final class OnTerms {
  /**
   * An equality between a left value and a master value, each as SQL.
   *
   * @param name what messages call it
   * @param column the left value, if both are plain columns
   * @param meaning both values as {@link SideResolver#meaning} gives them
   */
  record Key(
      String left,
      String master,
      MatchPlan.NullKeys nulls,
      String name,
      Optional<FromTable.Column> column,
      ValuePair<String> meaning) {}

  final List<Key> keys = new ArrayList<>();
  final List<String> leftConditions = new ArrayList<>();
  final List<String> masterFilters = new ArrayList<>();
  final List<TokenRange> pairTests = new ArrayList<>();

  /** The terms in the user's words, for the plan. */
  final List<String> described = new ArrayList<>();

  private final TokenList text;
  private final Edits edits;
  private final SideResolver resolver;

  OnTerms(TokenList text, Edits edits, SideResolver resolver) {
    this.text = text;
    this.edits = edits;
    this.resolver = resolver;
  }

  void addUsing(SideResolver.Shared column, MatchPlan.NullKeys nulls) {
    String name = column.master().name;
    String left = column.left().qualified();
    String master = column.master().qualified();
    keys.add(
        new Key(
            left, master, nulls, name, Optional.of(column.left()), new ValuePair<>(left, master)));
    described.add("key " + name);
  }

  void add(TokenRange term) throws SQLException {
    TermRole role = resolver.roleOf(term);
    String kind =
        switch (role) {
          case LEFT_CONDITION -> {
            leftConditions.add(edits.render(term));
            yield "left condition ";
          }
          case MASTER_FILTER -> {
            masterFilters.add(edits.render(term));
            yield "master filter ";
          }
          case KEY, PAIR_TEST -> {
            // An equality of two rows is judged by its fields, whatever it would be as a whole.
            if (addFields(term)) {
              yield "key ";
            }
            pairTests.add(term);
            yield "pair test ";
          }
        };
    described.add(kind + text.quote(term));
  }

  /**
   * Adds an equality field by field; a plain value is one field. It adds nothing, and returns
   * false, if the term is no equality or a field would be a pair test, which must be a range of the
   * user's text.
   */
  private boolean addFields(TokenRange term) throws SQLException {
    List<Comparison<TokenRange>> fields =
        resolver
            .asComparison(term)
            .filter(Comparison::isEquality)
            .map(equality -> Conditions.fieldByField(text, equality))
            .orElse(List.of());
    for (Comparison<TokenRange> field : fields) {
      if (resolver.roleOfComparison(field) == TermRole.PAIR_TEST) {
        return false;
      }
    }
    for (Comparison<TokenRange> field : fields) {
      switch (resolver.roleOfComparison(field)) {
        case KEY -> addKey(resolver.leftFirst(field).orElseThrow());
        case LEFT_CONDITION -> leftConditions.add(render(field));
        case MASTER_FILTER -> masterFilters.add(render(field));
        case PAIR_TEST -> throw new IllegalStateException("A field has changed its role");
      }
    }
    return !fields.isEmpty();
  }

  private void addKey(Comparison<TokenRange> equality) throws SQLException {
    TokenRange left = equality.first();
    TokenRange master = equality.second();
    boolean masterIsColumn = resolver.master().column(text, master).isPresent();
    keys.add(
        new Key(
            resolver.render(left),
            resolver.render(master),
            equality.nullKeys(),
            text.quote(master),
            resolver.left().column(text, left).filter(column -> masterIsColumn),
            resolver.meaning(left, master)));
  }

  private String render(Comparison<TokenRange> comparison) {
    return String.join(
        " ",
        resolver.render(comparison.first()),
        comparison.operator().sql(),
        resolver.render(comparison.second()));
  }
}
