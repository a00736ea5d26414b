package org.rollingmatch.calcite;

import java.lang.reflect.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableTableModify;
import org.apache.calcite.adapter.jdbc.JdbcTable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.Program;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.rel.RollingMatch;
import org.rollingmatch.calcite.source.ExactJdbcRead;
import org.rollingmatch.calcite.source.JdbcSources;
import org.rollingmatch.core.Fault;

/**
 * Prepares statements as Calcite does, with the clause's parser, validator, converter and rules.
 */
final class RollingMatchPrepare extends CalcitePrepareImpl {
  @Override
  protected SqlParser.Config parserConfig() {
    return super.parserConfig().withParserFactory(RollingMatchValidator.PARSER_FACTORY);
  }

  @Override
  protected RelOptCluster createCluster(RelOptPlanner planner, RexBuilder rexBuilder) {
    RelOptCluster cluster = super.createCluster(planner, rexBuilder);
    cluster.setMetadataProvider(RollingMatchMetadata.PROVIDER);
    return cluster;
  }

  @Override
  protected CalcitePreparingStmt getPreparingStmt(
      Context context, Type elementType, CalciteCatalogReader catalog, RelOptPlanner planner) {
    RelOptCluster cluster = createCluster(planner, new RexBuilder(context.getTypeFactory()));
    return new CalcitePreparingStmt(
        this,
        context,
        catalog,
        context.getTypeFactory(),
        context.getRootSchema(),
        elementType == Object[].class ? EnumerableRel.Prefer.ARRAY : EnumerableRel.Prefer.CUSTOM,
        cluster,
        EnumerableConvention.INSTANCE,
        createConvertletTable()) {
      @Override
      protected SqlValidator createSqlValidator(
          CatalogReader reader, UnaryOperator<SqlValidator.Config> adjust) {
        SqlValidator stock = super.createSqlValidator(reader, adjust);
        return new RollingMatchValidator(
            stock.getOperatorTable(),
            (CalciteCatalogReader) reader,
            context.getTypeFactory(),
            stock.config());
      }

      @Override
      protected SqlToRelConverter getSqlToRelConverter(
          SqlValidator validator, CatalogReader reader, SqlToRelConverter.Config config) {
        return new RollingMatchConverter(
            this,
            (RollingMatchValidator) validator,
            reader,
            cluster,
            convertletTable,
            config.withTopDownGeneralDecorrelationEnabled(
                context.config().topDownGeneralDecorrelationEnabled()));
      }

      /** Calcite leaves the columns of a view's ORDER BY in its output, and then fails on them. */
      @Override
      public RelRoot expandView(
          RelDataType rowType, String sql, List<String> path, @Nullable List<String> name) {
        RelRoot view = super.expandView(rowType, sql, path, name);
        return RelRoot.of(view.project(), view.kind);
      }

      @Override
      protected PreparedResult implement(RelRoot root) {
        if (root.rel instanceof EnumerableTableModify modify
            && modify.getTable().unwrap(JdbcTable.class) != null) {
          throw Fault.UNSUPPORTED.error(
              "Calcite can write to a JDBC table only rows that its database computes. To store a"
                  + " match, use the database's direct URL, such as jdbc:rollingmatch:h2:...");
        }
        // Beside a match too, or a time would differ between the two sides of a join.
        return super.implement(
            RollingMatch.isIn(root.rel)
                ? root.withRel(ExactJdbcRead.replaceReaders(root.rel, JdbcSources.NONE, false))
                : root);
      }

      /** Here subqueries are still in place, and Calcite misnumbers their outer columns. */
      @Override
      protected RelRoot trimUnusedFields(RelRoot root) {
        return root; // The program trims later.
      }

      @Override
      protected Program getProgram() {
        return RollingMatchRules.program();
      }
    };
  }
}
