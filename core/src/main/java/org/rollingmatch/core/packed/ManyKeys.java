package org.rollingmatch.core.packed;

import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.store.StoredColumn;

/**
 * Codes packed keys that are too many for one dictionary in the processor's cache. It deals them
 * into piles by their hash, codes each pile by itself, and picks the codes up in the order in which
 * it dealt.
 *
 * <p>A key's code is the position of its first left row, so rows in order of their keys get codes
 * in order.
 */
final class ManyKeys {
  /** The most keys for one dictionary. */
  static final int FROM = 1 << 16;

  private static final int PILE_BITS = 8;
  private static final int PILES = 1 << PILE_BITS;

  private final long[] keys;
  private final int rows;
  private final int threads;

  /** For each thread and pile, the place of the thread's first row there. */
  private final int[][] firstPlaces;

  private final int[] starts;

  /** By place: first the keys, and later their codes. */
  private final long[] dealt;

  private final int[] positions;

  private ManyKeys(long[] keys, int rows, boolean withPositions) {
    this.keys = keys;
    this.rows = rows;
    this.threads = Parallel.parts(rows);
    this.firstPlaces = new int[threads][PILES];
    this.dealt = new long[rows];
    this.positions = new int[withPositions ? rows : 0];
    Parallel.slices(rows, threads, this::count);
    this.starts = Parallel.toPlaces(firstPlaces);
    Parallel.slices(rows, threads, this::deal);
  }

  static KeyCodes codes(
      long[] leftKeys, int leftRows, long[] masterKeys, int masterRows, boolean nullsMatch) {
    ManyKeys left = new ManyKeys(leftKeys, leftRows, true);
    ManyKeys master = new ManyKeys(masterKeys, masterRows, false);
    Parallel.slices(
        PILES,
        Parallel.parts((long) leftRows + masterRows),
        (thread, from, to) -> {
          LongDictionary dictionary = new LongDictionary();
          for (int pile = from; pile < to; pile++) {
            dictionary.clear();
            left.code(pile, master, dictionary, nullsMatch);
          }
        });
    return new KeyCodes(left.pickUp(), master.pickUp(), 0, leftRows);
  }

  private static int pileOf(long key) {
    return (int) ((key * 0xD6E8FEB86659FD93L) >>> (Long.SIZE - PILE_BITS));
  }

  private void count(int thread, int from, int to) {
    int[] counts = firstPlaces[thread];
    for (int i = from; i < to; i++) {
      counts[pileOf(keys[i])]++;
    }
  }

  private void deal(int thread, int from, int to) {
    int[] next = firstPlaces[thread].clone();
    for (int i = from; i < to; i++) {
      int place = next[pileOf(keys[i])]++;
      dealt[place] = keys[i];
      if (positions.length > 0) {
        positions[place] = i;
      }
    }
  }

  /** Codes a pile of the left, and the same pile of the master. */
  private void code(int pile, ManyKeys master, LongDictionary dictionary, boolean nullsMatch) {
    // The position of each key's first row moves up to the place that the key's number gives.
    int start = starts[pile];
    for (int place = start; place < starts[pile + 1]; place++) {
      if (dealt[place] != StoredColumn.NULL || nullsMatch) {
        int known = dictionary.size();
        int number = dictionary.add(dealt[place]);
        if (number == known) {
          positions[start + number] = positions[place];
        }
        dealt[place] = positions[start + number];
      }
    }
    for (int place = master.starts[pile]; place < master.starts[pile + 1]; place++) {
      int number = dictionary.find(master.dealt[place]);
      master.dealt[place] = number < 0 ? -1 : positions[start + number];
    }
  }

  private long[] pickUp() {
    long[] codes = new long[rows];
    Parallel.slices(
        rows,
        threads,
        (thread, from, to) -> {
          int[] next = firstPlaces[thread];
          for (int i = from; i < to; i++) {
            codes[i] = dealt[next[pileOf(keys[i])]++];
          }
        });
    return codes;
  }
}
