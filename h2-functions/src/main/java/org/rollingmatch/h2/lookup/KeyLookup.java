package org.rollingmatch.h2.lookup;

import java.nio.IntBuffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.h2.value.Value;
import org.rollingmatch.core.memory.SpillableMemory;

/**
 * A hash index on some columns. It holds row numbers and no keys, so a bucket may also have rows
 * with other keys.
 *
 * <pre>
 * starts  0  2  2  5      bucket b is rows[starts[b]] up to rows[starts[b + 1]]
 * rows    1  4  0  2  3   each bucket is in the rows' own order
 * </pre>
 */
final class KeyLookup {
  /** One of a key's values that can be hashed, by its place in the key. */
  record Part(int place, ValueHash hash) {}

  private final List<Part> parts;
  private final int buckets;
  private final IntBuffer starts;
  private final IntBuffer rows;

  /** Throws H2's error if a value cannot be converted to the type that it is compared in. */
  KeyLookup(
      List<Part> parts,
      List<IntFunction<Value>> columns,
      int count,
      SpillableMemory memory,
      Runnable checkCanceled) {
    this.parts = parts;
    buckets = Math.max(count, 1);
    starts = memory.allocateInts(buckets + 1);
    rows = memory.allocateInts(count);
    // A counting sort of the row numbers by bucket. Both passes read forward, as a spilled result
    // likes.
    IntUnaryOperator bucketOfRow =
        row -> {
          if ((row & 0xFFF) == 0) {
            checkCanceled.run();
          }
          long hash = 0;
          for (int i = 0; i < parts.size(); i++) {
            hash = parts.get(i).hash.mix(hash, columns.get(i).apply(row));
          }
          return bucket(hash);
        };
    for (int row = 0; row < count; row++) {
      int after = bucketOfRow.applyAsInt(row) + 1;
      starts.put(after, starts.get(after) + 1);
    }
    // Each entry becomes the start of the bucket before it, and filling brings it to that one's
    // end.
    for (int bucket = 1, start = 0; bucket <= buckets; bucket++) {
      int size = starts.get(bucket);
      starts.put(bucket, start);
      start += size;
    }
    for (int row = 0; row < count; row++) {
      int after = bucketOfRow.applyAsInt(row) + 1;
      rows.put(starts.get(after), row);
      starts.put(after, starts.get(after) + 1);
    }
  }

  /** Throws H2's error if a value of the key cannot be converted. */
  Lookups.Bucket find(Key key) {
    long hash = 0;
    for (Part part : parts) {
      hash = part.hash.mix(hash, key.values.get(part.place));
    }
    int bucket = bucket(hash);
    return new Lookups.Bucket(rows, starts.get(bucket), starts.get(bucket + 1));
  }

  /** Scales the high half of the hash to the number of buckets, which avoids a division. */
  private int bucket(long hash) {
    return (int) (((hash >>> 32) * buckets) >>> 32);
  }
}
