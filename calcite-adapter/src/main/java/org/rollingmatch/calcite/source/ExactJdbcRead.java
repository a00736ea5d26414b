package org.rollingmatch.calcite.source;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.adapter.jdbc.JdbcConvention;
import org.apache.calcite.adapter.jdbc.JdbcCorrelationDataContextBuilderImpl;
import org.apache.calcite.adapter.jdbc.JdbcImplementor;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.adapter.jdbc.JdbcToEnumerableConverter;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.rel2sql.SqlImplementor;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.Schemas;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.dialect.H2SqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlString;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Runs the query that Calcite has pushed into a JDBC source in a statement with a match. It takes
 * the place of Calcite's own reader, which shifts times at clock changes and in old years, silently
 * cuts them to milliseconds, and delivers rows in whatever order the source's indexes give.
 */
public final class ExactJdbcRead extends SingleRel implements EnumerableRel {
  private static final String H2_NO_SUCH_COLUMN = "42S22";

  /**
   * The columns that may affect the result. A time finer than a millisecond is refused in these.
   */
  private final ImmutableBitSet used;

  /**
   * The columns from which a term of a match is computed. A time with a zone is refused in these.
   */
  private final ImmutableBitSet deciding;

  private final boolean storedOrder;

  private ExactJdbcRead(
      RelTraitSet traits,
      RelNode query,
      ImmutableBitSet used,
      ImmutableBitSet deciding,
      boolean order) {
    super(query.getCluster(), traits, query);
    this.used = used;
    this.deciding = deciding;
    this.storedOrder = order;
  }

  /**
   * A physical input with each of Calcite's JDBC readers replaced.
   *
   * @param storedOrder whether tables must be read in stored order
   */
  public static RelNode replaceReaders(RelNode node, JdbcSources sources, boolean storedOrder) {
    return replaceReaders(node, UsedColumns.all(node), sources, storedOrder);
  }

