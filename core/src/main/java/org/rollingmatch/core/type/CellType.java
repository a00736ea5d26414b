package org.rollingmatch.core.type;

/**
 * How the operator handles one column of an engine's own values. Cells pass through unchanged.
 *
 * <p>SQL's NULL is Java's null, and no method is given one. {@link #compare} and the byte forms are
 * called on the caller's thread alone; the other methods may be called from several.
 */
public interface CellType {
  /** What {@link #pack} gives for a cell that does not fit a long. */
  long NOT_PACKED = Long.MIN_VALUE;

  ValueKind kind();

  /** A roll value or limit as a Long, BigDecimal or Double, in the unit of its {@link #kind}. */
  Number number(Object cell);

  /** The engine's order. As keys, cells are equal exactly when this gives 0. */
  int compare(Object first, Object second);

  /** Whether {@link #hashKey} works. Other keys are told apart by {@link #compare}, more slowly. */
  default boolean hashes() {
    return false;
  }

  /** An object whose {@code equals} agrees with {@link #compare}. */
  default Object hashKey(Object cell) {
    return cell;
  }

  /** Whether cells can be held as longs, by {@link #pack} and {@link #unpack}. */
  default boolean packs() {
    return false;
  }

  /**
   * The cell as a long, or {@link #NOT_PACKED}. That long is its <em>packed value</em>, which is
   * equal for equal keys. For an INTEGER or DATE it is its {@link #number}; for a time, timestamp
   * or DAY_INTERVAL, its number in nanoseconds; for a FLOAT, the bits of its number.
   */
  default long pack(Object cell) {
    return NOT_PACKED;
  }

  /** The cell that {@link #pack} turned into this packed value. */
  default Object unpack(long packed) {
    throw new IllegalStateException(this + " does not pack");
  }

  /** A cell that has no packed value, for a spill file that this process reads back. */
  byte[] toBytes(Object cell);

  Object fromBytes(byte[] bytes);

  /** About how many bytes of heap the cell holds. */
  long size(Object cell);

  /** The cell in a message. */
  default String text(Object cell) {
    return cell.toString();
  }
}
