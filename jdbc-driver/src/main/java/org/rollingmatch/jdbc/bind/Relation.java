package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/** The tables of a FROM item, and what {@code *} gives for it. */
public record Relation(List<FromTable> tables, List<StarItem> star) {
  /** A column under its label; or, with a null column, all those of a table that no match reads. */
  public record StarItem(FromTable table, FromTable.@Nullable Column column, String label) {
    public String sql() {
      return column == null ? SqlDialect.quote(table.alias) + ".*" : column.as(label);
    }
  }

  public static Relation of(FromTable table) {
    return new Relation(List.of(table), List.of(new StarItem(table, null, "")));
  }

  /** This and another, joined without common columns. */
  public Relation beside(Relation other) {
    return new Relation(concat(tables, other.tables), concat(star, other.star));
  }

  public static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** What {@code *} gives, column by column. */
  public List<StarItem> starColumns() throws SQLException {
    List<StarItem> items = new ArrayList<>();
    for (StarItem item : star) {
      if (item.column != null) {
        items.add(item);
      } else {
        item.table
            .starColumns()
            .forEach(column -> items.add(new StarItem(item.table, column, column.name)));
      }
    }
    return items;
  }

  boolean hasTable(String alias, SqlDialect dialect) {
    return tables.stream().anyMatch(table -> dialect.same(table.alias, alias));
  }

  /** The columns that a bare name could mean. */
  List<FromTable.Column> named(String name, SqlDialect dialect) throws SQLException {
    List<FromTable.Column> found = new ArrayList<>();
    for (FromTable table : tables) {
      table.columns().stream()
          .filter(column -> column.inStar && !column.hidden && dialect.same(column.name, name))
          .forEach(found::add);
    }
    return found;
  }

  /** The column that a range names, as {@code name} or {@code alias.name}, if it names just one. */
  public Optional<FromTable.Column> column(TokenList text, TokenRange range) throws SQLException {
    int last = range.to() - 1;
    boolean qualified = range.size() == 3 && text.is(last - 1, ".") && text.get(last - 2).isName();
    if (!text.get(last).isName() || !(qualified || range.size() == 1)) {
      return Optional.empty();
    }
    List<FromTable.Column> found =
        qualified ? new ArrayList<>() : named(text.name(last), text.dialect());
    for (FromTable table : tables) {
      if (qualified && text.dialect().same(table.alias, text.name(last - 2))) {
        table.columns().stream()
            .filter(column -> text.dialect().same(column.name, text.name(last)))
            .forEach(found::add);
      }
    }
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }
}
