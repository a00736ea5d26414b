package org.rollingmatch.jdbc.server.h2;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.h2.jdbc.JdbcResultSet;
import org.h2.value.Value;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.server.SqlRunner;

/**
 * Changes one statement so that H2 does not read a match's whole result for each row of another
 * table. H2 joins only by nested loops, and a plain stand-in has no index but its row number.
 *
 * <ul>
 *   <li>A stand-in that a join or a correlated subquery searches reads its keys from one of the
 *       {@link KeyTables}, to whose indexes H2 moves the conditions.
 *   <li>One that the query of an IN reads takes its arrays from parameters. H2 then runs that query
 *       once, as it never does one that reads a variable or a table that was just filled.
 *   <li>A match's column {@code IN (query)} is tested row by row, and not searched for each value.
 * </ul>
 */
final class FastSearches {
  private final SqlRunner runner;
  private final H2Transaction transaction;
  private final KeyTables keyTables;
  private final TokenList text;
  private final List<StandIn> standIns;

  /** New text for tokens, by their index. */
  private final Map<Integer, String> edits = new TreeMap<>();

  FastSearches(SqlRunner runner, KeyTables keyTables, String sql, List<StandIn> standIns) {
    this.runner = runner;
    this.transaction = (H2Transaction) runner.transaction();
    this.keyTables = keyTables;
    this.text = runner.tokenList(sql);
    this.standIns = standIns;
  }

  String sql() throws SQLException {
    ResultSearches searches = new ResultSearches(text, standIns);
    List<StandIn> searched =
        standIns.stream()
            .filter(standIn -> searches.isReadByIn(standIn) || !searches.of(standIn).isEmpty())
            .toList();
    // A mistake is reported from the text as it is.
    if ((searched.isEmpty() && searches.inTerms().isEmpty())
        || runner.refusal(text.sql()).isPresent()) {
      return text.sql();
    }
    Map<String, String> forms = new HashMap<>();
    for (StandIn standIn : searched) {
      form(standIn, searches).ifPresent(form -> forms.put(standIn.from(), form));
    }
    for (TokenRange term : searches.inTerms()) {
      edits.put(term.from(), "(" + text.get(term.from()).text());
      edits.put(term.to() - 1, ")) IS TRUE");
    }
    String sql = edited();
    for (Map.Entry<String, String> form : forms.entrySet()) {
      sql = sql.replace(form.getKey(), form.getValue());
    }
    return sql;
  }

  private Optional<String> form(StandIn standIn, ResultSearches searches) throws SQLException {
    List<List<ResultSearches.Key>> keys = searches.of(standIn);
    if (searches.isReadByIn(standIn)
        && keys.stream().flatMap(List::stream).noneMatch(ResultSearches.Key::correlated)) {
      return transaction.keepsResults() ? Optional.of(withParameters(standIn)) : Optional.empty();
    }
    return transaction.isOwn() ? withKeyTable(standIn, keys) : Optional.empty();
  }

  /**
   * H2 keeps the result of each array's subquery, so it converts the parameter only once. Without a
   * FROM it would put the expression in the subquery's place, and convert for each row.
   */
  private String withParameters(StandIn standIn) throws SQLException {
    Map<ResultUpload.Slot, String> arrays = new HashMap<>();
    for (ResultUpload.Slot slot : standIn.layout().slots()) {
      String parameter = runner.newParameter();
      Value value =
          runner.query(
              "SELECT " + slot.sql(),
              row -> {
                row.next();
                return ((JdbcResultSet) row).getInternal(1);
              });
      runner.set(parameter, (statement, index) -> statement.setObject(index, value));
      ((H2Type) slot.type())
          .typedArrays(parameter)
          .ifPresent(typed -> arrays.put(slot, "(SELECT " + typed + " FROM SYSTEM_RANGE(1, 1))"));
    }
    return standIn.from(slot -> arrays.getOrDefault(slot, slot.sql()));
  }

  /**
   * H2 searches one table at a time, and within an outer join it starts with the first. So a table
   * that has keys goes first, and the statement is made to read the keys of the others from it.
   */
  private Optional<String> withKeyTable(StandIn standIn, List<List<ResultSearches.Key>> sets)
      throws SQLException {
    List<ResultSearches.Key> all = sets.stream().flatMap(List::stream).toList();
    ResultUpload.Table first =
        table(all.stream().filter(key -> key.reference().isEmpty()).findFirst().orElse(all.get(0)));
    Set<List<StandIn.Column>> indexes = new LinkedHashSet<>();
    for (List<ResultSearches.Key> set : sets) {
      List<ResultSearches.Key> usable =
          set.stream()
              .filter(key -> table(key).equals(first) || key.reference().isPresent())
              .toList();
      indexes.add(columns(usable));
      // Some of the tables that give values may be joined later than the match.
      usable.stream()
          .collect(groupingBy(ResultSearches.Key::partner, LinkedHashMap::new, toList()))
          .values()
          .forEach(part -> indexes.add(columns(part)));
    }
    Optional<StandIn.Keys> keys = keyTables.create(runner, standIn, indexes);
    for (ResultSearches.Key key : all) {
      Optional<String> name = keys.map(table -> table.columns().get(key.origin().column()));
      if (name.isPresent() && !table(key).equals(first) && key.reference().isPresent()) {
        rename(key.reference().get(), key.origin().item(), first.alias() + "." + name.get());
      }
    }
    return keys.map(table -> standIn.from(first, table));
  }

  private static ResultUpload.Table table(ResultSearches.Key key) {
    return key.origin().column().table();
  }

  private static List<StandIn.Column> columns(List<ResultSearches.Key> keys) {
    return keys.stream().map(key -> key.origin().column()).distinct().toList();
  }

  /** Names another column. If the reference is a whole select item, that keeps its label. */
  private void rename(TokenRange reference, Optional<TokenRange> item, String column) {
    int name = reference.to() - 1;
    reference.tokens().forEach(token -> edits.put(token, ""));
    edits.put(
        name,
        item.equals(Optional.of(reference))
            ? " " + column + " AS " + SqlDialect.quote(text.name(name)) + " "
            : " " + column + " ");
  }

  private String edited() {
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Integer, String> edit : edits.entrySet()) {
      sql.append(text.sql(), copied, text.get(edit.getKey()).start()).append(edit.getValue());
      copied = text.get(edit.getKey()).end();
    }
    return sql.append(text.sql(), copied, text.sql().length()).toString();
  }
}
