package org.rollingmatch.jdbc.server.h2;

import static java.util.stream.Collectors.joining;
import static org.h2.util.StringUtils.quoteStringSQL;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.h2.api.ErrorCode;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.jdbc.server.Select;
import org.rollingmatch.jdbc.server.SqlRunner;

/**
 * A connection's temporary tables, which index the columns by which a match is searched. They are
 * in the server's memory, no other session sees them, and any user may make them.
 *
 * <p>Making one commits nothing and locks nothing that others use. But DROP TABLE commits, and
 * within EXECUTE IMMEDIATE it locks the catalog until the transaction ends, as ON COMMIT DROP does
 * until the next one ends. So they are only for a transaction that the driver ends itself.
 */
final class KeyTables {
  private static final Set<Integer> WITHOUT_INDEX =
      Set.of(Value.NULL, Value.JAVA_OBJECT, Value.GEOMETRY, Value.JSON, Value.ARRAY, Value.ROW);

  private final Connection connection;
  private final List<String> tables = new ArrayList<>();

  KeyTables(Connection connection) {
    this.connection = connection;
  }

  /** Makes a table with an index for each list of columns; empty if the server can have none. */
  Optional<StandIn.Keys> create(
      SqlRunner runner, StandIn standIn, Collection<List<StandIn.Column>> indexes)
      throws SQLException {
    if (connection.isReadOnly()) {
      return Optional.empty();
    }
    Select result = new Select("", standIn.from());
    Map<StandIn.Column, String> names =
        names(runner, result, indexes.stream().flatMap(List::stream).distinct().toList());
    StandIn.Keys keys = new StandIn.Keys(Select.newName(), Select.newName(), names);
    if (names.isEmpty() || !fill(runner, result, standIn.layout().number(), keys)) {
      return Optional.empty();
    }
    for (List<StandIn.Column> index : indexes) {
      String columns =
          index.stream().filter(names::containsKey).map(names::get).collect(joining(", "));
      if (!columns.isEmpty()) {
        change(runner, "CREATE INDEX ON %s (%s)".formatted(keys.table(), columns));
      }
    }
    change(runner, "CREATE UNIQUE INDEX ON %s (%s)".formatted(keys.table(), keys.number()));
    return Optional.of(keys);
  }

  /** By itself CREATE INDEX commits, and a key in CREATE TABLE locks the catalog. */
  private static void change(SqlRunner runner, String sql) throws SQLException {
    runner.execute("EXECUTE IMMEDIATE " + quoteStringSQL(sql));
  }

  /** A new name for each column that an index can hold. */
  private static Map<StandIn.Column, String> names(
      SqlRunner runner, Select result, List<StandIn.Column> columns) throws SQLException {
    List<TypeInfo> types =
        H2Server.types(
            runner,
            result.query(
                columns.stream().map(StandIn.Column::qualified).toList(), List.of("FALSE")));
    Map<StandIn.Column, String> names = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      if (DataType.isIndexable(types.get(i))
          && !WITHOUT_INDEX.contains(types.get(i).getValueType())) {
        names.put(columns.get(i), Select.newName());
      }
    }
    return names;
  }

  private boolean fill(SqlRunner runner, Select result, String number, StandIn.Keys keys)
      throws SQLException {
    List<String> items = new ArrayList<>(List.of(number + " AS " + keys.number()));
    keys.columns().forEach((column, name) -> items.add(column.qualified() + " AS " + name));
    tables.add(keys.table());
    try {
      runner.execute(
          "CREATE LOCAL TEMPORARY TABLE %s NOT PERSISTENT TRANSACTIONAL AS %s"
              .formatted(keys.table(), result.query(items, List.of())));
      return true;
    } catch (SQLException e) {
      // A server with DEFAULT_TABLE_ENGINE leaves all tables to its administrators.
      if (e.getErrorCode() != ErrorCode.ADMIN_RIGHTS_REQUIRED) {
        throw e;
      }
      return false;
    }
  }

  /** Drops the tables, which commits. */
  void dropAll() {
    if (tables.isEmpty()) {
      return;
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS " + String.join(", ", tables));
      tables.clear();
    } catch (SQLException ignored) {
      // Another session holds the catalog. The user's statement is committed and must not seem to
      // have failed, so the tables wait for the next call, or for the end of the session.
    }
  }
}
