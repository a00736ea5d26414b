package org.rollingmatch.core.packed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.type.ValueKind;

/**
 * Numbers the roll values of both inputs together, so that the numbers compare as the values do.
 * Each array here holds the left's rows and then the master's.
 */
final class Ranks {
  private static final long MISSING = PackedRolls.MISSING;

  /** Both inputs together have at most two to this power of rows. */
  private static final int RANK_BITS = 31;

  private record Placed<T>(T value, int position) {}

  private Ranks() {}

  /** The ranks of rows or texts. A row with a NULL field has none. */
  static long[] ofFields(
      List<MatchPlan.Key> fields, List<StoredColumn> left, List<StoredColumn> master) {
    return fields.stream()
        .map(field -> ofField(left.get(field.left()), master.get(field.master())))
        .reduce(Ranks::inTurn)
        .orElseThrow();
  }

  private static long[] ofField(StoredColumn left, StoredColumn master) {
    long[] leftPacked = left.packedValues();
    long[] masterPacked = master.packedValues();
    if (leftPacked == null || masterPacked == null || left.type().kind() == ValueKind.FLOAT) {
      return of(left, master, StoredColumn::get, left.type()::compare);
    }
    long[] both = Arrays.copyOf(leftPacked, left.size() + master.size());
    System.arraycopy(masterPacked, 0, both, left.size(), master.size());
    return both;
  }

  /** The ranks of the values that are read from two columns by position. Null has none. */
  static <T> long[] of(
      StoredColumn left,
      StoredColumn master,
      BiFunction<StoredColumn, Integer, @Nullable T> reader,
      Comparator<T> order) {
    long[] ranks = new long[left.size() + master.size()];
    List<Placed<T>> values = new ArrayList<>();
    for (int i = 0; i < ranks.length; i++) {
      T value = i < left.size() ? reader.apply(left, i) : reader.apply(master, i - left.size());
      ranks[i] = MISSING;
      if (value != null) {
        values.add(new Placed<>(value, i));
      }
    }
    values.sort(Comparator.comparing(Placed::value, order));
    long rank = 0;
    for (int i = 0; i < values.size(); i++) {
      if (i > 0 && order.compare(values.get(i - 1).value, values.get(i).value) != 0) {
        rank++;
      }
      ranks[values.get(i).position] = rank;
    }
    return ranks;
  }

  /** Numbers that order by the first numbers, and where those are equal by the second. */
  private static long[] inTurn(long[] first, long[] second) {
    narrow(first);
    narrow(second);
    Arrays.setAll(
        first,
        i ->
            first[i] == MISSING || second[i] == MISSING
                ? MISSING
                : (first[i] << RANK_BITS) | second[i]);
    return first;
  }

  /** Replaces numbers with others in the same order, from 0 on, that fit {@link #RANK_BITS}. */
  private static void narrow(long[] values) {
    LongSummaryStatistics range =
        Arrays.stream(values).filter(value -> value != MISSING).summaryStatistics();
    LongUnaryOperator narrowed = value -> value - range.getMin();
    if ((range.getMax() - range.getMin()) >>> RANK_BITS != 0) {
      long[] sorted = values.clone();
      Arrays.parallelSort(sorted);
      // A search for one value always ends at the same one of its copies.
      narrowed = value -> Arrays.binarySearch(sorted, value);
    }
    LongUnaryOperator replacement = narrowed;
    Arrays.parallelSetAll(
        values, i -> values[i] == MISSING ? MISSING : replacement.applyAsLong(values[i]));
  }
}
