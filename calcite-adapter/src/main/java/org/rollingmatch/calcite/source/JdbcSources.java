package org.rollingmatch.calcite.source;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelColumnOrigin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;

/**
 * The columns of JDBC tables that decide a match, and which must therefore reach it unchanged.
 *
 * @see ExactJdbcRead
 */
public record JdbcSources(Set<TableColumn> columns) {
  public static final JdbcSources NONE = new JdbcSources(Set.of());

  /** A column of a JDBC table. */
  record TableColumn(List<String> table, int column) {}

  public JdbcSources {
    columns = Set.copyOf(columns);
  }

  /** The JDBC columns behind some columns, which are numbered across both inputs. */
  public static JdbcSources of(RelNode left, RelNode master, ImmutableBitSet used) {
    int leftCount = left.getRowType().getFieldCount();
    Set<TableColumn> columns = new HashSet<>();
    for (int column : used) {
      boolean isLeft = column < leftCount;
      origins(isLeft ? left : master, isLeft ? column : column - leftCount)
          .forEach(origin -> columns.add(tableColumn(origin)));
    }
    return new JdbcSources(columns);
  }

  /** Whether a column of a query that a JDBC source runs is computed from one of these. */
  boolean include(RelNode query, int column) {
    return origins(query, column).stream()
        .map(JdbcSources::tableColumn)
        .anyMatch(columns::contains);
  }

  /** Whether a plan reads any JDBC table. */
  public static boolean anyBelow(RelNode node) {
    return !tables(node).isEmpty();
  }

  private static TableColumn tableColumn(RelColumnOrigin origin) {
    return new TableColumn(
        origin.getOriginTable().getQualifiedName(), origin.getOriginColumnOrdinal());
  }

  private static List<RelOptTable> tables(RelNode node) {
    return RelOptUtil.findAllTables(node).stream()
        .filter(table -> table.unwrap(JdbcTable.class) != null)
        .toList();
  }

  /** The JDBC columns behind a column; all that there are, if Calcite cannot tell which. */
  private static List<RelColumnOrigin> origins(RelNode node, int column) {
    List<RelOptTable> tables = tables(node);
    if (tables.isEmpty()) {
      return List.of();
    }
    Set<RelColumnOrigin> known =
        node.getCluster().getMetadataQuery().getColumnOrigins(node, column);
    if (known != null) {
      return known.stream()
          .filter(origin -> origin.getOriginTable().unwrap(JdbcTable.class) != null)
          .toList();
    }
    List<RelColumnOrigin> all = new ArrayList<>();
    for (RelOptTable table : tables) {
      for (int i = 0; i < table.getRowType().getFieldCount(); i++) {
        all.add(new RelColumnOrigin(table, i, true));
      }
    }
    return all;
  }

  /**
   * Refuses a key whose source has another idea of equality than Java has. UPPER or LOWER around
   * the key says which equality is meant.
   *
   * @param other the type of the value that the key is compared with
   */
  public static void checkKey(RelNode input, RexNode key, RelDataType other) {
    RexNode value = RexUtil.removeCast(key);
    checkType(input, value);
    if (!SqlTypeUtil.isCharacter(key.getType())
        || (value instanceof RexCall call
            && Set.of("UPPER", "LOWER").contains(call.getOperator().getName()))) {
      return;
    }
    for (RelColumnOrigin origin : origins(input, value)) {
      RelDataType type = field(origin).getType();
      if (isPadded(value.getType()) && isPadded(type) && !isPadded(other)) {
        throw refusal(
            "The key %s is a CHAR, whose padding its database ignores and Calcite does not."
                .formatted(name(origin)));
      } else if (SqlTypeUtil.isCharacter(type) && !comparesAsJava(origin)) {
        throw refusal(
            "The database of the key %s ignores letter case or trailing spaces, and Calcite does not."
                .formatted(name(origin)));
      }
    }
  }

  /** Refuses to sort by text whose source has another order than Java has. */
  public static void checkOrder(RelNode input, RexNode value) {
    for (RelColumnOrigin origin :
        SqlTypeUtil.isCharacter(value.getType())
            ? origins(input, value)
            : List.<RelColumnOrigin>of()) {
      if (SqlTypeUtil.isCharacter(field(origin).getType())
          && countSamples(origin, List.of("B"), " WHERE v < 'a'") != 1) {
        throw refusal(
            "The database sorts %s by a collation, and Calcite does not.".formatted(name(origin)));
      }
    }
  }

  /** Refuses a key or roll value of a database's own type, which Calcite holds as ANY. */
  public static void checkType(RelNode input, RexNode value) {
    if (value.getType().getSqlTypeName() == SqlTypeName.ANY) {
      List<RelColumnOrigin> origins = origins(input, value);
      if (!origins.isEmpty()) {
        throw refusal("Calcite does not know the type of %s.".formatted(name(origins.get(0))));
      }
    }
  }

  private static List<RelColumnOrigin> origins(RelNode node, RexNode value) {
    return RelOptUtil.InputFinder.bits(value).asList().stream()
        .flatMap(column -> origins(node, column).stream())
        .toList();
  }

  private static RelDataTypeField field(RelColumnOrigin origin) {
    return origin.getOriginTable().getRowType().getFieldList().get(origin.getOriginColumnOrdinal());
  }

  private static String name(RelColumnOrigin origin) {
    return Util.last(origin.getOriginTable().getQualifiedName()) + "." + field(origin).getName();
  }

  private static boolean isPadded(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.CHAR;
  }

  private static boolean comparesAsJava(RelColumnOrigin origin) {
    List<String> samples =
        isPadded(field(origin).getType()) ? List.of("a", "A") : List.of("a", "A", "a ");
    return countSamples(origin, samples, "") == samples.size();
  }

  /**
   * Asks the database how many distinct strings meet a condition on {@code v}, under a column's
   * collation. It reads no row.
   */
  private static int countSamples(RelColumnOrigin origin, List<String> samples, String where) {
    JdbcTable table = origin.getOriginTable().unwrapOrThrow(JdbcTable.class);
    RelDataTypeField field = field(origin);
    SqlDialect dialect = table.jdbcSchema.dialect;
    String noRows = " FROM " + table.tableName().toSqlString(dialect).getSql() + " WHERE 1 = 0";

    StringBuilder union =
        new StringBuilder("SELECT " + dialect.quoteIdentifier(field.getName()) + " AS v" + noRows);
    for (String sample : samples) {
      union.append(" UNION SELECT '%s' FROM (SELECT COUNT(*) AS n%s) r".formatted(sample, noRows));
    }
    try (Connection connection = table.jdbcSchema.getDataSource().getConnection();
        Statement statement = connection.createStatement();
        ResultSet count =
            statement.executeQuery("SELECT COUNT(*) FROM (" + union + ") u" + where)) {
      return count.next() ? count.getInt(1) : 0;
    } catch (SQLException e) {
      throw refusal("The database of %s did not show how it compares text.".formatted(name(origin)))
          .causedBy(e);
    }
  }

  /** The error for values that Calcite would change. */
  public static MatchException refusal(String cause) {
    return Fault.UNSUPPORTED.error(
        "%s The result could be wrong. Run the statement on the database's direct URL"
            + " (jdbc:rollingmatch:h2:... or jdbc:rollingmatch:postgresql://...), where values"
            + " stay the database's own.",
        cause);
  }
}
