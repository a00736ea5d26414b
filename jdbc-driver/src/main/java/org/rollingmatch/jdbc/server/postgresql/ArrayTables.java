package org.rollingmatch.jdbc.server.postgresql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.jdbc.bind.InternalNames;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.server.Select;

/**
 * Writes the stand-in of a match: SQL that turns its {@link StreamedArrays} into a table for each
 * alias.
 */
final class ArrayTables {
  private ArrayTables() {}

  /**
   * In a select list, the arrays are unnested in step and without being copied. OFFSET 0 keeps each
   * lookup a scan by row id, which leaves the rows in order and reads no other.
   */
  static String from(ResultUpload.Layout layout) {
    String rows = Select.newName();
    Map<ResultUpload.Slot, String> elements = new HashMap<>();
    List<String> items = new ArrayList<>();
    items.add("generate_series(1, CAST(" + layout.count() + " AS integer)) AS " + layout.number());
    for (ResultUpload.Slot slot : layout.slots()) {
      String name = Select.newName();
      items.add("unnest(" + StreamedArrays.sql(slot) + ") AS " + name);
      elements.put(
          slot,
          slot.type().isAnonymousRow()
              ? rows + "." + name
              : slot.type().restore(rows + "." + name));
    }
    StringBuilder from = new StringBuilder("(SELECT " + String.join(", ", items) + ") AS " + rows);
    for (ResultUpload.Table table : layout.tables()) {
      String found = Select.newName();
      List<String> fetched = new ArrayList<>();
      Map<String, String> values = new HashMap<>();
      List<String> columns = new ArrayList<>();
      for (ResultUpload.OutputColumn column : table.columns()) {
        String name = Select.newName();
        if (column.slot().isEmpty()) {
          fetched.add(column.sql() + " AS " + name);
        }
        String value =
            column.value(slot -> requireNonNull(elements.get(slot))).orElse(found + "." + name);
        if (column.slot().filter(slot -> slot.type().isAnonymousRow()).isPresent()) {
          value = row(column, values, value);
        }
        values.put(column.name(), value);
        columns.add(value + " AS " + column.name());
      }
      if (table.lookup().isPresent()) {
        ResultUpload.Lookup lookup = table.lookup().get();
        String test = lookup.id() + " = " + elements.get(lookup.ids());
        String row = new Select("", lookup.from()).body(fetched, List.of(test));
        from.append(" LEFT JOIN LATERAL (%s OFFSET 0) AS %s ON TRUE".formatted(row, found));
      }
      from.append(
          " CROSS JOIN LATERAL (SELECT %s) AS %s"
              .formatted(String.join(", ", columns), table.alias()));
    }
    return from.toString();
  }

  /** A row of the values of some earlier columns, under their names; NULL if its text is. */
  private static String row(
      ResultUpload.OutputColumn column, Map<String, String> values, String text) {
    if (column.fields().isEmpty()) {
      throw UNSUPPORTED.error(
          "The column %s is a row without a named type, which cannot pass through a match. CAST it"
              + " to a composite type, or select its fields.",
          InternalNames.hide(column.name()));
    }
    String fields =
        column.fields().stream()
            .map(
                field ->
                    values.get(SqlDialect.quote(field))
                        + " AS "
                        + SqlDialect.quote(InternalNames.hide(field)))
            .collect(joining(", "));
    return "(SELECT %s FROM (SELECT %s) AS %1$s WHERE %s IS NOT NULL)"
        .formatted(Select.newName(), fields, text);
  }
}
