package org.rollingmatch.core.window;

import static java.util.Objects.requireNonNullElse;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.Scratch;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/**
 * Sums of exact numbers over any window, as differences of running totals.
 *
 * <p>The values are brought to one scale, so each is a whole number. If their totals might not fit
 * a long, they are cut into <em>limbs</em> of 32 bits, each with running totals of its own. No
 * carry is needed until a sum is read.
 */
final class ExactSums implements Measurer {
  /** The most digits between the highest place of one value and the lowest of another. */
  private static final int MOST_DIGITS = 2_000;

  /** Up to so many decimal places, zeros at the end are not worth removing. */
  private static final int FEW_PLACES = 40;

  private static final int LIMB_BITS = 32;

  /** Whole numbers below this are exact as doubles. */
  private static final double EXACT_DOUBLES = 0x1p53;

  private final MasterColumn column;
  private final Longs[] limbs;
  private int scale;

  /** Sums in which only infinities and NaN count; null if there are none. */
  private @Nullable RealSums notFinite;

  ExactSums(MasterColumn column, String name, Scratch scratch) {
    this.column = column;
    double largest =
        column.isPacked() && column.kind() == ValueKind.INTEGER
            ? largestPacked()
            : Double.POSITIVE_INFINITY;
    int limbCount = 1;
    if (!totalsFit(largest)) {
      int digits = findScale(scratch);
      if (digits > MOST_DIGITS) {
        throw TOO_LARGE
            .error(
                "The values of %s span more than %,d digits, which is too many to add exactly. CAST"
                    + " them to DOUBLE PRECISION, or ROUND them.",
                name, MOST_DIGITS)
            .in(Part.MEASURES);
      }
      // Nine digits fit a limb.
      limbCount = totalsFit(Math.pow(10, digits)) ? 1 : digits / 9 + 1;
    }
    limbs = new Longs[limbCount];
    for (int limb = 0; limb < limbCount; limb++) {
      limbs[limb] = scratch.take(column.size() + 1);
      limbs[limb].set(0, 0);
    }
    if (totalsFit(largest)) {
      addUpPacked(limbs[0]);
    } else {
      addUpNumbers();
    }
  }

  private boolean totalsFit(double largest) {
    return largest * column.size() < 0x1p62;
  }

  private double largestPacked() {
    long largest = 0;
    for (int place = 0, size = column.size(); place < size; place++) {
      // The magnitude of NULL's packed value is negative.
      largest = Math.max(largest, Math.abs(column.packed(place)));
    }
    return (double) largest;
  }

  private void addUpPacked(Longs totals) {
    long total = 0;
    for (int place = 0, size = column.size(); place < size; place++) {
      total += column.isNull(place) ? 0 : column.packed(place);
      totals.set(place + 1, total);
    }
  }

  /** Sets the scale, and returns the most digits that a value has at it. */
  private int findScale(Scratch scratch) {
    long wholeDigits = 0;
    boolean allFinite = true;
    for (int place = 0; place < column.size(); place++) {
      BigDecimal value = finite(place);
      allFinite &= value != null;
      if (value != null && value.signum() != 0) {
        scale = Math.max(scale, value.scale());
        wholeDigits = Math.max(wholeDigits, (long) value.precision() - value.scale());
      }
    }
    if (!allFinite) {
      notFinite =
          new RealSums(
              column.size(), place -> finite(place) == null ? column.real(place) : 0, scratch);
    }
    return (int) Math.min(Integer.MAX_VALUE, wholeDigits + scale);
  }

  /** The value at a place: zero for NULL, and null if it is infinite or NaN. */
  private @Nullable BigDecimal finite(int place) {
    Number number = column.isNull(place) ? BigDecimal.ZERO : column.number(place);
    if (number instanceof Double) {
      return null;
    }
    BigDecimal value = RollArithmetic.decimal(number);
    return value.scale() > FEW_PLACES ? value.stripTrailingZeros() : value;
  }

  private void addUpNumbers() {
    int top = limbs.length - 1;
    for (int place = 0; place < column.size(); place++) {
      BigDecimal whole =
          requireNonNullElse(finite(place), BigDecimal.ZERO).scaleByPowerOfTen(scale);
      if (top == 0) {
        limbs[0].set(place + 1, limbs[0].get(place) + whole.longValue());
        continue;
      }
      BigInteger rest = whole.toBigInteger();
      for (int limb = 0; limb <= top; limb++, rest = rest.shiftRight(LIMB_BITS)) {
        long bits = limb == top ? rest.longValue() : Integer.toUnsignedLong(rest.intValue());
        limbs[limb].set(place + 1, limbs[limb].get(place) + bits);
      }
    }
  }

  private boolean isNarrow() {
    return limbs.length == 1 && notFinite == null;
  }

  @Override
  public long measure(Window window) {
    if (column.count(window) == 0) {
      return NULL;
    }
    return isNarrow() ? Measurer.ofSum(window.total(limbs[0]), scale) : WIDE;
  }

  @Override
  public Number wide(Window window) {
    double special = notFinite == null ? 0 : notFinite.quotient(window, 1);
    if (special != 0) {
      return special;
    }
    BigInteger sum = BigInteger.ZERO;
    for (int limb = limbs.length - 1; limb >= 0; limb--) {
      sum = sum.shiftLeft(LIMB_BITS).add(BigInteger.valueOf(window.total(limbs[limb])));
    }
    return new BigDecimal(sum, scale);
  }

  /** The sum divided by a count, rounded once. */
  double quotient(Window window, int count) {
    double digits = isNarrow() ? (double) window.total(limbs[0]) : Double.NaN;
    double divisor = Math.pow(10, scale) * count;
    if (Math.abs(digits) < EXACT_DOUBLES && divisor < EXACT_DOUBLES) {
      return digits / divisor;
    }
    Number sum = wide(window);
    return sum instanceof BigDecimal exact
        ? exact.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue()
        : sum.doubleValue();
  }
}
