package org.rollingmatch.core.packed;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ColumnSource.Batch;
import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.type.CellType;

/**
 * The keys of both inputs as numbers that are equal exactly when the keys are.
 *
 * <p>The arrays {@code left} and {@code master} hold an <em>entry</em> for each row, and the row's
 * <em>code</em> is that entry minus {@code base}. A code outside {@code 0..count-1} matches
 * nothing. Only keys that the left has need a code. So for integer keys in a small range, the
 * packed columns themselves are the entries, and the master is not even read.
 */
public record KeyCodes(long[] left, long[] master, long base, int count) {
  private static final long NONE = StoredColumn.NULL;
  private static final long REPEAT = NONE + 1;
  private static final long NEW = NONE + 2;
  private static final int FIRST_ROWS = 1 << 15;

  public static KeyCodes of(
      MatchPlan plan, List<StoredColumn> left, List<StoredColumn> master, SharedWork shared) {
    List<Object> madeFrom =
        plan.keys().stream()
            .<Object>map(
                key ->
                    List.of(
                        left.get(key.left()), master.get(key.master()), key.nulls().nullsMatch()))
            .toList();
    KeyCodes codes =
        shared.find(madeFrom, KeyCodes.class).orElseGet(() -> of(plan.keys(), left, master));
    if (!madeFrom.isEmpty()) {
      shared.keep(madeFrom, codes, Long.BYTES * ((long) codes.left.length + codes.master.length));
    }
    OptionalInt leftCondition = plan.left().leftCondition();
    return leftCondition.isEmpty()
        ? codes
        : codes.withLeftCondition(left.get(leftCondition.getAsInt()));
  }

  public static KeyCodes of(
      List<MatchPlan.Key> keys, List<StoredColumn> left, List<StoredColumn> master) {
    int leftRows = left.get(0).size();
    int masterRows = master.get(0).size();
    KeyCodes codes = null;
    for (MatchPlan.Key key : keys) {
      KeyCodes next = of(left.get(key.left()), master.get(key.master()), key.nulls().nullsMatch());
      codes = codes == null ? next : codes.and(next, leftRows, masterRows);
    }
    return codes == null ? new KeyCodes(new long[leftRows], new long[masterRows], 0, 1) : codes;
  }

  /** The code of an entry, or -1. */
  public int code(long entry) {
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
      if (dictionary.size() > ManyKeys.FROM) {
        return ManyKeys.codes(left, leftRows, master, masterRows, nullsMatch);
      }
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

    long[] leftCodes = new long[left.size()];
    Function<Object, Integer> next = key -> dictionary.size() + 1;
    ToLongFunction<Object> add = cell -> dictionary.computeIfAbsent(key(type, cell), next);
    if (left.holdsCells() && hashes) {
      // Only one thread can add keys. The first rows often have most of them, which all threads
      // then look up.
      int first = Math.min(FIRST_ROWS, leftCodes.length);
      left.map(new Batch(0, first, leftCodes), add);
      Parallel.slices(
          leftCodes.length - first,
          (part, from, to) ->
              lookUp(left, dictionary, leftCodes, first + from, first + to, REPEAT));
      for (int i = first; i < leftCodes.length; i++) {
        if (leftCodes[i] == REPEAT) {
          leftCodes[i] = leftCodes[i - 1];
        } else if (leftCodes[i] == NEW) {
          leftCodes[i] = add.applyAsLong(requireNonNull(left.get(i)));
        }
      }
    } else {
      left.map(new Batch(0, leftCodes.length, leftCodes), add);
    }
    long[] masterCodes = new long[master.size()];
    Parallel.slices(
        master.size(),
        hashes ? Parallel.parts(master.size()) : 1,
        (part, from, to) -> {
          if (master.holdsCells()) {
            lookUp(master, dictionary, masterCodes, from, to, NEW);
          } else {
            master.map(new Batch(from, to, masterCodes), cell -> find(dictionary, key(type, cell)));
          }
        });
    for (long[] codes : nullsMatch ? List.of(leftCodes, masterCodes) : List.<long[]>of()) {
      Arrays.setAll(codes, i -> codes[i] == NONE ? 0 : codes[i]);
    }
    return new KeyCodes(leftCodes, masterCodes, 0, dictionary.size() + 1);
  }

  private static long find(Map<Object, Integer> dictionary, Object key) {
    Integer known = dictionary.get(key);
    return known == null ? NEW : known;
  }

  /**
   * Gives each row in a range its code, or else NEW; or {@code newAgain}, if the row before has the
   * same new key.
   */
  private static void lookUp(
      StoredColumn column,
      Map<Object, Integer> dictionary,
      long[] codes,
      int from,
      int to,
      long newAgain) {
    CellType type = column.type();
    boolean hashes = type.hashes();
    Object previous = null;
    long ofRepeats = NONE;
    for (int i = from; i < to; i++) {
      Object cell = column.get(i);
      Object key = cell == null || !hashes ? cell : type.hashKey(cell);
      if (repeats(key, previous, hashes)) {
        codes[i] = ofRepeats;
      } else {
        codes[i] = key == null ? NONE : find(dictionary, key);
        ofRepeats = codes[i] == NEW ? newAgain : codes[i];
        previous = key;
      }
    }
  }

  @SuppressWarnings(
      "ReferenceEquality") // Whether a key is the very object of the row before, and so equal under
  // any comparison.
  private static boolean repeats(@Nullable Object key, @Nullable Object previous, boolean hashes) {
    return key != null && (key == previous || (hashes && key.equals(previous)));
  }

  private static Object key(CellType type, Object cell) {
    return type.hashes() ? type.hashKey(cell) : cell;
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
