package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
      List<String> meaning) {}

  final List<Key> keys = new ArrayList<>();
  final List<String> leftOnly = new ArrayList<>();
  final List<String> masterOnly = new ArrayList<>();
  final List<TokenRange> twoSided = new ArrayList<>();

  /** The terms in the user's words, for the plan. */
  final List<String> described = new ArrayList<>();

  private final TokenList text;
  private final Edits edits;
  private final SideResolver sides;

  OnTerms(TokenList text, Edits edits, SideResolver sides) {
    this.text = text;
    this.edits = edits;
    this.sides = sides;
  }

  void addUsing(SideResolver.Shared column, MatchPlan.NullKeys nulls) {
    String name = column.master().name;
    String left = column.left().qualified();
    String master = column.master().qualified();
    keys.add(new Key(left, master, nulls, name, Optional.of(column.left()), List.of(left, master)));
    described.add("key " + name);
  }

  void add(TokenRange term) throws SQLException {
    SideResolver.Needs needs = sides.needs(term);
    String kind;
    if (needs != SideResolver.Needs.BOTH) {
      addOneSided(needs, edits.render(term));
      kind = needs == SideResolver.Needs.LEFT ? "left condition " : "master filter ";
    } else if (addKeys(term)) {
      kind = "key ";
    } else {
      twoSided.add(term);
      kind = "pair test ";
    }
    described.add(kind + text.quote(term));
  }

  private void addOneSided(SideResolver.Needs needs, String sql) {
    (needs == SideResolver.Needs.LEFT ? leftOnly : masterOnly).add(sql);
  }

  /** Adds an equality as keys, if each of its fields is a key or needs only one side. */
  private boolean addKeys(TokenRange term) throws SQLException {
    List<Conditions.Comparison> fields =
        Conditions.comparison(text, term)
            .filter(Conditions.Comparison::isEquality)
            .map(equality -> Conditions.fieldByField(text, equality))
            .orElse(List.of());
    for (Conditions.Comparison field : fields) {
      if (needs(field) == SideResolver.Needs.BOTH && across(field).isEmpty()) {
        return false;
      }
    }
    for (Conditions.Comparison field : fields) {
      Optional<Conditions.Comparison> key = across(field);
      if (key.isPresent()) {
        addKey(key.get());
      } else {
        addOneSided(needs(field), render(field));
      }
    }
    return !fields.isEmpty();
  }

  private SideResolver.Needs needs(Conditions.Comparison comparison) throws SQLException {
    return sides.needs(comparison.left()).and(sides.needs(comparison.right()));
  }

  private void addKey(Conditions.Comparison equality) throws SQLException {
    boolean nullSafe = equality.operator().equals(Conditions.NULL_SAFE);
    boolean plainMaster = sides.master().column(text, equality.right()).isPresent();
    keys.add(
        new Key(
            sides.render(equality.left()),
            sides.render(equality.right()),
            nullSafe ? MatchPlan.NullKeys.MATCH : MatchPlan.NullKeys.DISTINCT,
            text.quote(equality.right()),
            sides.left().column(text, equality.left()).filter(column -> plainMaster),
            List.of(
                sides.meaning(sides.left(), equality.left()),
                sides.meaning(sides.master(), equality.right()))));
  }

  /** A comparison with its left value first, if it is of a left value and a master value. */
  private Optional<Conditions.Comparison> across(Conditions.Comparison comparison)
      throws SQLException {
    for (Conditions.Comparison turned : List.of(comparison, comparison.reversed())) {
      if (sides.needs(turned.left()) == SideResolver.Needs.LEFT
          && sides.needs(turned.right()) == SideResolver.Needs.MASTER) {
        return Optional.of(turned);
      }
    }
    return Optional.empty();
  }

  /** The comparison that an ASOF JOIN could roll on, if the term is one. */
  Optional<Conditions.Comparison> inequality(TokenRange term) throws SQLException {
    Optional<Conditions.Comparison> comparison =
        Conditions.comparison(text, term).filter(found -> !found.isEquality());
    return comparison.isEmpty() ? comparison : across(comparison.get());
  }

  private String render(Conditions.Comparison comparison) {
    String word =
        comparison.operator().equals(Conditions.NULL_SAFE)
            ? "IS NOT DISTINCT FROM"
            : comparison.operator();
    return sides.render(comparison.left()) + " " + word + " " + sides.render(comparison.right());
  }
}
