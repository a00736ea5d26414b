package org.rollingmatch.testkit;

import java.util.Arrays;
import java.util.EnumSet;

/** Something that not every front end can express. Each set returned here is a fresh copy. */
public enum Feature {
  /** Times finer than a millisecond. */
  MICROSECONDS,
  /** Times finer than a microsecond. */
  NANOSECONDS,
  /** Dates before 1900, back to year 1, and up to year 9999. */
  DISTANT_YEARS,
  /** The ends of BIGINT. */
  BIGINT_ENDS,
  /** Decimals of 38 digits. */
  WIDE_DECIMALS,
  DECFLOAT,
  /** NaN, the infinities, negative zero and the ends of REAL and DOUBLE. */
  SPECIAL_FLOATS,
  TIME,
  ZONED_TIME,
  ZONED_TIMESTAMP,
  /** Intervals as roll values. */
  INTERVALS,
  /** Comparing an interval with a sum of intervals. */
  INTERVAL_SUMS,
  /** NEAREST and limits. Without it, roll values are whole numbers from 100 to 900. */
  DISTANCES,
  /** Roll columns of two different types. */
  MIXED_ROLL_TYPES,
  /** KeyPair columns of two different numeric types. */
  MIXED_KEY_TYPES,
  /** {@code =} on one key and IS NOT DISTINCT FROM on another. */
  MIXED_KEY_EQUALITY,
  PARAMETER_LIMITS,
  ROW_LIMITS,
  CALENDAR_LIMITS,
  THROUGH,
  /** NULLS FIRST in KEEP BY. */
  NULLS_FIRST,
  LEFT_TERMS,
  MASTER_TERMS,
  TWO_SIDED_TERMS,
  /** Without it, a winning duplicate that KEEP BY does not settle is an error. */
  STORED_ORDER,
  /** Sums of more than 38 digits. */
  WIDE_SUMS,
  /** TAKE, CHOOSE BY, MEASURES, RIGHT and FULL. */
  WINDOWS,
  /** Now and then, tables of a few hundred rows. */
  LARGE_TABLES;

  /** Every feature but these. */
  public static EnumSet<Feature> allBut(Feature... missing) {
    EnumSet<Feature> features = EnumSet.allOf(Feature.class);
    Arrays.stream(missing).forEach(features::remove);
    return features;
  }

  public static EnumSet<Feature> h2Clause() {
    return allBut();
  }

  public static EnumSet<Feature> h2Function() {
    return allBut(MIXED_KEY_EQUALITY, PARAMETER_LIMITS, NULLS_FIRST, LEFT_TERMS, TWO_SIDED_TERMS);
  }

  public static EnumSet<Feature> postgresql() {
    return allBut(NANOSECONDS, DECFLOAT);
  }

  /** What Calcite's own types hold, in tables small enough to be written as VALUES. */
  public static EnumSet<Feature> calcite() {
    return allBut(
        MICROSECONDS,
        NANOSECONDS,
        INTERVAL_SUMS,
        WIDE_DECIMALS,
        DECFLOAT,
        ZONED_TIME,
        ZONED_TIMESTAMP,
        LARGE_TABLES);
  }

  public static EnumSet<Feature> spark() {
    EnumSet<Feature> features = h2Function();
    features.removeAll(EnumSet.of(NANOSECONDS, DECFLOAT, ZONED_TIME, STORED_ORDER, WIDE_SUMS));
    return features;
  }
}
