package org.rollingmatch.core.packed;

import java.util.Arrays;

/** Numbers distinct longs from 0, by open addressing. Lookups may run on several threads. */
final class LongDictionary {
  /** Each slot is a value and its number plus one, side by side; 0 marks a free slot. */
  private long[] slots = new long[32];

  private int size;

  int size() {
    return size;
  }

  /** Forgets the values, and keeps their room. */
  void clear() {
    Arrays.fill(slots, 0);
    size = 0;
  }

  /** The value's number, or -1. */
  int find(long value) {
    return (int) slots[slotOf(value) + 1] - 1;
  }

  /** The value's number, which is new if the value is. */
  int add(long value) {
    int slot = slotOf(value);
    if (slots[slot + 1] != 0) {
      return (int) slots[slot + 1] - 1;
    }
    slots[slot] = value;
    slots[slot + 1] = ++size;
    if (size > slots.length / 4) {
      grow();
    }
    return size - 1;
  }

  private int slotOf(long value) {
    long hash = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    hash = (hash ^ (hash >>> 29)) * 0xBF58476D1CE4E5B9L;
    int mask = slots.length - 2;
    int slot = (int) (hash >>> 32) & mask;
    while (slots[slot + 1] != 0 && slots[slot] != value) {
      slot = (slot + 2) & mask;
    }
    return slot;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (int i = 0; i < old.length; i += 2) {
      if (old[i + 1] != 0) {
        System.arraycopy(old, i, slots, slotOf(old[i]), 2);
      }
    }
  }
}
