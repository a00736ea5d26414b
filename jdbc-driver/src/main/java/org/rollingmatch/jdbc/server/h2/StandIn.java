package org.rollingmatch.jdbc.server.h2;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.server.Select;

/**
 * The FROM text of one match: a subquery for each alias, which picks its values from arrays. H2 has
 * no LATERAL, so the subqueries are joined by row number, which a range finds at once.
 */
final class StandIn {
  /** An array holds 65,536 elements, so each slot is an array of arrays of this many. */
  static final int CHUNK = 1 << 14;

  /** A column of one of its tables. */
  record Column(ResultUpload.Table table, String name) {
    String qualified() {
      return table.alias() + "." + name;
    }
  }

  /**
   * A table that holds the row numbers and some of the columns.
   *
   * @param number its column of row numbers
   * @param columns its names for the columns that it holds
   */
  record Keys(String table, String number, Map<Column, String> columns) {}

  private final ResultUpload.Layout layout;

  StandIn(ResultUpload.Layout layout) {
    this.layout = layout;
  }

  ResultUpload.Layout layout() {
    return layout;
  }

  /** The plain form, which reads the session variables. Equal layouts give the same text. */
  String from() {
    return from(ResultUpload.Slot::sql);
  }

  /** A form that reads other SQL for each array. */
  String from(Function<ResultUpload.Slot, String> arrays) {
    return joined(
        layout.tables().get(0), "LEFT JOIN", table -> subquery(table, arrays, Optional.empty()));
  }

  /**
   * A form that reads a table of keys. It has no outer join, since H2 reorders no table that
   * follows one.
   *
   * @param first the table to begin with. It gives the keys of the others too, under the names that
   *     they have as keys
   */
  String from(ResultUpload.Table first, Keys keys) {
    Keys onlyNumbers = new Keys(keys.table(), keys.number(), Map.of());
    return joined(
        first,
        "JOIN",
        table ->
            subquery(
                table,
                ResultUpload.Slot::sql,
                Optional.of(table.equals(first) ? keys : onlyNumbers)));
  }

  /** The part of the plain form that stands for one table. */
  String subquery(ResultUpload.Table table) {
    return subquery(table, ResultUpload.Slot::sql, Optional.empty());
  }

  private String joined(
      ResultUpload.Table first, String join, Function<ResultUpload.Table, String> subquery) {
    StringBuilder from = new StringBuilder(subquery.apply(first));
    for (ResultUpload.Table table : layout.tables()) {
      if (!table.equals(first)) {
        // In a query that has a window function, ROWNUM or a sequence, H2 searches no subquery for
        // an "=". It still does for an ANY.
        from.append(
            " %s %s ON %s = %s AND %3$s = ANY(ARRAY[%4$s])"
                .formatted(
                    join,
                    subquery.apply(table),
                    table.alias() + "." + number(table),
                    first.alias() + "." + number(first)));
      }
    }
    return from.toString();
  }

  private String subquery(
      ResultUpload.Table table, Function<ResultUpload.Slot, String> arrays, Optional<Keys> keys) {
    String range = name("rows");
    String number = keys.map(Keys::number).orElse(range + ".\"X\"");
    String rows =
        keys.map(Keys::table)
            .orElse("SYSTEM_RANGE(1, COALESCE(" + layout.count() + ", 0)) AS " + range);
    Function<ResultUpload.Slot, String> element =
        slot ->
            slot.type()
                .restore(
                    "%s[(%s - 1) / %s + 1][MOD(%2$s - 1, %3$s) + 1]"
                        .formatted(arrays.apply(slot), number, CHUNK));
    Map<Column, String> held = keys.map(Keys::columns).orElse(Map.of());
    List<String> items = new ArrayList<>(List.of(number + " AS " + number(table)));
    for (ResultUpload.OutputColumn column : table.columns()) {
      String key = held.isEmpty() ? null : held.get(new Column(table, column.name()));
      items.add((key == null ? value(table, column, element) : key) + " AS " + column.name());
    }
    held.forEach(
        (column, key) -> {
          if (!column.table().equals(table)) {
            items.add(key);
          }
        });
    if (table.lookup().isPresent()) {
      ResultUpload.Lookup lookup = table.lookup().get();
      rows +=
          " LEFT JOIN "
              + lookup.from()
              + " ON "
              + lookup.id()
              + " = "
              + element.apply(lookup.ids());
    }
    return "(" + new Select("", rows).body(items, List.of()) + ") AS " + table.alias();
  }

  private static String value(
      ResultUpload.Table table,
      ResultUpload.OutputColumn column,
      Function<ResultUpload.Slot, String> element) {
    if (column.slot().isPresent()) {
      return column.value(element).orElseThrow();
    }
    // H2 gives 0, not NULL, as the row id of a row that an outer join did not find.
    return column.sql().toUpperCase(Locale.ROOT).endsWith("._ROWID_")
        ? element.apply(table.lookup().orElseThrow().ids())
        : column.sql();
  }

  /** A table's column of row numbers. */
  private String number(ResultUpload.Table table) {
    int index = layout.tables().indexOf(table);
    return index == 0 ? layout.number() : name("number" + index);
  }

  /** A quoted name that no user and no other match has. */
  private String name(String suffix) {
    return layout.number().substring(0, layout.number().length() - 1) + suffix + '"';
  }
}
