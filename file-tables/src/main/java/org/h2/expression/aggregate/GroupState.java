package org.h2.expression.aggregate;

import java.math.BigDecimal;
import org.h2.command.query.SelectGroups;
import org.h2.engine.SessionLocal;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueInteger;
import org.h2.value.ValueNumeric;
import org.jspecify.annotations.Nullable;

/**
 * What one aggregate has gathered of one group. H2 allows such state to be reached only within its
 * package. An exact sum is added up here, without a value for each step, until {@link #flush}.
 */
public final class GroupState {
  private final AggregateData data;
  private final boolean exactSum;
  private long whole;

  /** What the sum has beside {@link #whole}; null while it has no value. */
  private @Nullable BigDecimal rest;

  /** Takes the state of the current group, to which H2 has added a row. */
  public GroupState(Aggregate aggregate, SelectGroups groups) {
    data = (AggregateData) groups.getCurrentGroupExprData(aggregate);
    exactSum = isExactSum(aggregate);
  }

  /** Whether an aggregate is a SUM of integers or decimals. */
  public static boolean isExactSum(Aggregate aggregate) {
    int type = aggregate.getType().getValueType();
    return aggregate.getAggregateType() == AggregateType.SUM
        && (type == Value.BIGINT || type == Value.NUMERIC);
  }

  /** Adds a row's argument, which is null for {@code COUNT(*)}. */
  public void add(SessionLocal session, @Nullable Value argument) {
    if (exactSum && (argument instanceof ValueBigint || argument instanceof ValueInteger)) {
      addToSum(argument.getLong());
    } else if (exactSum && argument instanceof ValueNumeric) {
      rest = rest == null ? argument.getBigDecimal() : rest.add(argument.getBigDecimal());
    } else {
      data.add(session, argument);
    }
  }

  /** Adds an argument of an exact sum. */
  public void addToSum(long next) {
    long sum = whole + next;
    boolean overflows = ((whole ^ sum) & (next ^ sum)) < 0;
    if (rest == null) {
      rest = BigDecimal.ZERO;
    } else if (overflows) {
      rest = rest.add(BigDecimal.valueOf(whole));
    }
    whole = overflows ? next : sum;
  }

  /** Hands the sum to H2. Call it once, after the last row. */
  public void flush(SessionLocal session) {
    if (rest != null) {
      data.add(session, ValueNumeric.get(rest.add(BigDecimal.valueOf(whole))));
    }
  }
}
