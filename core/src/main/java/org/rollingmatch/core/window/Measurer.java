package org.rollingmatch.core.window;

import java.math.BigDecimal;

/**
 * Computes one measure for any window of a {@link Timeline}. Several threads may ask at once.
 *
 * <p>So that no object is made, a result is one long: a count; the bits of a double; the place or
 * packed value of a cell; or an exact sum, as its digits and then six bits of scale.
 */
public interface Measurer {
  /** The result for NULL. */
  long NULL = Long.MIN_VALUE;

  /** The result for a sum that does not fit, and must be asked for by {@link #wide}. */
  long WIDE = -1;

  long measure(Window window);

  default Number wide(Window window) {
    throw new IllegalStateException("only an exact sum is wide");
  }

  /** The result for a double. Adding zero turns -0.0, whose bits are those of NULL, into 0.0. */
  static long ofReal(double value) {
    return Double.doubleToLongBits(value + 0.0);
  }

  /** The result for {@code digits} times ten to the power of {@code -scale}. */
  static long ofSum(long digits, int scale) {
    return scale < 63 && digits > -(1L << 56) && digits < 1L << 56 ? (digits << 6) | scale : WIDE;
  }

  /** The sum that a result of {@link #ofSum} stands for. */
  static Number sum(long result) {
    return scale(result) == 0
        ? (Number) digits(result)
        : BigDecimal.valueOf(digits(result), scale(result));
  }

  static long digits(long sum) {
    return sum >> 6;
  }

  static int scale(long sum) {
    return (int) (sum & 63);
  }
}
