package org.rollingmatch.core;

import static org.rollingmatch.core.Fault.INVALID_OPTION;
import static org.rollingmatch.core.Fault.SYNTAX;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.core.MatchException.Part;

/**
 * One item of MEASURES, without its argument.
 *
 * @param name its column, as the engine stores names
 */
public record Measure(Aggregate aggregate, String name) {
  /** What a measure computes from a window. */
  public enum Aggregate {
    COUNT,
    SUM,
    AVG,
    STDDEV_SAMP,
    MIN,
    MAX,
    CLOSEST,
    EARLIEST,
    LATEST,
    INTERPOLATE;

    /** What the aggregate needs to know of its argument's values. */
    public Need need() {
      return switch (this) {
        case SUM, AVG, STDDEV_SAMP, INTERPOLATE -> Need.NUMBERS;
        case MIN, MAX -> Need.ORDER;
        case COUNT, CLOSEST, EARLIEST, LATEST -> Need.PRESENCE;
      };
    }

    /** The aggregate with a name, in any letter case. */
    public static Optional<Aggregate> named(String name) {
      return Stream.of(values()).filter(each -> each.name().equalsIgnoreCase(name)).findFirst();
    }
  }

  /** What an aggregate needs to know of its argument's values. */
  public enum Need {
    /** Only which are NULL. */
    PRESENCE,
    /** How they sort. */
    ORDER,
    NUMBERS
  }

  /** The error for anything but one call of an {@link Aggregate}, without DISTINCT. */
  public static MatchException unknown(String written) {
    return UNSUPPORTED
        .error(
            "%s is no measure. A measure is one call, without DISTINCT, of one of %s. Compute with"
                + " measures in the select list; for another aggregate, use TAKE ALL and GROUP BY.",
            written, List.of(Aggregate.values()))
        .in(Part.MEASURES);
  }

  /** The error for a measure that reads the left row. */
  public static MatchException readsLeft(String written) {
    return INVALID_OPTION
        .error(
            "A measure may use only the master row, but %s uses the left. Use TAKE ALL and GROUP"
                + " BY.",
            written)
        .in(Part.MEASURES);
  }

  /** The error for a measure without a name. */
  public static MatchException unnamed(String written) {
    return SYNTAX.error("A measure needs a name. Write %s AS name.", written).in(Part.MEASURES);
  }
}
