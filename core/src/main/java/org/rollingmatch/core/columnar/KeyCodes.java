package org.rollingmatch.core.columnar;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.type.CellType;

/**
 * The keys of both inputs as numbers that are equal exactly when the keys are.
 *
 * <p>The arrays {@code left} and {@code master} hold an <em>entry</em> for each row, and the row's
 * <em>code</em> is that entry minus {@code base}. A code outside {@code 0..count-1} matches
 * nothing. Only keys that the left has need a code. So for integer keys in a small range, the
 * packed columns themselves are the entries, and the master is not even read.
 */
record KeyCodes(long[] left, long[] master, long base, int count) {
  private static final long NONE = StoredColumn.NULL;
  private static final long REPEAT = NONE + 1;

  static KeyCodes of(MatchPlan plan, List<StoredColumn> left, List<StoredColumn> master) {
    int leftRows = left.get(0).size();
    int masterRows = master.get(0).size();
    KeyCodes codes = null;
    for (MatchPlan.Key key : plan.keys()) {
      KeyCodes next = of(left.get(key.left()), master.get(key.master()), key.nulls().nullsMatch());
      codes = codes == null ? next : codes.and(next, leftRows, masterRows);
    }
    if (codes == null) {
      codes = new KeyCodes(new long[leftRows], new long[masterRows], 0, 1);
    }
    OptionalInt leftCondition = plan.left().leftCondition();
    return leftCondition.isEmpty()
        ? codes
        : codes.withLeftCondition(left.get(leftCondition.getAsInt()));
  }

  /** The code of an entry, or -1. */
  int code(long entry) {
    long code = entry - base;
    return code >= 0 && code < count ? (int) code : -1;
  }

  private static KeyCodes of(StoredColumn left, StoredColumn master, boolean nullsMatch) {
    long[] leftPacked = left.packedValues();
    long[] masterPacked = master.packedValues();
    return leftPacked != null && masterPacked != null
        ? ofPacked(leftPacked, left.size(), masterPacked, master.size(), nullsMatch)
        : ofCells(left, master, nullsMatch);
  }

  private static KeyCodes ofPacked(
      long[] left, int leftRows, long[] master, int masterRows, boolean nullsMatch) {
    long min = Long.MAX_VALUE;
    long max = NONE;
    boolean anyNull = false;
    for (int i = 0; i < leftRows; i++) {
      long packed = left[i];
      if (packed == NONE) {
        anyNull = true;
      } else if (packed < min || packed > max) {
        min = Math.min(min, packed);
        max = Math.max(max, packed);
      }
    }
    boolean dense = max >= min && Long.compareUnsigned(max - min, leftRows + 4096L) < 0;
    if (dense && !(anyNull && nullsMatch)) {
      return new KeyCodes(left, master, min, (int) (max - min + 1));
    }
    LongDictionary dictionary = new LongDictionary();
    long[] leftCodes = new long[leftRows];
    for (int i = 0; i < leftRows; i++) {
      leftCodes[i] = left[i] == NONE && !nullsMatch ? NONE : dictionary.add(left[i]);
    }
    long[] masterCodes = new long[masterRows];
    Parallel.slices(
        masterRows,
        (part, from, to) -> {
          for (int j = from; j < to; j++) {
            masterCodes[j] = dictionary.find(master[j]);
          }
        });
    return new KeyCodes(leftCodes, masterCodes, 0, dictionary.size());
  }

  /** Codes cells by a dictionary, which is consulted once for a run of equal keys. */
  private static KeyCodes ofCells(StoredColumn left, StoredColumn master, boolean nullsMatch) {
    CellType type = left.type();
    boolean hashes = type.hashes();
    Map<Object, Integer> dictionary = hashes ? new HashMap<>() : new TreeMap<>(type::compare);
    long nullCode = nullsMatch ? 0 : NONE;
    long[] leftCodes = new long[left.size()];
    Parallel.slices(left.size(), (part, from, to) -> markRepeats(left, type, leftCodes, from, to));
    for (int i = 0; i < leftCodes.length; i++) {
      if (leftCodes[i] == REPEAT) {
        leftCodes[i] = leftCodes[i - 1];
      } else {
        Object key = key(left, type, i);
        leftCodes[i] =
            key == null ? nullCode : dictionary.computeIfAbsent(key, k -> dictionary.size() + 1);
      }
    }
    long[] masterCodes = new long[master.size()];
    Parallel.slices(
        master.size(),
        hashes ? Parallel.parts(master.size()) : 1,
        (part, from, to) -> {
          Object previous = null;
          long code = nullCode;
          for (int j = from; j < to; j++) {
            Object key = key(master, type, j);
            if (!repeats(key, previous, hashes)) {
              code = key == null ? nullCode : dictionary.getOrDefault(key, -1);
              previous = key;
            }
            masterCodes[j] = code;
          }
        });
    return new KeyCodes(leftCodes, masterCodes, 0, dictionary.size() + 1);
  }

  private static void markRepeats(
      StoredColumn column, CellType type, long[] codes, int from, int to) {
    boolean hashes = type.hashes();
    Object previous = null;
    for (int i = from; i < to; i++) {
      Object key = key(column, type, i);
      if (repeats(key, previous, hashes)) {
        codes[i] = REPEAT;
      }
      previous = key;
    }
  }

  @SuppressWarnings(
      "ReferenceEquality") // Whether a key is the very object of the row before, and so equal under
  // any comparison.
  private static boolean repeats(@Nullable Object key, @Nullable Object previous, boolean hashes) {
    return key != null && (key == previous || (hashes && key.equals(previous)));
  }

  private static @Nullable Object key(StoredColumn column, CellType type, int position) {
    Object cell = column.get(position);
    return cell == null || !type.hashes() ? cell : type.hashKey(cell);
  }

  /** Codes for the pair of this key and another. */
  private KeyCodes and(KeyCodes other, int leftRows, int masterRows) {
    return ofPacked(
        pairs(left, other, other.left, leftRows),
        leftRows,
        pairs(master, other, other.master, masterRows),
        masterRows,
        false);
  }

  private long[] pairs(long[] entries, KeyCodes other, long[] otherEntries, int rows) {
    long[] pairs = new long[rows];
    Parallel.slices(
        rows,
        (part, from, to) -> {
          for (int i = from; i < to; i++) {
            long first = code(entries[i]);
            long second = other.code(otherEntries[i]);
            pairs[i] = first < 0 || second < 0 ? NONE : first * other.count + second;
          }
        });
    return pairs;
  }

  private KeyCodes withLeftCondition(StoredColumn leftCondition) {
    long[] conditional = new long[leftCondition.size()];
    Arrays.setAll(conditional, i -> leftCondition.get(i) == null ? NONE : left[i]);
    return new KeyCodes(conditional, master, base, count);
  }
}
