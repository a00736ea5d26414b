package org.rollingmatch.core.packed;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.row.ColumnSource.Batch;
import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/**
 * The roll values of both inputs as longs in the same order. {@link #MISSING} is NULL or NaN.
 *
 * <p>An exact value is a whole number of <em>ticks</em>, such as nanoseconds or hundredths. A
 * distance is an unsigned long: a count of ticks, or the bits of a double.
 *
 * @param scale for TICKS, the decimal places of a tick
 */
public record PackedRolls(long[] left, long[] master, Form form, int scale) {
  public static final long MISSING = StoredColumn.NULL;
  public static final long UNLIMITED = -1;

  private static final BigDecimal MOST_TICKS = new BigDecimal(Long.toUnsignedString(UNLIMITED));

  /** How the long follows from the roll value. */
  public enum Form {
    /** The value times a power of ten. */
    TICKS,
    /** A double's bits, rearranged to order as a signed long. */
    DOUBLES,
    /**
     * Only the order, for values too wide for a long. They are measured as {@link RollArithmetic}.
     */
    RANKS
  }

  public static PackedRolls of(MatchPlan plan, List<StoredColumn> left, List<StoredColumn> master) {
    // Nothing measures a row or a text, so its rank can stand for it on every path.
    return plan.domain() == RollDomain.ORDER
        ? ofRanks(Ranks.ofFields(plan.rollFields(), left, master), left.get(0).size(), Form.TICKS)
        : of(
            plan.domain(),
            left.get(plan.left().roll().index()),
            master.get(plan.master().roll().index()));
  }

  public static PackedRolls of(RollDomain domain, StoredColumn left, StoredColumn master) {
    if (domain == RollDomain.FLOAT) {
      return new PackedRolls(doubles(left), doubles(master), Form.DOUBLES, 0);
    }
    long[] leftPacked = left.packedValues();
    long[] masterPacked = master.packedValues();
    ValueKind kind = left.type().kind();
    if (leftPacked != null
        && masterPacked != null
        && kind == master.type().kind()
        && kind != ValueKind.DECIMAL) {
      return new PackedRolls(leftPacked, masterPacked, Form.TICKS, kind.packedScale());
    }
    Optional<PackedRolls> scaled = ofWholeNumbers(domain, left, master);
    if (scaled.isPresent()) {
      return scaled.get();
    }
    // Times come with nine places, but years 1 to 9999 fit a long if six are enough.
    int places = Math.max(places(domain, left), places(domain, master));
    for (int scale = Math.min(places, 18); scale >= 0; scale -= 3) {
      try {
        return new PackedRolls(
            ticks(domain, left, scale), ticks(domain, master, scale), Form.TICKS, scale);
      } catch (ArithmeticException doesNotFit) {
        // Try coarser ticks.
      }
    }
    long[] ranks =
        Ranks.<Number>of(
            left,
            master,
            (column, position) -> domain.value(column.type(), column.get(position)),
            RollArithmetic::compare);
    return ofRanks(ranks, left.size(), Form.RANKS);
  }

  /**
   * The ticks of two columns that each have longs of their own, brought to one scale. Empty if one
   * has none, or they overflow.
   */
  private static Optional<PackedRolls> ofWholeNumbers(
      RollDomain domain, StoredColumn left, StoredColumn master) {
    OptionalInt leftScale = ownScale(left);
    OptionalInt masterScale = ownScale(master);
    if (leftScale.isEmpty() || masterScale.isEmpty()) {
      return Optional.empty();
    }
    int scale = Math.max(leftScale.getAsInt(), masterScale.getAsInt());
    return rescaled(domain, left, scale - leftScale.getAsInt())
        .flatMap(
            ofLeft ->
                rescaled(domain, master, scale - masterScale.getAsInt())
                    .map(ofMaster -> new PackedRolls(ofLeft, ofMaster, Form.TICKS, scale)));
  }

  private static OptionalInt ownScale(StoredColumn column) {
    ValueKind kind = column.type().kind();
    return column.packedValues() != null && kind != ValueKind.DECIMAL
        ? OptionalInt.of(kind.packedScale())
        : column.scale();
  }

