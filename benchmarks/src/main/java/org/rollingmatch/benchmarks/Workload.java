package org.rollingmatch.benchmarks;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.function.IntToLongFunction;

/**
 * The tables {@code l(k, t)} and {@code m(k, t, v)}, as formulas of the row number, and the left
 * outer match between them.
 *
 * @param payload the master's {@code v}
 */
record Workload(
    String name, Types types, Match match, Input left, Input master, IntToLongFunction payload) {
  static final int BACK_LIMIT = 14;
  static final int FORWARD_LIMIT = 7;

  /** How the key and the roll value are stored. */
  enum Types {
    NUMBERS,
    TEXT_KEY,
    /** The roll value counts microseconds. */
    TEXT_KEY_AND_TIMESTAMP
  }

  /** The question asked. */
  enum Match {
    BACK,
    /** BACK, without naming the key, of which there is one. */
    BACK_WITHOUT_KEY,
    /** NEAREST within the two limits. */
    NEAR,
    /** BACK, among the master rows that have not reached their {@code e}. */
    THROUGH
  }

  /** One table. */
  record Input(int rows, IntToLongFunction key, IntToLongFunction time) {
    Input reversed() {
      return new Input(
          rows, row -> key.applyAsLong(rows - 1 - row), row -> time.applyAsLong(rows - 1 - row));
    }
  }

  Workload as(String newName, Match newMatch) {
    return new Workload(newName, types, newMatch, left, master, payload);
  }

  /** A Long, or a new String of 15 characters. */
  Object key(Input input, int row) {
    long key = input.key().applyAsLong(row);
    return types == Types.NUMBERS ? (Object) key : "STUDY01-" + (1_000_000 + key);
  }

  /** A Long or a LocalDateTime. */
  Object time(Input input, int row) {
    long time = input.time().applyAsLong(row);
    if (types != Types.TEXT_KEY_AND_TIMESTAMP) {
      return time;
    }
    long seconds = 1_700_000_000 + time / 1_000_000;
    return LocalDateTime.ofEpochSecond(seconds, (int) (time % 1_000_000) * 1000, ZoneOffset.UTC);
  }

  /** Under THROUGH, whether a master row has no end. The others last {@link #duration}. */
  boolean isOpenEnded(int masterRow) {
    return masterRow % 1000 == 0;
  }

  /** So short that most left rows must look past many ended rows. */
  long duration() {
    return 100_000_000_000L / master.rows();
  }

  /** The columns {@code k} and {@code t} in SQL. */
  String columns() {
    return switch (types) {
      case NUMBERS -> "k INTEGER, t BIGINT";
      case TEXT_KEY -> "k VARCHAR, t INTEGER";
      case TEXT_KEY_AND_TIMESTAMP -> "k VARCHAR, t TIMESTAMP";
    };
  }

  /** The match as a clause. Like every form of it, it gives {@code k, t, v}. */
  String clause() {
    return "SELECT l.k, l.t, m.v FROM l ROLLING MATCH m "
        + switch (match) {
          case BACK -> "USING (k) ROLL t";
          case BACK_WITHOUT_KEY -> "ROLL t";
          case NEAR ->
              "USING (k) ROLL t NEAREST WITHIN %d BACK AND %d FORWARD"
                  .formatted(BACK_LIMIT, FORWARD_LIMIT);
          case THROUGH -> "USING (k) ROLL l.t TO m.t THROUGH m.e";
        };
  }

  /** The table function's arguments after its two tables. */
  String arguments() {
    return switch (match) {
      case BACK -> "'k', 't', 'var=v'";
      case BACK_WITHOUT_KEY -> "'', 't', 'var=v'";
      case NEAR ->
          "'k', 't', 'var=v', 'rolltype=NEAREST', 'roll_back_limit=%d', 'roll_forward_limit=%d'"
              .formatted(BACK_LIMIT, FORWARD_LIMIT);
      case THROUGH -> "'k', 't', 'var=v', 'through=e'";
    };
  }

  /** The match as H2's table function. */
  String function() {
    return "SELECT k, t, v FROM ROLLING_MATCH('l', 'm', " + arguments() + ")";
  }
}
