package org.rollingmatch.jdbc.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.sql.TokenRange;

/** A part of a FROM clause. */
public sealed interface FromItem {
  TokenRange range();

  /** The items directly within this one. */
  default List<FromItem> parts() {
    return List.of();
  }

  /** The items of one kind among this and all within it, left to right. */
  default <T extends FromItem> List<T> find(Class<T> kind) {
    return flatten().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** This item and all within it, left to right. */
  private List<FromItem> flatten() {
    List<FromItem> all = new ArrayList<>();
    Deque<FromItem> unseen = new ArrayDeque<>(List.of(this));
    while (!unseen.isEmpty()) {
      FromItem item = unseen.pop();
      all.add(item);
      for (int i = item.parts().size() - 1; i >= 0; i--) {
        unseen.push(item.parts().get(i));
      }
    }
    return all;
  }

  /**
   * A table, view, subquery or function call.
   *
   * @param name the token that its columns are qualified by, or -1 if there is none
   * @param needsAlias whether the database would not know it by that token
   * @param joined what it consists of, if it is a join in parentheses under an alias
   */
  record Table(TokenRange range, int name, boolean needsAlias, Optional<FromItem> joined)
      implements FromItem {}

  /** A join in parentheses. */
  record Nested(TokenRange range, FromItem inner) implements FromItem {
    @Override
    public List<FromItem> parts() {
      return List.of(inner);
    }
  }

  /**
   * An ordinary join.
   *
   * @param words its key words, in upper case; for a comma, that
   * @param using the tokens of its USING columns
   * @param usingAlias the token of the alias of those columns, or -1
   */
  record Join(
      TokenRange range,
      FromItem left,
      FromItem right,
      Set<String> words,
      List<Integer> using,
      int usingAlias)
      implements FromItem {
    @Override
    public List<FromItem> parts() {
      return List.of(left, right);
    }

    /** Whether it may give rows that have no left row. */
    public boolean padsLeft() {
      return words.contains("RIGHT") || words.contains("FULL");
    }
  }

  /** A match. */
  record Match(TokenRange range, FromItem left, FromItem master, ClauseTokens clause)
      implements FromItem {
    @Override
    public List<FromItem> parts() {
      return List.of(left, master);
    }
  }
}