  private static Optional<long[]> rescaled(RollDomain domain, StoredColumn column, int morePlaces) {
    BigInteger factor =
        BigInteger.TEN
            .pow(morePlaces)
            .multiply(
                BigInteger.valueOf(
                    domain == RollDomain.TIMESTAMP && column.type().kind() == ValueKind.DATE
                        ? 86_400
                        : 1));
    if (factor.bitLength() >= Long.SIZE) {
      return Optional.empty();
    }
    long times = factor.longValue();
    long most = Long.MAX_VALUE / times;
    long[] ticks = new long[column.size()];
    boolean fits =
        Parallel.allSlices(
            ticks.length,
            (from, to) -> {
              Batch batch = new Batch(from, to, ticks);
              boolean all =
                  column.packedValues() != null ? column.pack(batch) : column.ticks(batch);
              for (int i = from; all && times > 1 && i < to; i++) {
                all = ticks[i] == MISSING || Math.abs(ticks[i]) <= most;
                ticks[i] = ticks[i] == MISSING ? MISSING : ticks[i] * times;
              }
              return all;
            });
    return fits ? Optional.of(ticks) : Optional.empty();
  }

  public long distance(long lower, long upper) {
    if (form == Form.TICKS) {
      return upper - lower;
    }
    return lower == upper ? 0 : Double.doubleToRawLongBits(value(upper) - value(lower));
  }

  /**
   * The greatest ticks that lie further back than a distance. No row that can match has the least
   * long.
   */
  public static long beforeReach(long ticks, long distance) {
    return Long.compareUnsigned(distance, ticks - Long.MIN_VALUE) < 0
        ? ticks - distance - 1
        : Long.MIN_VALUE;
  }

  /** The greatest ticks within a distance forward. */
  public static long lastInReach(long ticks, long distance) {
    return Long.compareUnsigned(distance, Long.MAX_VALUE - ticks) < 0
        ? ticks + distance
        : Long.MAX_VALUE;
  }

  /** About how long a distance is. */
  public double length(long distance) {
    if (form == Form.DOUBLES) {
      return Double.longBitsToDouble(distance);
    }
    return distance >= 0 ? (double) distance : 0x1p64 + (double) distance;
  }

  /** The greatest distance within a reach, which is null for any distance. */
  public long distanceWithin(@Nullable Number reach) {
    if (reach == null) {
      return UNLIMITED;
    } else if (form == Form.DOUBLES) {
      return Double.doubleToRawLongBits(reach.doubleValue());
    } else if (reach instanceof Long whole && scale == 0) {
      return whole;
    }
    BigDecimal ticks = RollArithmetic.decimal(reach).scaleByPowerOfTen(scale);
    if (ticks.compareTo(BigDecimal.ONE) < 0) {
      return 0;
    }
    return ticks.compareTo(MOST_TICKS) >= 0 ? UNLIMITED : ticks.longValue();
  }

  private static long[] doubles(StoredColumn column) {
    long[] ordered = new long[column.size()];
    long[] packed = column.packedValues();
    ValueKind kind = column.type().kind();
    Parallel.slices(
        ordered.length,
        (part, from, to) -> {
          if (packed == null || (kind != ValueKind.FLOAT && kind != ValueKind.INTEGER)) {
            column.map(
                new Batch(from, to, ordered),
                cell -> RollArithmetic.ordered(column.type().number(cell).doubleValue()));
          } else {
            for (int i = from; i < to; i++) {
              ordered[i] =
                  packed[i] == MISSING
                      ? MISSING
                      : RollArithmetic.ordered(
                          kind == ValueKind.FLOAT
                              ? Double.longBitsToDouble(packed[i])
                              : (double) packed[i]);
            }
          }
        });
    return ordered;
  }

  private static double value(long packed) {
    return Double.longBitsToDouble(RollArithmetic.flipNegative(packed));
  }

  private static int places(RollDomain domain, StoredColumn column) {
    if (column.type().kind() != ValueKind.DECIMAL) {
      return column.type().kind().packedScale();
    }
    int places = 0;
    for (int i = 0; i < column.size(); i++) {
      if (domain.value(column.type(), column.get(i)) instanceof BigDecimal decimal) {
        places = Math.max(places, decimal.scale());
      }
    }
    return places;
  }

  private static long[] ticks(RollDomain domain, StoredColumn column, int scale) {
    long[] packedValues = new long[column.size()];
    Parallel.slices(
        packedValues.length,
        (part, from, to) -> {
          for (int i = from; i < to; i++) {
            Number value = domain.value(column.type(), column.get(i));
            packedValues[i] = value == null ? MISSING : ticks(value, scale);
          }
        });
    return packedValues;
  }

  private static long ticks(Number value, int scale) {
    long ticks =
        value instanceof Double
            ? MISSING
            : RollArithmetic.decimal(value).scaleByPowerOfTen(scale).longValueExact();
    if (ticks == MISSING) {
      throw new ArithmeticException("does not fit a long");
    }
    return ticks;
  }

  private static PackedRolls ofRanks(long[] ranks, int leftRows, Form form) {
    return new PackedRolls(
        Arrays.copyOf(ranks, leftRows), Arrays.copyOfRange(ranks, leftRows, ranks.length), form, 0);
  }
}
