package org.rollingmatch.core.window;

import java.math.BigDecimal;
import java.util.List;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/**
 * The order of a timeline's rows by some sort items.
 *
 * <p>Each row has a <em>lead</em>: a long that sorts as its first item does, though perhaps more
 * coarsely. Cells are compared only where leads are equal and could hide a difference.
 */
final class ValueOrder {
  /** Decimals of so many digits stay distinct as doubles, unless their exponent is extreme. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int DOUBLE_EXPONENTS = 250;

  private final Timeline rows;
  private final List<CellType> types;
  private final List<MatchPlan.SortItem> items;
  private final MasterColumn first;
  private final boolean descending;
  private final long nullLead;
  private boolean leadsDecide;

  ValueOrder(
      Timeline rows, List<CellType> types, List<MatchPlan.SortItem> items, MasterColumn first) {
    this.rows = rows;
    this.types = types;
    this.items = items;
    this.first = first;
    this.descending = items.get(0).descending();
    this.nullLead = items.get(0).nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  /**
   * Whether values sort as their numbers do. Others are compared by the engine, on the caller's
   * thread.
   */
  static boolean sortsAsNumber(ValueKind kind) {
    return kind.isNumber() || kind.hasDate() || kind == ValueKind.TIME;
  }

  int size() {
    return rows.size();
  }

  /** Writes each place's lead. It comes before any other call. */
  void writeLeads(Longs leads) {
    ValueKind kind = first.kind();
    boolean packedSorts =
        first.isPacked() && (kind == ValueKind.INTEGER || kind.hasDate() || kind == ValueKind.TIME);
    leadsDecide = items.size() == 1 && sortsAsNumber(kind);
    for (int place = 0, size = rows.size(); place < size; place++) {
      long lead = nullLead;
      if (!first.isNull(place)) {
        long ascending = packedSorts ? first.packed(place) : lead(place, kind);
        lead = descending ? ~ascending : ascending;
        leadsDecide &= lead != nullLead;
      }
      leads.set(place, lead);
    }
  }

  private long lead(int place, ValueKind kind) {
    if (kind == ValueKind.FLOAT) {
      return sortable(first.real(place));
    } else if (!sortsAsNumber(kind)) {
      return 0;
    }
    Number number = first.number(place);
    if (!(number instanceof Double)) {
      BigDecimal exact = RollArithmetic.decimal(number);
      leadsDecide &=
          exact.precision() <= DOUBLE_DIGITS && Math.abs(exact.scale()) <= DOUBLE_EXPONENTS;
    }
    return sortable(number.doubleValue());
  }

  /** A double as a long in SQL's order: both zeros are equal, and NaN is greatest. */
  private static long sortable(double value) {
    return RollArithmetic.flipNegative(Double.doubleToLongBits(value + 0.0));
  }

  /** Compares two rows whose leads are equal. */
  int compareBeyondLeads(int a, int b) {
    return leadsDecide
        ? 0
        : KeepOrder.compare(
            items, this::compareCells, cell -> rows.cell(a, cell), cell -> rows.cell(b, cell));
  }

  private int compareCells(int cell, Object a, Object b) {
    CellType type = types.get(cell);
    if (!sortsAsNumber(type.kind())) {
      return type.compare(a, b);
    }
    Number x = type.number(a);
    Number y = type.number(b);
    return x instanceof Double p && y instanceof Double q
        ? Long.compare(sortable(p), sortable(q))
        : RollArithmetic.compare(x, y);
  }
}
