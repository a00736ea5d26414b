package org.rollingmatch.core.row;

import static org.rollingmatch.core.Fault.INVALID_VALUE;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.OrderedValue;
import org.rollingmatch.core.type.RollArithmetic;

/** Where one input's rows hold their keys and roll value, and so how they sort. */
public final class RowLayout {
  private final List<CellType> types;
  private final RollDomain domain;
  private final int roll;
  private final int[] rollFields;
  private final List<CellType> rollFieldTypes;
  private final int[] keys;
  private final CellType[] keyTypes;

  /** Cells that must not be NULL for a row to match. */
  private final int[] required;

  private RowLayout(MatchPlan plan, boolean left) {
    types = left ? plan.left().types() : plan.master().types();
    domain = plan.domain();
    roll = (left ? plan.left().roll() : plan.master().roll()).index();
    rollFields =
        plan.rollFields().stream()
            .mapToInt(field -> left ? field.left() : field.master())
            .toArray();
    rollFieldTypes =
        plan.rollFields().stream().map(field -> plan.left().types().get(field.left())).toList();
    keys = plan.keys().stream().mapToInt(key -> left ? key.left() : key.master()).toArray();
    keyTypes =
        plan.keys().stream()
            .map(key -> plan.left().types().get(key.left()))
            .toArray(CellType[]::new);
    IntStream distinctKeys =
        IntStream.range(0, keys.length)
            .filter(k -> !plan.keys().get(k).nulls().nullsMatch())
            .map(k -> keys[k]);
    required =
        IntStream.concat(
                distinctKeys, left ? plan.left().leftCondition().stream() : IntStream.empty())
            .toArray();
  }

  public static RowLayout left(MatchPlan plan) {
    return new RowLayout(plan, true);
  }

  public static RowLayout master(MatchPlan plan) {
    return new RowLayout(plan, false);
  }

  /** The cell of the roll value. */
  public int roll() {
    return roll;
  }

  public Row row(long position, @Nullable Object[] cells) {
    return new Row(
        position,
        cells,
        domain == RollDomain.ORDER ? ordered(cells) : domain.value(types.get(roll), cells[roll]));
  }

  private @Nullable OrderedValue ordered(@Nullable Object[] cells) {
    Object[] fields = new Object[rollFields.length];
    for (int field = 0; field < fields.length; field++) {
      Object cell = cells[rollFields[field]];
      if (cell == null) {
        return null;
      }
      fields[field] = cell;
    }
    return new OrderedValue(rollFieldTypes, fields);
  }

  public RowCodec codec() {
    return new RowCodec(types, this::row);
  }

  public boolean canMatch(Row row) {
    for (int cell : required) {
      if (row.cell(cell) == null) {
        return false;
      }
    }
    return row.roll() != null;
  }

  /** Compares the keys of one of our rows with those of a row in another layout. */
  public int compareKeys(Row row, RowLayout otherLayout, Row other) {
    for (int k = 0; k < keys.length; k++) {
      Object a = row.cell(keys[k]);
      Object b = other.cell(otherLayout.keys[k]);
      int order =
          a == null || b == null
              ? Boolean.compare(a == null, b == null)
              : keyTypes[k].compare(a, b);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /** The order of rows that {@link #canMatch}. */
  public int compare(Row first, Row second) {
    int order = compareKeys(first, this, second);
    return order != 0 ? order : RollArithmetic.compare(first.value(), second.value());
  }

  public RowStream rows(RowSource source, MatchContext context) {
    return new RowStream() {
      private long position;
      private boolean ended;

      @Override
      public @Nullable Row next() {
        context.poll(position);
        @Nullable Object[] cells = new Object[types.size()];
        ended = ended || !source.next(cells);
        return ended ? null : row(position++, cells);
      }
    };
  }

  public RowStream checkOrder(RowStream rows, String name) {
    return new RowStream() {
      private @Nullable Row previous;

      @Override
      public @Nullable Row next() {
        Row row = rows.next();
        if (row != null && canMatch(row)) {
          if (previous != null && compare(previous, row) > 0) {
            throw INVALID_VALUE.error(
                "%s claims to be sorted by its keys and roll value, but its row %d is out of"
                    + " order. Sort it, or withdraw the claim.",
                name, row.position() + 1);
          }
          previous = row;
        }
        return row;
      }
    };
  }
}
