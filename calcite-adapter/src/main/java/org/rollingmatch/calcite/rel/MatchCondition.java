package org.rollingmatch.calcite.rel;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.DataContext;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.runtime.CalciteCells;
import org.rollingmatch.calcite.runtime.MatchRunner;
import org.rollingmatch.calcite.source.JdbcSources;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.OutputRows;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;

/**
 * The terms of a match that Calcite runs, as columns of its two inputs. The output is every left
 * column, every master column, and then any computed columns.
 *
 * @param pairTest the pair tests as one condition, over the left and then the master columns
 * @param sources the columns of JDBC tables from which these terms are computed
 */
public record MatchCondition(
    List<MatchPlan.Key> keys,
    Left left,
    Master master,
    Optional<RexNode> pairTest,
    JdbcSources sources)
    implements MatchTerms {

  /**
   * What the match reads from the left input.
   *
   * @param leftCondition a column that is NULL where a left condition does not hold
   */
  public record Left(Field roll, Map<Side, MatchLimit> limits, OptionalInt leftCondition) {}

  /**
   * What the match reads from the master.
   *
   * @param filterable whether a filter on the master leaves the winner among duplicates as it is
   */
  public record Master(
      String name,
      Field roll,
      Optional<Field> end,
      List<MatchPlan.SortItem> keepBy,
      boolean filterable) {}

  /** The types of a match's {@link ComputedColumn}s. */
  public static List<RelDataType> computedTypes(
      MatchOptions options,
      RelDataTypeFactory types,
      RollDomain domain,
      RelDataType leftRoll,
      RelDataType masterRoll) {
    int digits = types.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
    RelDataType distance =
        switch (domain) {
          case FLOAT, UNTYPED -> types.createSqlType(SqlTypeName.DOUBLE);
          case DAYS -> types.createSqlType(SqlTypeName.BIGINT);
          case TIME, TIMESTAMP -> types.createSqlType(SqlTypeName.DECIMAL, digits, 3);
          case EXACT ->
              types.createSqlType(
                  SqlTypeName.DECIMAL,
                  digits,
                  Math.max(0, Math.max(leftRoll.getScale(), masterRoll.getScale())));
        };
    return ComputedColumn.of(options).stream()
        .map(
            column ->
                switch (column.kind()) {
                  case WORD -> types.createSqlType(SqlTypeName.VARCHAR, ComputedColumn.WORD_LENGTH);
                  case DISTANCE -> distance;
                  case COUNT -> types.createSqlType(SqlTypeName.BIGINT);
                })
        .map(type -> types.createTypeWithNullability(type, true))
        .toList();
  }

  /** The operator's plan. Making it reports every mistake in the types and constant limits. */
  public MatchPlan plan(
      MatchOptions options,
      RelDataType leftRow,
      RelDataType masterRow,
      @Nullable DataContext parameters,
      Optional<PairTest> test) {
    return new MatchPlan(
        options,
        keys,
        new MatchPlan.Left(
            CalciteCells.of(leftRow),
            left.roll(),
            limit(Side.BACK, parameters),
            limit(Side.FORWARD, parameters),
            left.leftCondition()),
        new MatchPlan.Master(
            master.name(),
            CalciteCells.of(masterRow),
            master.roll(),
            master.end(),
            master.keepBy()),
        test,
        MatchPlan.Spelling.CLAUSE);
  }

  /**
   * Defers {@link #plan} to run time. It holds the row types only, and so no node of the planner.
   */
  MatchRunner.PlanFactory planFactory(
      MatchOptions options, RelDataType leftRow, RelDataType masterRow) {
    return (parameters, test) -> plan(options, leftRow, masterRow, parameters, test);
  }

  private Limit limit(Side side, @Nullable DataContext parameters) {
    MatchLimit limit = left.limits().get(side);
    return limit == null ? Limit.NONE : limit.resolve(parameters);
  }

  @Override
  public RelDataType rowType(MatchOptions options, RelNode leftInput, RelNode masterInput) {
    RelDataTypeFactory types = leftInput.getCluster().getTypeFactory();
    RelDataType leftRow = leftInput.getRowType();
    RelDataType masterRow = masterInput.getRowType();
    RelDataTypeFactory.Builder row = types.builder().addAll(leftRow.getFieldList());
    boolean mayLackMaster =
        switch (OutputRows.of(options)) {
          case EACH_LEFT_ROW -> true;
          case MATCHED_LEFT_ROWS -> false;
        };
    for (RelDataTypeField field : masterRow.getFieldList()) {
      boolean nullable = mayLackMaster || field.getType().isNullable();
      row.add(field.getName(), types.createTypeWithNullability(field.getType(), nullable));
    }
    List<ComputedColumn> computed = ComputedColumn.of(options);
    if (!computed.isEmpty()) {
      List<RelDataType> computedTypes =
          computedTypes(
              options,
              types,
              plan(options, leftRow, masterRow, null, Optional.empty()).domain(),
              leftRow.getFieldList().get(left.roll().index()).getType(),
              masterRow.getFieldList().get(master.roll().index()).getType());
      for (int i = 0; i < computed.size(); i++) {
        row.add(computed.get(i).name().toUpperCase(Locale.ROOT), computedTypes.get(i));
      }
    }
    return row.uniquify().build();
  }

  /** The columns that the terms read, numbered across both inputs. */
  public ImmutableBitSet used(int leftCount) {
    ImmutableBitSet.Builder used = ImmutableBitSet.builder();
    renumber(
        leftCount,
        leftCount,
        column -> {
          used.set(column);
          return column;
        });
    return used.build();
  }

  /** These terms after the inputs' columns have moved. Columns are numbered across both inputs. */
  public MatchCondition renumber(int oldLeftCount, int newLeftCount, IntUnaryOperator move) {
    IntUnaryOperator moveMaster = column -> move.applyAsInt(oldLeftCount + column) - newLeftCount;
    RexShuttle shuttle =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return new RexInputRef(move.applyAsInt(column.getIndex()), column.getType());
          }
        };
    Map<Side, MatchLimit> limits = new EnumMap<>(Side.class);
    left.limits()
        .forEach(
            (side, limit) ->
                limits.put(side, new MatchLimit(limit.value().accept(shuttle), limit.name())));
    return new MatchCondition(
        keys.stream()
            .map(
                key ->
                    new MatchPlan.Key(
                        move.applyAsInt(key.left()),
                        moveMaster.applyAsInt(key.master()),
                        key.nulls(),
                        key.name()))
            .toList(),
        new Left(
            moved(left.roll(), move), limits, left.leftCondition().stream().map(move).findFirst()),
        new Master(
            master.name(),
            moved(master.roll(), moveMaster),
            master.end().map(end -> moved(end, moveMaster)),
            master.keepBy().stream()
                .map(
                    item ->
                        new MatchPlan.SortItem(
                            moveMaster.applyAsInt(item.cell()),
                            item.descending(),
                            item.nullsFirst()))
                .toList(),
            master.filterable()),
        pairTest.map(test -> test.accept(shuttle)),
        sources);
  }

  private static Field moved(Field field, IntUnaryOperator move) {
    return new Field(move.applyAsInt(field.index()), field.name());
  }

  /** A column is {@code $n}, counted within its own input; in the pair test, across both. */
  @Override
  public void explain(RelWriter writer) {
    StringJoiner keyText = new StringJoiner(", ");
    for (MatchPlan.Key key : keys) {
      String equals = key.nulls().nullsMatch() ? " IS NOT DISTINCT FROM $" : " = $";
      keyText.add("$" + key.left() + equals + key.master());
    }
    StringJoiner order = new StringJoiner(", ");
    for (MatchPlan.SortItem item : master.keepBy()) {
      order.add(
          "$"
              + item.cell()
              + (item.descending() ? " DESC" : "")
              + (item.nullsFirst() ? " NULLS FIRST" : ""));
    }
    writer.itemIf("keys", keyText.toString(), !keys.isEmpty());
    writer.itemIf(
        "warnsOfNullKeys",
        true,
        keys.stream().anyMatch(key -> key.nulls() == MatchPlan.NullKeys.UNSTATED));
    writer.item("roll", "$" + left.roll().index() + " TO $" + master.roll().index());
    master.end().ifPresent(end -> writer.item("through", "$" + end.index()));
    left.limits()
        .forEach((side, limit) -> writer.item(side.name().toLowerCase(Locale.ROOT), limit.value()));
    left.leftCondition()
        .ifPresent(leftCondition -> writer.item("leftCondition", "$" + leftCondition));
    pairTest.ifPresent(test -> writer.item("pairTest", test));
    writer.itemIf("keepBy", order.toString(), !master.keepBy().isEmpty());
  }
}
