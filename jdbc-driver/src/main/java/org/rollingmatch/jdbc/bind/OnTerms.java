package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.TermRole;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.Conditions;

/** The condition of one match, sorted by what each term needs: keys, one side, or both rows. */
final class OnTerms {
  /**
   * An equality between the sides.
   *
   * @param column the left value, if both are plain columns
   * @param meaning what the two values mean, for comparing them with the roll values
   */
  record Key(
      String left,
      String master,
      MatchPlan.NullKeys nulls,
      String name,
      Optional<FromTable.Column> column,
      ValuePair<String> meaning) {}

  final List<Key> keys = new ArrayList<>();
  final List<String> leftOnly = new ArrayList<>();
  final List<String> masterOnly = new ArrayList<>();
  final List<TokenRange> twoSided = new ArrayList<>();

  /** The terms in the user's words, for the plan. */
  final List<String> described = new ArrayList<>();

  private final TokenList text;
  private final Edits edits;
  private final SideResolver sides;
  private final MatchOptions options;

  OnTerms(TokenList text, Edits edits, SideResolver sides, MatchOptions options) {
    this.text = text;
    this.edits = edits;
    this.sides = sides;
    this.options = options;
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
    TermRole role = sides.roleOf(term, options);
    String kind =
        switch (role) {
          case LEFT_CONDITION -> {
            leftOnly.add(edits.render(term));
            yield "left condition ";
          }
          case MASTER_FILTER -> {
            masterOnly.add(edits.render(term));
            yield "master filter ";
          }
          case KEY, PAIR_TEST -> {
            // An equality of two rows is judged by its fields, whatever it would be as a whole.
            if (addFields(term)) {
              yield "key ";
            }
            twoSided.add(term);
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
        sides
            .asComparison(term)
            .filter(Comparison::isEquality)
            .map(equality -> Conditions.fieldByField(text, equality))
            .orElse(List.of());
    for (Comparison<TokenRange> field : fields) {
      if (sides.roleOfComparison(field, options) == TermRole.PAIR_TEST) {
        return false;
      }
    }
    for (Comparison<TokenRange> field : fields) {
      switch (sides.roleOfComparison(field, options)) {
        case KEY -> addKey(sides.leftFirst(field).orElseThrow());
        case LEFT_CONDITION -> leftOnly.add(render(field));
        case MASTER_FILTER -> masterOnly.add(render(field));
        case PAIR_TEST -> throw new IllegalStateException("A field has changed its role");
      }
    }
    return !fields.isEmpty();
  }

  private void addKey(Comparison<TokenRange> equality) throws SQLException {
    TokenRange left = equality.first();
    TokenRange master = equality.second();
    boolean masterIsColumn = sides.master().column(text, master).isPresent();
    keys.add(
        new Key(
            sides.render(left),
            sides.render(master),
            equality.nullKeys(),
            text.quote(master),
            sides.left().column(text, left).filter(column -> masterIsColumn),
            sides.meaning(left, master)));
  }

  private String render(Comparison<TokenRange> comparison) {
    return String.join(
        " ",
        sides.render(comparison.first()),
        comparison.operator().sql(),
        sides.render(comparison.second()));
  }
}
