package org.rollingmatch.core.columnar;

import org.rollingmatch.core.packed.KeyCodes;
import org.rollingmatch.core.packed.PackedRolls;
import org.rollingmatch.core.store.Parallel;

/**
 * One input's rows grouped by key code, each group in stored order. Rows that can match nothing are
 * left out. Key {@code k} has the places from {@code starts[k]} up to {@code starts[k + 1]}.
 *
 * @param values the packed roll value at each place
 * @param rows the position in the input at each place
 * @param carried further columns by place, which cost less to move here than to fetch later. They
 *     stay in stored order when a key is sorted
 */
record KeyGroups(int[] starts, long[] values, int[] rows, long[][] carried) {
  /** The working memory that is reserved for each row has room for so many. */
  static final int MOST_CARRIED = 2;

  /** A counting sort, in which each thread counts and then places its own slice of the input. */
  static KeyGroups of(
      KeyCodes codes, long[] entries, long[] packedValues, int size, long[]... toCarry) {
    int keys = codes.count();
    int parts = Math.max(1, Math.min(Parallel.parts(size), size / 2 / Math.max(1, keys)));
    int[][] next = new int[parts][];
    Parallel.slices(
        size,
        parts,
        (part, from, to) -> next[part] = count(codes, entries, packedValues, from, to));
    int[] starts = Parallel.toPlaces(next);
    int place = starts[keys];
    KeyGroups groups =
        new KeyGroups(starts, new long[place], new int[place], new long[toCarry.length][place]);
    Parallel.slices(
        size,
        parts,
        (part, from, to) ->
            groups.place(codes, entries, packedValues, toCarry, next[part], from, to));
    return groups;
  }

  private static int[] count(
      KeyCodes codes, long[] entries, long[] packedValues, int from, int to) {
    int[] counts = new int[codes.count()];
    for (int i = from; i < to; i++) {
      int key = codes.code(entries[i]);
      if (key >= 0 && packedValues[i] != PackedRolls.MISSING) {
        counts[key]++;
      }
    }
    return counts;
  }

  private void place(
      KeyCodes codes,
      long[] entries,
      long[] packedValues,
      long[][] toCarry,
      int[] next,
      int from,
      int to) {
    long[] first = toCarry.length > 0 ? toCarry[0] : null;
    long[] second = toCarry.length > 1 ? toCarry[1] : null;
    long[] firstByPlace = first == null ? values : carried[0];
    long[] secondByPlace = second == null ? values : carried[1];
    for (int i = from; i < to; i++) {
      int key = codes.code(entries[i]);
      long packed = packedValues[i];
      if (key >= 0 && packed != PackedRolls.MISSING) {
        int place = next[key]++;
        values[place] = packed;
        rows[place] = i;
        if (first != null) {
          firstByPlace[place] = first[i];
        }
        if (second != null) {
          secondByPlace[place] = second[i];
        }
      }
    }
  }

  /** Puts one key's rows in order of roll value. */
  void sort(int key, BucketSorter sorter) {
    sorter.sort(values, rows, starts[key], starts[key + 1]);
  }
}
