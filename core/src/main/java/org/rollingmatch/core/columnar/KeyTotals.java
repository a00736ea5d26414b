package org.rollingmatch.core.columnar;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.Measure.Aggregate;
import org.rollingmatch.core.packed.PackedRolls;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.core.window.Measurer;
import org.rollingmatch.core.window.RealSum;
import org.rollingmatch.core.window.WindowTables;

/**
 * One thread's running totals of a master column, for each key. Each left row of a batch has a slot
 * as well, which keeps its key's totals from the pass backward. The key -1 takes the rows that
 * match nothing.
 */
abstract class KeyTotals {
  /** What is done with a column's packed values. */
  enum Kind {
    /** They are counted, added and compared as they are. */
    WHOLE,
    /** They are doubles, to be counted and compared. */
    REAL_ORDER,
    /** They are doubles, to be added. */
    REAL_SUM
  }

  /**
   * A column, and the measures that its totals give.
   *
   * @param aggregates that of each of the match's measures, or null if it is another column's
   * @param countsRows the measures that are {@code COUNT(*)}; only the first column has them
   */
  record Column(long[] values, Kind kind, @Nullable Aggregate[] aggregates, int[] countsRows) {}

  /** The slots of so many, and of their keys, fit one array. */
  static final int MOST_LEFT_ROWS = 1 << 28;

  private static final long NULL = StoredColumn.NULL;

  /** A slot's longs. The first has the count of rows, and above it that of the NULLs among them. */
  private static final int SLOT = 4;

  private static final long NULL_ROW = 1L << Integer.SIZE;

  final Column column;
  final long[] values;
  final long[] ofKeys;
  long[] ofLeft = new long[0];
  boolean fit = true;

  private KeyTotals(Column column, int keys) {
    this.column = column;
    this.values = column.values;
    this.ofKeys = new long[(keys + 1) * SLOT];
  }

  /** The columns that give all of a match's measures; none, if one needs more than such totals. */
  static List<Column> columns(MatchPlan plan, List<StoredColumn> master, PackedRolls rolls) {
    List<Optional<WindowPlan.Argument>> arguments = plan.window().arguments();
    List<Aggregate> aggregates =
        plan.options().window().measures().stream().map(Measure::aggregate).toList();
    int[] countsRows =
        IntStream.range(0, arguments.size())
            .filter(measure -> arguments.get(measure).isEmpty())
            .toArray();
    // A COUNT comes last, since any totals of its column give it.
    List<Integer> withArgument =
        IntStream.range(0, arguments.size())
            .filter(measure -> arguments.get(measure).isPresent())
            .boxed()
            .sorted(Comparator.comparing(measure -> aggregates.get(measure) == Aggregate.COUNT))
            .toList();
    List<Column> columns = new ArrayList<>();
    for (int measure : withArgument) {
      WindowPlan.Argument argument = arguments.get(measure).orElseThrow();
      Aggregate aggregate = aggregates.get(measure);
      StoredColumn cells = master.get(argument.given());
      long[] values = cells.packedValues();
      Kind kind = kind(aggregate, cells.type().kind());
      if (values == null || kind == null || argument.given() != argument.read().index()) {
        return List.of();
      }
      Column column =
          columns.stream()
              .filter(
                  each ->
                      each.values == values && (each.kind == kind || aggregate == Aggregate.COUNT))
              .findFirst()
              .orElse(null);
      if (column == null) {
        column =
            new Column(
                values,
                kind,
                new Aggregate[arguments.size()],
                columns.isEmpty() ? countsRows : new int[0]);
        columns.add(column);
      }
      column.aggregates[measure] = aggregate;
    }
    return columns.isEmpty() && !arguments.isEmpty()
        ? List.of(
            new Column(rolls.master(), Kind.WHOLE, new Aggregate[arguments.size()], countsRows))
        : columns;
  }

  private static @Nullable Kind kind(Aggregate aggregate, ValueKind values) {
    boolean real = values == ValueKind.FLOAT;
    return switch (aggregate) {
      case COUNT -> real ? Kind.REAL_ORDER : Kind.WHOLE;
      case SUM, AVG -> real ? Kind.REAL_SUM : values == ValueKind.INTEGER ? Kind.WHOLE : null;
      case MIN, MAX ->
          !WindowTables.sortsAsPacked(values) ? null : real ? Kind.REAL_ORDER : Kind.WHOLE;
      case STDDEV_SAMP, CLOSEST, EARLIEST, LATEST, INTERPOLATE -> null;
    };
  }

  static KeyTotals of(Column column, int keys) {
    return column.kind == Kind.REAL_SUM ? new Reals(column, keys) : new Wholes(column, keys);
  }

  private static int slot(int key) {
    return (key + 1) * SLOT;
  }

  /** Starts a pass for some left rows. The totals of other keys than theirs are never read. */
  final void start(int[] keys, int leftRows) {
    if (ofLeft.length < leftRows * SLOT) {
      ofLeft = new long[leftRows * SLOT];
    }
    for (int i = 0; i < leftRows; i++) {
      clear(keys[i]);
    }
  }

  abstract void clear(int key);

  /** Adds the master row at a position. */
  abstract void add(int key, int position);

