package org.rollingmatch.jdbc.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A server's way to read only those master rows that the left rows can get. */
public interface Probes {
  /**
   * One input's part of the statement that reads both.
   *
   * @param values each expression that is read from its rows, by the name of its column
   * @param items the part's select list, over those names
   */
  record Branch(
      Select select, List<String> filters, Map<String, String> values, List<String> items) {
    /** The input's rows that meet some conditions, with its values and further items as columns. */
    public String rows(List<String> further, List<String> conditions) {
      List<String> columns = new ArrayList<>(further);
      values.forEach((name, sql) -> columns.add(sql + " AS " + name));
      return select.body(columns, conditions);
    }
  }

  /** An estimate, as is {@link #masterRows}. */
  double leftRows();

  double masterRows();

  /** A query for all left rows, and then master rows that include all those. */
  String sql(Branch left, Branch master);
}
