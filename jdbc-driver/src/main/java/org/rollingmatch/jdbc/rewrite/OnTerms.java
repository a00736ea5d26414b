package org.rollingmatch.jdbc.rewrite;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The condition of one match, sorted by what each term needs: keys, one side, or both rows. */
final class OnTerms {
  /**
   * An equality between the sides.
   *
   * @param column the left value, if that is a plain column
   */
  record Key(
      String left, String master, boolean nullSafe, String name, Optional<Source.Column> column) {}

  final List<Key> keys = new ArrayList<>();
  final List<String> leftOnly = new ArrayList<>();
  final List<String> masterOnly = new ArrayList<>();
  final List<Range> twoSided = new ArrayList<>();

  /** The terms in the user's words, for the plan. */
  final List<String> described = new ArrayList<>();

  private final SqlText text;
  private final Edits edits;
  private final Sides sides;

  OnTerms(SqlText text, Edits edits, Sides sides) {
    this.text = text;
    this.edits = edits;
    this.sides = sides;
  }

  void addUsing(Sides.Shared column) {
    String name = column.master().name;
    keys.add(
        new Key(
            column.left().qualified(),
            column.master().qualified(),
            false,
            name,
            Optional.of(column.left())));
    described.add("key " + name);
  }

  void add(Range term) throws SQLException {
    sides.checkOnBoth(term);
    String kind;
    if (sides.isMaster(term)) {
      masterOnly.add(edits.render(term));
      kind = "master filter ";
    } else if (sides.isLeft(term)) {
      leftOnly.add(edits.render(term));
      kind = "left condition ";
    } else {
      Optional<Conditions.Comparison> equality =
          across(term).filter(Conditions.Comparison::isEquality);
      if (equality.isPresent()) {
        addKey(equality.get());
      } else {
        twoSided.add(term);
      }
      kind = equality.isPresent() ? "key " : "pair test ";
    }
    described.add(kind + text.quote(term));
  }

  private void addKey(Conditions.Comparison equality) throws SQLException {
    keys.add(
        new Key(
            sides.render(equality.left()),
            sides.render(equality.right()),
            equality.operator().equals(Conditions.NULL_SAFE),
            text.quote(equality.right()),
            sides.left().column(text, equality.left())));
  }

  /** The term as a comparison of a left value with a master value, in that order, if it is one. */
  Optional<Conditions.Comparison> across(Range term) {
    return Conditions.comparison(text, term).stream()
        .flatMap(comparison -> Stream.of(comparison, comparison.reversed()))
        .filter(comparison -> sides.isLeft(comparison.left()) && sides.isMaster(comparison.right()))
        .findFirst();
  }

  /** The comparison that an ASOF JOIN could roll on, if the term is one. */
  Optional<Conditions.Comparison> inequality(Range term) throws SQLException {
    sides.checkOnBoth(term);
    return sides.isLeft(term) || sides.isMaster(term)
        ? Optional.empty()
        : across(term).filter(comparison -> !comparison.isEquality());
  }
}
