package org.rollingmatch.core.columnar;

import java.util.function.Supplier;
import org.rollingmatch.core.store.Parallel;

/** Shares the keys of two grouped inputs among threads, and sorts each key as it is reached. */
record KeyRanges(KeyGroups left, KeyGroups master) {
  /** More parts than threads, so that one crowded range does not keep the others waiting. */
  private static final int PARTS_PER_THREAD = 8;

  private static final int MANY_KEYS = 1 << 16;

  /** The work on one range of keys, which stays on one thread. */
  interface Part extends AutoCloseable {
    /**
     * Takes a key that both inputs have. It is <em>crowded</em> if it has a large share of all
     * rows, and threads to spare.
     */
    void scan(int key, boolean crowded);

    @Override
    default void close() {}
  }

  /** Groups both inputs. With many keys, each takes only one thread, so they go side by side. */
  static KeyRanges of(Supplier<KeyGroups> left, Supplier<KeyGroups> master, int keys) {
    if (keys < MANY_KEYS) {
      return new KeyRanges(left.get(), master.get());
    }
    KeyGroups[] groups = new KeyGroups[2];
    Parallel.each(2, side -> groups[side] = (side == 0 ? left : master).get());
    return new KeyRanges(groups[0], groups[1]);
  }

  long rows() {
    return rowsBefore(left.starts().length - 1);
  }

  void scan(int threads, Supplier<Part> newPart) {
    long rows = rows();
    int parts = threads == 1 ? 1 : threads * PARTS_PER_THREAD;
    Parallel.each(
        parts,
        number -> {
          BucketSorter sorter = new BucketSorter();
          int end = firstKeyFrom(rows * (number + 1) / parts);
          try (Part part = newPart.get()) {
            for (int key = firstKeyFrom(rows * number / parts); key < end; key++) {
              if (left.starts()[key] < left.starts()[key + 1]
                  && master.starts()[key] < master.starts()[key + 1]) {
                boolean crowded = threads > 1 && rowsBefore(key + 1) - rowsBefore(key) > rows / 4;
                sort(key, sorter, crowded);
                part.scan(key, crowded);
              }
            }
          }
        });
  }

  private long rowsBefore(int key) {
    return (long) left.starts()[key] + master.starts()[key];
  }

  private int firstKeyFrom(long rows) {
    int low = 0;
    int high = left.starts().length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rowsBefore(middle) < rows) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void sort(int key, BucketSorter sorter, boolean crowded) {
    if (crowded) {
      Parallel.each(2, side -> (side == 0 ? left : master).sort(key, new BucketSorter()));
    } else {
      left.sort(key, sorter);
      master.sort(key, sorter);
    }
  }
}
