package org.rollingmatch.calcite;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.schema.impl.ViewTableMacro;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;

/**
 * A view whose SQL may hold the clause. Calcite's own views are always read by its stock parser.
 *
 * <p>As in those, the SQL is read with Calcite's default settings, whatever the connection's are.
 */
public final class RollingMatchView extends AbstractTable implements TranslatableTable {
  /** A view that only seems to hold a match works here too, but cannot be written to. */
  private static final Pattern MENTIONS_MATCH =
      Pattern.compile("(?is)\\bROLLING\\b.*\\bMATCH\\b|\\bASOF\\b");

  private final CalciteSchema root;
  private final List<String> path;
  private final String sql;

  /** Whether this thread is within this view, so that a view that reads itself fails. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Boolean> entered = new ThreadLocal<>();

  private RollingMatchView(CalciteSchema root, List<String> path, String sql) {
    this.root = root;
    this.path = List.copyOf(path);
    this.sql = sql;
  }

  /** A view to add to a schema, in which its table names are looked up. */
  public static RollingMatchView of(SchemaPlus schema, String sql) {
    CalciteSchema own = CalciteSchema.from(schema);
    return new RollingMatchView(own.root(), own.path(null), sql);
  }

  /** Replaces each view that a model has put in or below a schema, if it holds the clause. */
  static void adoptModelViews(CalciteSchema schema) {
    for (String name : List.copyOf(schema.getFunctionNames())) {
      for (var function : List.copyOf(schema.getFunctions(name, true))) {
        if (function.getClass() == ViewTableMacro.class
            && field(function, "viewSql") instanceof String sql
            && MENTIONS_MATCH.matcher(sql).find()) {
          List<String> path =
              field(function, "schemaPath") instanceof List<?> names
                  ? names.stream().map(String::valueOf).toList()
                  : schema.path(null);
          schema.removeFunction(name);
          schema.add(name, new RollingMatchView(schema.root(), path, sql));
        }
      }
    }
    schema.getSubSchemaMap().values().forEach(RollingMatchView::adoptModelViews);
  }

  /** Calcite has no getter for what a model's view was made from. */
  private static @Nullable Object field(Object macro, String name) {
    try {
      java.lang.reflect.Field field = ViewTableMacro.class.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(macro);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Calcite has no ViewTableMacro." + name, e);
    }
  }

  @Override
  public Schema.TableType getJdbcTableType() {
    return Schema.TableType.VIEW;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    if (entered.get() != null) {
      throw Fault.SYNTAX.error("A view reads itself: %s", sql);
    }
    entered.set(true);
    try {
      RollingMatchValidator validator = validator(path, types);
      return validator.getValidatedNodeType(validator.validate(parse(sql)));
    } finally {
      entered.remove();
    }
  }

  @Override
  public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
    RelNode rows = expand(context.getCluster(), sql, path).rel;
    return RelOptUtil.createCastRel(rows, table.getRowType(), true);
  }

  private RelRoot expand(RelOptCluster cluster, String query, List<String> queryPath) {
    RollingMatchValidator validator = validator(queryPath, cluster.getTypeFactory());
    RelRoot expanded =
        new RollingMatchConverter(
                (rowType, inner, innerPath, name) -> expand(cluster, inner, innerPath),
                validator,
                (Prepare.CatalogReader) validator.getCatalogReader(),
                cluster,
                StandardConvertletTable.INSTANCE,
                SqlToRelConverter.config())
            .convertQuery(parse(query), true, true);
    return RelRoot.of(expanded.project(), expanded.kind);
  }

  private RollingMatchValidator validator(List<String> queryPath, RelDataTypeFactory types) {
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(root, queryPath, types, CalciteConnectionConfig.DEFAULT);
    return new RollingMatchValidator(
        SqlOperatorTables.chain(SqlStdOperatorTable.instance(), catalog),
        catalog,
        (JavaTypeFactory) types,
        SqlValidator.Config.DEFAULT.withEmbeddedQuery(true));
  }

  private static SqlNode parse(String query) {
    try {
      return SqlParser.create(
              query, SqlParser.config().withParserFactory(RollingMatchValidator.PARSER_FACTORY))
          .parseQuery();
    } catch (SqlParseException e) {
      throw Fault.SYNTAX
          .error("A view cannot be read: %s", String.valueOf(e.getMessage()))
          .causedBy(e);
    }
  }
}
