package org.rollingmatch.core.bind;

import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.core.plan.MatchPlan.NullKeys;

/**
 * A term that is one comparison and nothing more.
 *
 * @param <E> the front end's kind of expression
 */
public record Comparison<E>(E first, Operator operator, E second) {
  /** The operators that can make a key, or the roll of an ASOF JOIN. */
  public enum Operator {
    EQUAL("="),
    NOT_DISTINCT("IS NOT DISTINCT FROM"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">=");

    private final String sql;

    Operator(String sql) {
      this.sql = sql;
    }

    /** The operator that is written so, in upper case; empty for any other text. */
    public static Optional<Operator> of(String sql) {
      return Stream.of(values()).filter(operator -> operator.sql.equals(sql)).findFirst();
    }

    public String sql() {
      return sql;
    }

    private Operator reversed() {
      return switch (this) {
        case EQUAL, NOT_DISTINCT -> this;
        case LESS -> GREATER;
        case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
        case GREATER -> LESS;
        case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      };
    }
  }

  public boolean isEquality() {
    return operator == Operator.EQUAL || operator == Operator.NOT_DISTINCT;
  }

  /** How an equality treats NULLs when it is a key. */
  public NullKeys nullKeys() {
    return operator == Operator.NOT_DISTINCT ? NullKeys.MATCH : NullKeys.DISTINCT;
  }

  /** The same comparison, written the other way round. */
  Comparison<E> reversed() {
    return new Comparison<>(second, operator.reversed(), first);
  }
}
