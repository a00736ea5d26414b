package org.rollingmatch.h2.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.h2.command.CommandContainer;
import org.h2.command.ddl.CreateTable;
import org.h2.command.ddl.CreateTableData;
import org.h2.command.ddl.SchemaCommand;
import org.h2.command.dml.Insert;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.command.query.SelectGroups;
import org.h2.expression.Expression;
import org.h2.expression.analysis.DataAnalysisOperation;
import org.h2.expression.analysis.Window;
import org.h2.index.Index;
import org.h2.index.QueryExpressionIndex;
import org.h2.message.DbException;
import org.h2.mvstore.db.MVTable;
import org.h2.schema.Schema;
import org.h2.table.Table;

/**
 * The private parts that running a query in our own way needs. Only the H2 that the driver brings
 * has them all.
 */
public final class QueryFields {
  private static final Map<Class<?>, Field> QUERIES =
      Map.of(
          CreateTable.class, Internals.field(CreateTable.class, "asQuery"),
          Insert.class, Internals.field(Insert.class, "query"),
          QueryExpressionIndex.class, Internals.field(QueryExpressionIndex.class, "query"));
  private static final Field INDEXES = Internals.field(MVTable.class, "indexes");
  private static final Field OWNER = Internals.field(DataAnalysisOperation.class, "select");
  private static final Field PARTITION = Internals.field(Window.class, "partitionBy");
  private static final Field GROUP_SORTED = Internals.field(Select.class, "isGroupSortedQuery");
  private static final Field NEW_TABLE = Internals.field(CreateTable.class, "data");
  private static final Field SCHEMA = Internals.field(SchemaCommand.class, "schema");
  private static final Method RECOMPILE = recompileMethod();

  private QueryFields() {}

  private static Optional<Field> queryField(Object owner) {
    return QUERIES.entrySet().stream()
        .filter(each -> each.getKey().isInstance(owner))
        .map(Map.Entry::getValue)
        .findAny();
  }

  /** The query of a CREATE TABLE AS, of an INSERT, or of the index of a view or derived table. */
  public static Optional<Query> queryOf(Object owner) {
    return queryField(owner).map(field -> (Query) Internals.read(field, owner));
  }

  public static void setQueryOf(Object owner, Query query) {
    Internals.write(queryField(owner).orElseThrow(), owner, query);
  }

  /** The table that has the name which a statement is to create, if there is one now. */
  public static Optional<Table> tableOf(CreateTable create) {
    CreateTableData data = (CreateTableData) requireNonNull(Internals.read(NEW_TABLE, create));
    Schema schema = (Schema) requireNonNull(Internals.read(SCHEMA, create));
    return Optional.ofNullable(schema.findTableOrView(create.getSession(), data.tableName));
  }

  /** The list itself, from which H2 chooses an index and which it keeps up to date. */
  @SuppressWarnings("unchecked") // The field's own type.
  public static List<Index> indexes(MVTable table) {
    return (List<Index>) requireNonNull(Internals.read(INDEXES, table));
  }

  /** Whether an aggregate or a window function is computed over the rows of this query. */
  public static boolean belongsTo(DataAnalysisOperation operation, Select select) {
    return select.equals(Internals.read(OWNER, operation));
  }

  public static List<Expression> partitionBy(Window window) {
    return Internals.read(PARTITION, window) instanceof List<?> keys
        ? keys.stream().map(Expression.class::cast).toList()
        : List.of();
  }

  /** Whether an index gives a query's groups one after the other, so that only one is held. */
  public static boolean isGroupSorted(Select select) {
    return Boolean.TRUE.equals(Internals.read(GROUP_SORTED, select));
  }

  /** A view of the groups that H2 has gathered since it last reset them. */
  public static Map<?, ?> groups(SelectGroups gathered) {
    return (Map<?, ?>)
        requireNonNull(
            Internals.read(Internals.field(gathered.getClass(), "groupByData"), gathered));
  }

  /**
   * Prepares a command again if the catalog has changed, as H2 does just before it executes one.
   */
  public static void recompile(CommandContainer command) {
    try {
      RECOMPILE.invoke(command);
    } catch (InvocationTargetException e) {
      throw DbException.convert(e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(RECOMPILE.toString(), e);
    }
  }

  private static Method recompileMethod() {
    try {
      Method method = CommandContainer.class.getDeclaredMethod("recompileIfRequired");
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("CommandContainer.recompileIfRequired", e);
    }
  }
}
