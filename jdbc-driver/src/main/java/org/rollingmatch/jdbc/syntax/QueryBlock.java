package org.rollingmatch.jdbc.syntax;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * One SELECT; or an UPDATE, DELETE or MERGE with the tables that it reads; or a join under an
 * alias.
 *
 * @param items its select list, without DISTINCT or TOP; or its RETURNING list
 * @param changedTable the table that it changes
 * @param nested whether it stands in parentheses
 */
public record QueryBlock(
    Kind kind,
    TokenRange range,
    List<TokenRange> items,
    Optional<FromItem> changedTable,
    List<FromItem> from,
    Optional<TokenRange> where,
    boolean nested) {

  /** What a block is: the verb that begins it, or a join under an alias. */
  public enum Kind {
    SELECT,
    UPDATE,
    DELETE,
    MERGE,
    /** It gives what {@code SELECT *} would. */
    ALIASED_JOIN
  }

  /** Whether it gives every column, as by a {@code *} without an alias. */
  public boolean hasStar(TokenList text) {
    return kind == Kind.ALIASED_JOIN || items.stream().anyMatch(item -> text.is(item.from(), "*"));
  }

  public List<FromItem.Match> matches() {
    return from.stream().flatMap(item -> item.find(FromItem.Match.class).stream()).toList();
  }

  /** The tables whose columns it can name. */
  public List<FromItem.Table> tables() {
    return Stream.concat(changedTable.stream(), from.stream())
        .flatMap(item -> item.find(FromItem.Table.class).stream())
        .toList();
  }
}
