package org.rollingmatch.testkit.around;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A FROM item: its text, and the columns that it brings into scope.
 *
 * @param star what {@code *} gives; empty where engines disagree about that
 */
record Relation(String sql, List<Attribute> attributes, List<Attribute> star) {
  /**
   * A column of a table under its alias.
   *
   * @param role the name in {@link Tables} of the column whose kind of values it holds
   * @param hidden whether its bare name means another column
   * @param inJoin its value where the matches are written as joins
   */
  record Attribute(String alias, String name, String role, boolean hidden, String inJoin) {
    static Attribute of(String alias, String name, String role) {
      return new Attribute(
          alias, name, role.startsWith("x") ? "v" : role, false, alias + "." + name);
    }

    boolean isText() {
      return role.equals("s") || role.equals("w");
    }

    boolean isNested() {
      return role.equals("r") || role.equals("p");
    }

    /** Whether it is a USING column of a RIGHT or FULL match, which has only a bare name. */
    boolean isMerged() {
      return inJoin.startsWith("COALESCE");
    }

    String qualified(Draft draft) {
      return isMerged() ? inJoin : draft.either(alias + "." + name, inJoin);
    }
  }

  static Relation table(String source, String alias, List<String> columns) {
    List<Attribute> all = columns.stream().map(name -> Attribute.of(alias, name, name)).toList();
    return new Relation(source + " " + alias, all, all);
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** This and another, joined by the given text. */
  Relation with(Relation other, String joined) {
    boolean listed = !star.isEmpty() && !other.star.isEmpty();
    return new Relation(
        joined,
        concat(attributes, other.attributes),
        listed ? concat(star, other.star) : List.of());
  }

  /** The same, where some bare names mean another table's columns. */
  Relation hiding(List<String> names) {
    return new Relation(
        sql,
        attributes.stream()
            .map(
                a ->
                    names.contains(a.name)
                        ? new Attribute(a.alias, a.name, a.role, true, a.inJoin)
                        : a)
            .toList(),
        star);
  }

  /** The same, where a left column's bare name means its COALESCE with a master's. */
  Relation merging(Attribute left, String master) {
    Attribute merged =
        new Attribute(
            left.alias,
            left.name,
            left.role,
            false,
            "COALESCE(%s, %s.%s)".formatted(left.inJoin, master, left.name));
    return new Relation(
        sql,
        concat(hiding(List.of(left.name)).attributes, List.of(merged)),
        star.stream().map(a -> a.inJoin.equals(left.inJoin) ? merged : a).toList());
  }

  Relation withStar(List<Attribute> columns) {
    return new Relation(sql, attributes, columns);
  }

  /** The column that a bare name means, if it means just one. */
  Optional<Attribute> named(String name) {
    List<Attribute> found =
        attributes.stream().filter(a -> !a.hidden && a.name.equals(name)).toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  Attribute pick(Draft draft, String role) {
    return draft.dice.pick(attributes.stream().filter(a -> a.role.equals(role)).toList());
  }

  /** Any column but an array or struct. */
  Attribute pick(Draft draft) {
    return draft.dice.pick(attributes.stream().filter(a -> !a.isNested()).toList());
  }

  /** A column of the same table as another. */
  Attribute beside(Attribute other, String name) {
    return attributes.stream()
        .filter(a -> a.alias.equals(other.alias) && a.name.equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** A column as a user would write it: bare, at times, where that is clear. */
  String write(Draft draft, Attribute column) {
    boolean bare = draft.dice.oneIn(2) && named(column.name).equals(Optional.of(column));
    return bare ? draft.either(column.name, column.inJoin) : column.qualified(draft);
  }
}
