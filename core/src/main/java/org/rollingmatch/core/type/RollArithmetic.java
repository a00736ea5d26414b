package org.rollingmatch.core.type;

import java.math.BigDecimal;

/**
 * Order and distance of roll values: Longs and BigDecimals exactly, or Doubles as doubles.
 *
 * <p>No argument is NaN. A Double that meets an exact number is infinite.
 */
public final class RollArithmetic {
  private RollArithmetic() {}

  public static int compare(Number first, Number second) {
    if (first instanceof Long a && second instanceof Long b) {
      return Long.compare(a, b);
    } else if (first instanceof Double a) {
      return Double.compare(a, second instanceof Double b ? b : 0);
    } else if (second instanceof Double b) {
      return Double.compare(0, b);
    } else if (first instanceof OrderedValue a) {
      return a.compareTo((OrderedValue) second);
    }
    return decimal(first).compareTo(decimal(second));
  }

  /**
   * {@code first - second}, without overflow. Equal infinities are 0 apart, and unequal {@link
   * OrderedValue}s 1.
   */
  public static Number subtract(Number first, Number second) {
    if (first instanceof Long a && second instanceof Long b) {
      long difference = a - b;
      if (((a ^ b) & (a ^ difference)) >= 0) {
        return difference;
      }
    } else if (first instanceof Double a) {
      if (second instanceof Double b) {
        return a.equals(b) ? 0.0 : a - b;
      }
      return a;
    } else if (second instanceof Double b) {
      return -b;
    } else if (first instanceof OrderedValue) {
      return (long) Integer.signum(compare(first, second));
    }
    return decimal(first).subtract(decimal(second));
  }

  /** A finite number as a decimal; a Double gives the digits that it prints with. */
  public static BigDecimal decimal(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    return number instanceof Double value
        ? BigDecimal.valueOf(value)
        : BigDecimal.valueOf(number.longValue());
  }

  /**
   * Reverses the order of the bits of negative doubles, so that all sort as signed longs. It is its
   * own inverse.
   */
  public static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  public static boolean isNaN(Number number) {
    return number instanceof Double value && value.isNaN();
  }

  /**
   * A long that orders as a roll value does. NaN, which is none, gives {@link CellType#NOT_PACKED}.
   */
  public static long ordered(double value) {
    return Double.isNaN(value)
        ? CellType.NOT_PACKED
        : flipNegative(Double.doubleToRawLongBits(value + 0.0));
  }
}