  final void keep(int key, int inBatch) {
    int from = slot(key);
    int to = inBatch * SLOT;
    ofLeft[to] = ofKeys[from];
    ofLeft[to + 1] = ofKeys[from + 1];
    ofLeft[to + 2] = ofKeys[from + 2];
    ofLeft[to + 3] = ofKeys[from + 3];
  }

  /** Adds what a key has now to what a left row has kept. */
  abstract void join(int key, int inBatch);

  /** The rows in a left row's window, once it is joined. */
  final int rows(int inBatch) {
    return (int) ofLeft[inBatch * SLOT];
  }

  /** Sets this column's measures for a batch that starts at a place. */
  final void measure(OrderedLeft left, int start, int size, MeasureValues measures) {
    for (int measure : column.countsRows) {
      for (int i = 0; i < size; i++) {
        measures.setResult(left.row(start + i), measure, rows(i));
      }
    }
    for (int measure = 0; measure < column.aggregates.length; measure++) {
      Aggregate aggregate = column.aggregates[measure];
      for (int i = 0; aggregate != null && i < size; i++) {
        int count = rows(i) - (int) (ofLeft[i * SLOT] >>> Integer.SIZE);
        measures.setResult(
            left.row(start + i),
            measure,
            aggregate == Aggregate.COUNT
                ? count
                : count == 0 ? Measurer.NULL : result(aggregate, i * SLOT, count));
      }
    }
  }

  /** What a {@link Measurer} gives, from the slot of a left row. */
  abstract long result(Aggregate aggregate, int slot, int count);

  /** Whether all sums so far were small enough to be right. */
  final boolean fit() {
    return fit;
  }

  /** After the counts, a slot has the sum, the least value and the greatest. */
  private static final class Wholes extends KeyTotals {
    /** Sums below this are exact as doubles. */
    private static final double MOST = 0x1p52;

    private final boolean real;

    Wholes(Column column, int keys) {
      super(column, keys);
      real = column.kind == Kind.REAL_ORDER;
    }

    @Override
    void clear(int key) {
      int slot = slot(key);
      ofKeys[slot] = 0;
      ofKeys[slot + 1] = 0;
      ofKeys[slot + 2] = Long.MAX_VALUE;
      ofKeys[slot + 3] = Long.MIN_VALUE;
    }

    @Override
    void add(int key, int position) {
      int slot = slot(key);
      long value = values[position];
      if (value == NULL) {
        ofKeys[slot] += NULL_ROW + 1;
      } else {
        value = inOrder(value);
        ofKeys[slot]++;
        ofKeys[slot + 1] += value;
        ofKeys[slot + 2] = Math.min(ofKeys[slot + 2], value);
        ofKeys[slot + 3] = Math.max(ofKeys[slot + 3], value);
      }
    }

    private long inOrder(long packed) {
      return real ? RollArithmetic.flipNegative(packed) : packed;
    }

    @Override
    void join(int key, int inBatch) {
      int from = slot(key);
      int to = inBatch * SLOT;
      ofLeft[to] += ofKeys[from];
      ofLeft[to + 1] += ofKeys[from + 1];
      ofLeft[to + 2] = Math.min(ofLeft[to + 2], ofKeys[from + 2]);
      ofLeft[to + 3] = Math.max(ofLeft[to + 3], ofKeys[from + 3]);
    }

    @Override
    long result(Aggregate aggregate, int slot, int count) {
      long least = ofLeft[slot + 2];
      long greatest = ofLeft[slot + 3];
      if (aggregate == Aggregate.MIN || aggregate == Aggregate.MAX) {
        return inOrder(aggregate == Aggregate.MIN ? least : greatest);
      }
      fit &= (double) Math.max(-least, greatest) * count < MOST;
      long sum = ofLeft[slot + 1];
      return aggregate == Aggregate.SUM
          ? Measurer.ofSum(sum, 0)
          : Measurer.ofReal((double) sum / count);
    }
  }

  /** After the counts, a slot has the two parts of a {@link RealSum}. */
  private static final class Reals extends KeyTotals {
    Reals(Column column, int keys) {
      super(column, keys);
    }

    @Override
    void clear(int key) {
      Arrays.fill(ofKeys, slot(key), slot(key) + SLOT, 0);
    }

    @Override
    void add(int key, int position) {
      int slot = slot(key);
      if (values[position] == NULL) {
        ofKeys[slot] += NULL_ROW + 1;
      } else {
        ofKeys[slot]++;
        addTo(ofKeys, slot, values[position], 0);
      }
    }

    @Override
    void join(int key, int inBatch) {
      int from = slot(key);
      ofLeft[inBatch * SLOT] += ofKeys[from];
      addTo(ofLeft, inBatch * SLOT, ofKeys[from + 1], ofKeys[from + 2]);
    }

    private static void addTo(long[] slots, int slot, long rounded, long lost) {
      RealSum sum = new RealSum(slots[slot + 1], slots[slot + 2]);
      sum.add(rounded, lost);
      slots[slot + 1] = sum.rounded();
      slots[slot + 2] = sum.lost();
    }

    @Override
    long result(Aggregate aggregate, int slot, int count) {
      double sum = new RealSum(ofLeft[slot + 1], ofLeft[slot + 2]).value();
      fit &= Double.isFinite(sum);
      return Measurer.ofReal(aggregate == Aggregate.SUM ? sum : sum / count);
    }
  }
}
