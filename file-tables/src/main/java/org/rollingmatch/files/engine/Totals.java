package org.rollingmatch.files.engine;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.command.query.SelectGroups;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.expression.aggregate.AbstractAggregate;
import org.h2.expression.aggregate.Aggregate;
import org.h2.expression.aggregate.AggregateType;
import org.h2.expression.aggregate.GroupState;
import org.h2.table.TableFilter;
import org.h2.value.DataType;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.h2.internal.PlanParts;
import org.rollingmatch.h2.internal.QueryFields;
import org.rollingmatch.h2.match.WholeFrom;

/**
 * Adds rows to groups that H2 has begun, in a query whose aggregates are all plain. H2 searches a
 * tree for each row's group, and a map for each of its aggregates. Here one lookup by hash finds
 * them all. Keys that Java takes for equal are equal in SQL; any other key is left to H2 the first
 * time.
 */
final class Totals {
  /** The aggregates whose state does not grow with their rows, unless they are DISTINCT. */
  private static final Set<AggregateType> OF_FIXED_SIZE =
      EnumSet.of(
          AggregateType.COUNT_ALL,
          AggregateType.COUNT,
          AggregateType.SUM,
          AggregateType.AVG,
          AggregateType.MIN,
          AggregateType.MAX,
          AggregateType.ANY,
          AggregateType.EVERY,
          AggregateType.STDDEV_POP,
          AggregateType.STDDEV_SAMP,
          AggregateType.VAR_POP,
          AggregateType.VAR_SAMP);

  private static final int MOST_GROUPS = 1 << 16;

  private final SessionLocal session;
  private final Expression[] keys;
  private final List<Aggregate> aggregates;
  private final @Nullable Expression[] arguments;

  /** For each sum of a column of whole numbers, those. */
  private final WholeFrom.@Nullable Longs[] summed;

  private final Map<Object, GroupState[]> groups = new HashMap<>();
  private Object key = List.of();

  /** The states of the only group, in a query without GROUP BY. */
  private GroupState @Nullable [] only;

  private Totals(Select select, List<Aggregate> aggregates) {
    this.session = select.getSession();
    this.keys = Grouping.keys(select).toArray(Expression[]::new);
    this.aggregates = aggregates;
    this.arguments =
        aggregates.stream()
            .map(each -> each.getSubexpressionCount() == 0 ? null : each.getSubexpression(0))
            .toArray(Expression[]::new);
    this.summed = new WholeFrom.Longs[aggregates.size()];
  }

  static boolean areOfFixedSize(Select select) {
    return DeferredRows.partsOfResult(select, AbstractAggregate.class).stream()
        .allMatch(
            each ->
                each instanceof Aggregate known
                    && !known.isDistinct()
                    && OF_FIXED_SIZE.contains(known.getAggregateType()));
  }

  /** Empty unless each row adds to its group nothing but one argument for each aggregate. */
  static Optional<Totals> of(Select select) {
    if (!select.isGroupQuery()
        || select.isWindowQuery()
        || !Shortcut.HASHED_GROUPS.isOn()
        || !areOfFixedSize(select)
        || !DeferredRows.partsOfResult(select, Query.class).isEmpty()) {
      return Optional.empty();
    }
    List<Aggregate> aggregates = DeferredRows.partsOfResult(select, Aggregate.class);
    List<Expression> keys = Grouping.keys(select);
    boolean plain =
        aggregates.stream()
                .allMatch(
                    each ->
                        each.getFilterCondition() == null && QueryFields.belongsTo(each, select))
            && keys.stream().allMatch(key -> isHashed(key.getType().getValueType()))
            && select.getExpressions().stream()
                .allMatch(item -> keys.contains(item) || readsOnly(item, keys));
    return plain ? Optional.of(new Totals(select, aggregates)) : Optional.empty();
  }

  private static boolean isHashed(int type) {
    return DataType.isNumericType(type)
        || DataType.isDateTimeType(type)
        || type == Value.VARCHAR
        || type == Value.BOOLEAN;
  }

  /**
   * Whether its columns outside aggregates are all keys. H2 would check any other against each row.
   */
  private static boolean readsOnly(Expression item, List<Expression> keys) {
    return PlanParts.find(
            item,
            ExpressionColumn.class,
            part -> !(part instanceof Aggregate || part instanceof TableFilter))
        .stream()
        .allMatch(
            column ->
                keys.stream()
                    .anyMatch(
                        key ->
                            key.getNonAliasExpression() instanceof ExpressionColumn other
                                && other.getColumn().equals(column.getColumn())
                                && Objects.equals(
                                    other.getTableFilter(), column.getTableFilter())));
  }

  /** Adds the row that the filters are on, or returns false if its group is not known here. */
  boolean add() {
    if (keys.length == 1) {
      key = keys[0].getValue(session);
    } else if (keys.length > 1) {
      Value[] values = new Value[keys.length];
      Arrays.setAll(values, i -> keys[i].getValue(session));
      key = Arrays.asList(values);
    }
    GroupState[] states = only != null ? only : groups.get(key);
    for (int i = 0; states != null && i < states.length; i++) {
      WholeFrom.Longs numbers = summed[i];
      Expression argument = arguments[i];
      if (numbers == null || !numbers.isKnown()) {
        states[i].add(session, argument == null ? null : argument.getValue(session));
      } else if (numbers.get() != CellType.NOT_PACKED) {
        states[i].addToSum(numbers.get());
      }
    }
    return states != null;
  }

  /** Learns the group of the row that {@link #add} has refused, once H2 has added that. */
  void learn(SelectGroups gathered, FromRows rows) {
    for (int i = 0; groups.isEmpty() && i < summed.length; i++) {
      Aggregate each = aggregates.get(i);
      summed[i] =
          GroupState.isExactSum(each)
              ? rows.wholeNumbers(each.getSubexpression(0)).orElse(null)
              : null;
    }
    if (groups.size() < MOST_GROUPS) {
      groups.put(
          key,
          aggregates.stream()
              .map(each -> new GroupState(each, gathered))
              .toArray(GroupState[]::new));
    }
    only = keys.length == 0 ? groups.get(key) : null;
  }

  /** Call it after the last row, before H2 computes the results. */
  void finish() {
    groups.values().stream().flatMap(Stream::of).forEach(state -> state.flush(session));
  }
}
