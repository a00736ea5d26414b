package org.rollingmatch.core.bind;

/**
 * The outermost operation of an expression, as far as {@link DistanceRules} care.
 *
 * @param <E> the front end's kind of expression
 */
public sealed interface Shape<E> {
  /** What an amount is known to be. */
  enum Unit {
    /** Hours, minutes or seconds. */
    TIME,
    /** Days, or a plain number. */
    DAYS,
    UNKNOWN
  }

  /** The left roll value. */
  record LeftRoll<E>() implements Shape<E> {}

  /** The master's roll value. */
  record MasterRoll<E>() implements Shape<E> {}

  /** {@code first + second}. */
  record Plus<E>(E first, E second) implements Shape<E> {}

  /** {@code first - second}. */
  record Minus<E>(E first, E second) implements Shape<E> {}

  /** {@code ABS(value)}. */
  record Absolute<E>(E value) implements Shape<E> {}

  /** {@code EXTRACT(EPOCH FROM value)}. */
  record Seconds<E>(E value) implements Shape<E> {}

  /** {@code DATEADD(unit, count, value)}. */
  record DateAdd<E>(Unit unit, E count, E value) implements Shape<E> {}

  /** {@code DATEDIFF(unit, from, to)}. */
  record DateDiff<E>(E from, E to) implements Shape<E> {}

  /** Anything else, with its unit in case it is an amount. */
  record Other<E>(Unit unit) implements Shape<E> {}
}