  private static RelNode replaceReaders(
      RelNode node, ImmutableBitSet used, JdbcSources sources, boolean storedOrder) {
    if (node instanceof JdbcToEnumerableConverter || node instanceof ExactJdbcRead) {
      RelNode query = node.getInput(0);
      ImmutableBitSet.Builder deciding = ImmutableBitSet.builder();
      IntStream.range(0, query.getRowType().getFieldCount())
          .filter(column -> sources.include(query, column))
          .forEach(deciding::set);
      boolean ordered = storedOrder;
      if (node instanceof ExactJdbcRead forOuterMatch) {
        deciding.addAll(forOuterMatch.deciding);
        ordered |= forOuterMatch.storedOrder;
      }
      return new ExactJdbcRead(node.getTraitSet(), query, used, deciding.build(), ordered);
    }
    List<ImmutableBitSet> usedBelow = UsedColumns.ofInputs(node, used);
    List<RelNode> inputs =
        IntStream.range(0, usedBelow.size())
            .mapToObj(i -> replaceReaders(node.getInput(i), usedBelow.get(i), sources, storedOrder))
            .toList();
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new ExactJdbcRead(traits, sole(inputs), used, deciding, storedOrder);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
    JdbcConvention convention = (JdbcConvention) requireNonNull(input.getConvention());
    BlockBuilder code = new BlockBuilder(false);
    JdbcCorrelationDataContextBuilderImpl parameters =
        new JdbcCorrelationDataContextBuilderImpl(implementor, code, DataContext.ROOT);
    Map<Integer, SqlTypeName> parameterTypes = new HashMap<>();
    noteParameters(input, parameterTypes);
    SqlNode query =
        sqlWriter(convention.dialect, implementor.getTypeFactory(), parameters, parameterTypes)
            .visitRoot(input)
            .asStatement();
    if (storedOrder && query instanceof SqlSelect select) {
      rowId(input, false).ifPresent(rowId -> orderBy(select, rowId));
    }
    SqlString sql = query.toSqlString(convention.dialect);
    Hook.QUERY_PLAN.run(sql.getSql());
    Expression rows =
        Expressions.call(
            implementor.stash(
                new JdbcRows(sql, parameterTypes, getRowType(), used, deciding), JdbcRows.class),
            Types.lookupMethod(JdbcRows.class, "read", DataSource.class, DataContext.class),
            Schemas.unwrap(convention.expression, DataSource.class),
            parameters.build());
    code.add(Expressions.return_(null, rows));
    return implementor.result(
        PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY),
        code.toBlock());
  }

  private static void noteParameters(RelNode query, Map<Integer, SqlTypeName> types) {
    query.accept(
        new RexShuttle() {
          @Override
          public RexNode visitDynamicParam(RexDynamicParam parameter) {
            types.put(parameter.getIndex(), parameter.getType().getSqlTypeName());
            return parameter;
          }
        });
    query.getInputs().forEach(input -> noteParameters(input, types));
  }

  /**
   * Writes an outer query's columns as parameters. Calcite's constructor for that is not public.
   *
   * @param parameterTypes receives the types of those parameters
   */
  private static JdbcImplementor sqlWriter(
      SqlDialect target,
      JavaTypeFactory types,
      JdbcCorrelationDataContextBuilderImpl parameters,
      Map<Integer, SqlTypeName> parameterTypes) {
    return new JdbcImplementor(target, types) {
      @Override
      protected Context getAliasContext(RexCorrelVariable outer) {
        if (correlTableMap.containsKey(outer.id)) {
          return super.getAliasContext(outer);
        }
        SqlImplementor writer = this;
        List<RelDataTypeField> fields = outer.getType().getFieldList();
        return new Context(target, fields.size()) {
          @Override
          public SqlNode field(int column) {
            Type type = types.getJavaClass(fields.get(column).getType());
            int index = parameters.add(outer.id, column, type);
            parameterTypes.put(index, fields.get(column).getType().getSqlTypeName());
            return new SqlDynamicParam(index, SqlParserPos.ZERO);
          }

          @Override
          public SqlImplementor implementor() {
            return writer;
          }
        };
      }
    };
  }

  public static boolean hasStoredOrder(JdbcTableScan scan) {
    return rowId(scan, false).isPresent();
  }

  /** What sorts by stored order, if the query reads one table that has such an order. */
  private static Optional<SqlNode> rowId(RelNode query, boolean filtered) {
    if (query instanceof Project || query instanceof Filter || query instanceof Sort) {
      return rowId(query.getInput(0), filtered || query instanceof Filter);
    } else if (!(query instanceof JdbcTableScan scan)) {
      return Optional.empty();
    } else {
      SqlDialect dialect = scan.jdbcTable.jdbcSchema.dialect;
      Schema.TableType type = scan.jdbcTable.jdbcTableType;
      if (dialect instanceof H2SqlDialect && hasRowIds(scan.jdbcTable)) {
        // H2 2.5.252 loses rows under WHERE indexed = 1 ORDER BY _ROWID_, but not if it must sort.
        return Optional.of(word(filtered ? "_ROWID_ + 0" : "_ROWID_"));
      }
      return dialect instanceof PostgresqlSqlDialect && type == Schema.TableType.TABLE
          ? Optional.of(word("ctid"))
          : Optional.empty();
    }
  }

  /** H2's views, linked tables and table engines have none, and its metadata does not say so. */
  private static boolean hasRowIds(JdbcTable table) {
    String name = table.tableName().toSqlString(table.jdbcSchema.dialect).getSql();
    try (Connection connection = table.jdbcSchema.getDataSource().getConnection();
        Statement statement = connection.createStatement()) {
      return statement.execute("SELECT _ROWID_ FROM " + name + " WHERE 1 = 0");
    } catch (SQLException e) {
      if (H2_NO_SUCH_COLUMN.equals(e.getSQLState())) {
        return false;
      }
      throw Util.toUnchecked(e);
    }
  }

  /** Text that Calcite writes without quotes. */
  private static SqlNode word(String text) {
    return SqlBasicFunction.create(text, ReturnTypes.BIGINT, OperandTypes.NILADIC)
        .withSyntax(SqlSyntax.FUNCTION_ID)
        .createCall(SqlParserPos.ZERO);
  }

  /** Ends the ORDER BY of the innermost SELECT with the row id. */
  private static void orderBy(SqlSelect select, SqlNode rowId) {
    SqlNode from = select.getFrom();
    if (from != null && SqlUtil.stripAs(from) instanceof SqlSelect inner) {
      orderBy(inner, rowId);
      return;
    }
    SqlNodeList order = new SqlNodeList(SqlParserPos.ZERO);
    if (select.getOrderList() != null) {
      order.addAll(select.getOrderList());
    }
    order.add(rowId);
    select.setOrderBy(order);
  }
}
