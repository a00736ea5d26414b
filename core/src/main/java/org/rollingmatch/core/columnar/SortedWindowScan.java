package org.rollingmatch.core.columnar;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.rollingmatch.core.packed.KeyCodes;
import org.rollingmatch.core.packed.PackedRolls;
import org.rollingmatch.core.packed.WindowBounds;
import org.rollingmatch.core.store.Parallel;

/**
 * Measures windows without sorting the master, when that ascends by roll value across all keys.
 *
 * <p>It takes a <em>batch</em> of left rows at a time, whose windows all touch one position of the
 * master: the <em>pivot</em>. A pass backward from there adds each master row to its key's totals,
 * and each left row keeps what its key has as its window starts. A pass forward does the same for
 * the rest. So a master row is added at most twice, however wide the windows, and none is
 * subtracted.
 *
 * <pre>
 *            &lt;--- backward ---|--- forward ---&gt;
 * windows    [----------------]
 *                 [-----------|----]
 *                          [--|-------------]
 * </pre>
 */
final class SortedWindowScan {
  private final KeyCodes codes;
  private final OrderedLeft left;
  private final long[] master;
  private final int masterRows;
  private final WindowBounds bounds;
  private final Winners winners;

  SortedWindowScan(
      KeyCodes codes,
      OrderedLeft left,
      long[] master,
      int masterRows,
      WindowBounds bounds,
      Winners winners) {
    this.codes = codes;
    this.left = left;
    this.master = master;
    this.masterRows = masterRows;
    this.bounds = bounds;
    this.winners = winners;
  }

  /**
   * Sets the measures and returns true. It returns false if the master is out of order or a sum or
   * the left is too large, and the winners must then be discarded.
   */
  boolean run(List<KeyTotals.Column> columns) {
    int size = winners.rows().length;
    if (size > KeyTotals.MOST_LEFT_ROWS
        || !Parallel.allSlices(
            masterRows, (from, to) -> BucketSorter.ascends(master, Math.max(0, from - 1), to))) {
      return false;
    }
    int first = BucketSorter.firstFrom(left.values(), size, PackedRolls.MISSING, true);
    int parts =
        Math.min(
            Parallel.parts((long) size + masterRows), 1 + masterRows / 2 / (codes.count() + 1));
    AtomicBoolean fits = new AtomicBoolean(true);
    for (KeyTotals.Column column : columns) {
      Parallel.slices(
          size - first,
          parts,
          (part, from, to) -> {
            if (fits.get()
                && !scan(KeyTotals.of(column, codes.count()), first + from, first + to)) {
              fits.set(false);
            }
          });
    }
    return fits.get();
  }

  private boolean scan(KeyTotals totals, int from, int to) {
    long[] values = left.values();
    int[] keys = {};
    int pivot =
        from == to
            ? 0
            : BucketSorter.firstFrom(master, masterRows, bounds.last(values[from]), true);
    for (int start = from, end = from; totals.fit() && start < to; start = end) {
      long atPivot = bounds.last(values[start]);
      end++;
      while (end < to && bounds.before(values[end]) <= atPivot) {
        end++;
      }
      while (pivot < masterRows && master[pivot] <= atPivot) {
        pivot++;
      }
      int size = end - start;
      keys = keys.length < size ? new int[size] : keys;
      for (int i = 0; i < size; i++) {
        keys[i] = codes.code(codes.left()[left.row(start + i)]);
      }
      backward(totals, keys, start, size, pivot);
      pivot = forward(totals, keys, start, size, pivot);
      totals.measure(left, start, size, winners.measures());
    }
    return totals.fit();
  }

  private void backward(KeyTotals totals, int[] keys, int start, int size, int pivot) {
    long[] entries = codes.master();
    totals.start(keys, size);
    for (int i = size - 1, position = pivot - 1; i >= 0; i--) {
      long before = bounds.before(left.values()[start + i]);
      for (; position >= 0 && master[position] > before; position--) {
        totals.add(codes.code(entries[position]), position);
      }
      totals.keep(keys[i], i);
    }
  }

  /** Returns the position after the last window. */
  private int forward(KeyTotals totals, int[] keys, int start, int size, int pivot) {
    long[] entries = codes.master();
    totals.start(keys, size);
    int position = pivot;
    for (int i = 0; i < size; i++) {
      long last = bounds.last(left.values()[start + i]);
      for (; position < masterRows && master[position] <= last; position++) {
        totals.add(codes.code(entries[position]), position);
      }
      totals.join(keys[i], i);
      winners.rows()[left.row(start + i)] = keys[i] >= 0 && totals.rows(i) > 0 ? 0 : Winners.NONE;
    }
    return position;
  }
}
