package org.rollingmatch.core.window;

/**
 * A sum of doubles in two parts: the rounded sum, and what rounding has lost. It has about 30
 * digits, so its value all but never depends on the order of adding. Each part comes and goes as
 * the bits of a double.
 */
public final class RealSum {
  private double rounded;
  private double lost;

  public RealSum(long roundedBits, long lostBits) {
    rounded = Double.longBitsToDouble(roundedBits);
    lost = Double.longBitsToDouble(lostBits);
  }

  /** Adds another such sum, by Knuth's error-free addition. */
  public void add(long roundedBits, long lostBits) {
    double term = Double.longBitsToDouble(roundedBits);
    double sum = rounded + term;
    double ofTerm = sum - rounded;
    lost += (rounded - (sum - ofTerm)) + (term - ofTerm) + Double.longBitsToDouble(lostBits);
    rounded = sum;
  }

  public long rounded() {
    return Double.doubleToRawLongBits(rounded);
  }

  public long lost() {
    return Double.doubleToRawLongBits(lost);
  }

  /** Next to an infinity, what was lost is NaN and means nothing. */
  public double value() {
    return Double.isFinite(lost) ? rounded + lost : rounded;
  }
}
