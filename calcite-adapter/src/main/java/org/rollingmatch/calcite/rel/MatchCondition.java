package org.rollingmatch.calcite.rel;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.DataContext;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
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
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.scan.ComputedColumn;

/**
 * The terms of a match that Calcite runs, as columns of its two inputs. The output is every left
 * column, every master column, and then any computed columns. Where a match gives no master
 * columns, theirs mean nothing.
 *
 * @param rollFields see {@link MatchPlan#rollFields}
 * @param pairTest the pair tests as one condition, over the left and then the master columns
 * @param sources the columns of JDBC tables from which these terms are computed
 */
public record MatchCondition(
    List<MatchPlan.Key> keys,
    List<MatchPlan.Key> rollFields,
    Left left,
    Master master,
    Window window,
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

  /**
   * The values of TAKE, CHOOSE BY and MEASURES.
   *
   * @param count a literal or a parameter
   * @param arguments for each measure its master column, unless it is {@code COUNT(*)}
   */
  public record Window(
      Optional<MatchLimit> count,
      List<MatchPlan.SortItem> chooseBy,
      List<Optional<Field>> arguments) {
    WindowPlan plan(@Nullable DataContext parameters) {
      return new WindowPlan(
          count.map(rows -> rows.resolve(parameters)).orElse(Limit.NONE),
          chooseBy,
          arguments.stream().map(field -> field.map(WindowPlan.Argument::new)).toList());
    }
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
        rollFields,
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
        window.plan(parameters),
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
    RelDataTypeFactory.Builder row = types.builder();
    addColumns(row, leftRow, options.join().addsUnusedRows());
    addColumns(row, masterRow, options.join().keeps(false) || !options.givesMasterColumns());
    List<ComputedColumn> computed = ComputedColumn.of(options);
    if (!computed.isEmpty()) {
      ComputedTypes computedTypes =
          new ComputedTypes(
              types,
              plan(options, leftRow, masterRow, null, Optional.empty()).domain(),
              typeOf(leftRow, left.roll()),
              typeOf(masterRow, master.roll()),
              measure -> typeOf(masterRow, window.arguments().get(measure).orElseThrow()));
      computed.forEach(
          column ->
              row.add(
                  column.storedName(name -> name.toUpperCase(Locale.ROOT)),
                  computedTypes.of(column)));
    }
    return row.uniquify().build();
  }

  private static void addColumns(
      RelDataTypeFactory.Builder row, RelDataType input, boolean padded) {
    for (RelDataTypeField field : input.getFieldList()) {
      row.add(field).nullable(padded || field.getType().isNullable());
    }
  }

  private static RelDataType typeOf(RelDataType row, Field field) {
    return row.getFieldList().get(field.index()).getType();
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
        moved(keys, move, moveMaster),
        moved(rollFields, move, moveMaster),
        new Left(
            moved(left.roll(), move), limits, left.leftCondition().stream().map(move).findFirst()),
        new Master(
            master.name(),
            moved(master.roll(), moveMaster),
            master.end().map(end -> moved(end, moveMaster)),
            moved(master.keepBy(), moveMaster),
            master.filterable()),
        new Window(
            window.count(),
            moved(window.chooseBy(), moveMaster),
            window.arguments().stream()
                .map(argument -> argument.map(field -> moved(field, moveMaster)))
                .toList()),
        pairTest.map(test -> test.accept(shuttle)),
        sources);
  }

  private static List<MatchPlan.SortItem> moved(
      List<MatchPlan.SortItem> items, IntUnaryOperator move) {
    return items.stream()
        .map(
            item ->
                new MatchPlan.SortItem(
                    move.applyAsInt(item.cell()), item.descending(), item.nullsFirst()))
        .toList();
  }

  private static List<MatchPlan.Key> moved(
      List<MatchPlan.Key> pairs, IntUnaryOperator moveLeft, IntUnaryOperator moveMaster) {
    return pairs.stream()
        .map(
            key ->
                new MatchPlan.Key(
                    moveLeft.applyAsInt(key.left()),
                    moveMaster.applyAsInt(key.master()),
                    key.nulls(),
                    key.name()))
        .toList();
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

    writer.itemIf("keys", keyText.toString(), !keys.isEmpty());
    writer.itemIf(
        "warnsOfNullKeys",
        true,
        keys.stream().anyMatch(key -> key.nulls() == MatchPlan.NullKeys.UNSTATED));
    writer.item("roll", "$" + left.roll().index() + " TO $" + master.roll().index());
    writer.itemIf(
        "rollFields",
        rollFields.stream()
            .map(field -> "$" + field.left() + " TO $" + field.master())
            .collect(Collectors.joining(", ")),
        !rollFields.isEmpty());
    master.end().ifPresent(end -> writer.item("through", "$" + end.index()));
    left.limits()
        .forEach((side, limit) -> writer.item(side.name().toLowerCase(Locale.ROOT), limit.value()));
    left.leftCondition()
        .ifPresent(leftCondition -> writer.item("leftCondition", "$" + leftCondition));
    pairTest.ifPresent(test -> writer.item("pairTest", test));
    writer.itemIf("keepBy", described(master.keepBy()), !master.keepBy().isEmpty());
    window.count().ifPresent(count -> writer.item("take", count.value()));
    writer.itemIf("chooseBy", described(window.chooseBy()), !window.chooseBy().isEmpty());
    List<String> arguments =
        window.arguments().stream()
            .map(argument -> argument.map(field -> "$" + field.index()).orElse("*"))
            .toList();
    writer.itemIf("measured", String.join(", ", arguments), !arguments.isEmpty());
  }

  private static String described(List<MatchPlan.SortItem> items) {
    return items.stream()
        .map(
            item ->
                "$"
                    + item.cell()
                    + (item.descending() ? " DESC" : "")
                    + (item.nullsFirst() ? " NULLS FIRST" : ""))
        .collect(Collectors.joining(", "));
  }
}
