package org.rollingmatch.calcite.runtime;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchProfile;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.RollArithmetic;

/** Feeds Calcite's rows to the operator. Generated code calls {@link #run}. */
public final class MatchRunner {
  /**
   * Makes the operator's plan once the statement runs, when the values of its parameters are known.
   */
  public interface PlanFactory {
    MatchPlan plan(DataContext parameters, Optional<PairTest> pairTest);
  }

  private final PlanFactory plans;
  private final int[] scales;
  private final boolean streams;

  /**
   * Prepares a match that may run many times.
   *
   * @param scales that of each output column
   * @param streams whether both inputs come sorted by their keys and roll values
   */
  public MatchRunner(PlanFactory plans, int[] scales, boolean streams) {
    this.plans = plans;
    this.scales = scales.clone();
    this.streams = streams;
  }

  /** The output rows. Each enumerator runs the match afresh. */
  public Enumerable<@Nullable Object[]> run(
      DataContext context,
      Enumerable<@Nullable Object[]> left,
      Enumerable<@Nullable Object[]> master,
      @Nullable PairTest pairTest) {
    MatchPlan plan = plans.plan(context, Optional.ofNullable(pairTest));
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        return new Output(plan, context, new Input(left), new Input(master));
      }
    };
  }

  private static Runnable cancelCheck(DataContext context) {
    AtomicBoolean canceled = DataContext.Variable.CANCEL_FLAG.get(context);
    Long timeout = DataContext.Variable.TIMEOUT.get(context);
    Long start = DataContext.Variable.UTC_TIMESTAMP.get(context);
    return () -> {
      if (canceled != null && canceled.get()) {
        throw Fault.CANCELED.error("The match was canceled.");
      } else if (timeout != null && start != null && System.currentTimeMillis() > start + timeout) {
        throw Fault.CANCELED.error("The match ran past the statement's timeout.");
      }
    };
  }

  /** An input that holds its connection or file only from its first row to its last. */
  private static final class Input implements RowSource {
    private @Nullable Enumerable<@Nullable Object[]> unopened;
    private @Nullable Enumerator<@Nullable Object[]> rows;
    private long read;

    Input(Enumerable<@Nullable Object[]> rows) {
      this.unopened = rows;
    }

    @Override
    public boolean next(@Nullable Object[] row) {
      if (unopened != null) {
        rows = unopened.enumerator();
        unopened = null;
      }
      if (rows == null || !rows.moveNext()) {
        close();
        return false;
      }
      System.arraycopy(rows.current(), 0, row, 0, row.length);
      read++;
      return true;
    }

    void close() {
      Enumerator<?> open = rows;
      unopened = null;
      rows = null;
      if (open != null) {
        open.close();
      }
    }
  }

  /** One run of the match. It frees everything at its last row, on failure, and when closed. */
  private final class Output implements Enumerator<@Nullable Object[]> {
    private final DataContext context;
    private final RollDomain domain;
    private final Input left;
    private final Input master;
    private final int leftCount;
    private final int masterCount;
    private final boolean givesMaster;
    private final List<ComputedColumn> computed;
    private final MatchProfile.Run run = new MatchProfile.Run();
    private long given;
    private @Nullable MatchResult result;
    private @Nullable MatchCursor cursor;
    private @Nullable Object @Nullable [] current;

    Output(MatchPlan plan, DataContext context, Input left, Input master) {
      this.context = context;
      this.domain = plan.domain();
      this.left = left;
      this.master = master;
      this.leftCount = plan.left().types().size();
      this.masterCount = plan.master().types().size();
      this.givesMaster = plan.options().givesMasterColumns();
      this.computed = ComputedColumn.of(plan.options());
      MatchOperator operator = new MatchOperator(plan, run.context(cancelCheck(context)));
      try {
        if (streams) {
          cursor = operator.stream(left, master, Ties.STORED_ORDER);
        } else {
          result = operator.run(left, master);
          cursor = result.open();
          run.end(MatchRunner.this, result);
          warn(cursor);
        }
      } catch (RuntimeException | Error e) {
        close();
        throw e;
      }
    }

    private void warn(MatchCursor from) {
      MatchWarnings.add(context, MatchRunner.this, from.warnings());
    }

    @Override
    public boolean moveNext() {
      current = null;
      try {
        current = cursor != null && cursor.next() ? row(cursor) : null;
        return current != null;
      } finally {
        if (current == null) {
          close();
        }
      }
    }

    private @Nullable Object[] row(MatchCursor from) {
      given++;
      @Nullable Object[] row = new Object[leftCount + masterCount + computed.size()];
      for (int i = 0; i < leftCount; i++) {
        row[i] = from.left(i);
      }
      for (int i = 0; givesMaster && i < masterCount; i++) {
        row[leftCount + i] = from.master(i);
      }
      for (int i = 0; i < computed.size(); i++) {
        Object value = computed.get(i).read(from);
        row[leftCount + masterCount + i] =
            value == null
                ? null
                : cell(computed.get(i).kind(), value, scales[leftCount + masterCount + i]);
      }
      return row;
    }

    /** A value in the class of its type in {@code ComputedTypes}. */
    private Object cell(ComputedColumn.Kind kind, Object value, int scale) {
      return switch (kind) {
        case WORD, COUNT, REAL, CELL -> value;
        case SUM ->
            value instanceof Double
                ? value
                : padded(RollArithmetic.decimal((Number) value).stripTrailingZeros(), scale);
        case DISTANCE -> distance((Number) value);
      };
    }

    /**
     * Calcite tells decimals of different scales apart when it groups them, and its values may
     * exceed their type's.
     */
    private static BigDecimal padded(BigDecimal sum, int scale) {
      return sum.setScale(Math.max(scale, sum.scale()));
    }

    private Object distance(Number distance) {
      return switch (domain) {
        case FLOAT, UNTYPED -> Double.valueOf(distance.doubleValue());
        case DAYS, ORDER -> Long.valueOf(distance.longValue());
        case EXACT -> new BigDecimal(distance.toString());
        case TIME, TIMESTAMP, ELAPSED ->
            new BigDecimal(distance.toString()).setScale(3, RoundingMode.UNNECESSARY);
      };
    }

    @Override
    public @Nullable Object[] current() {
      return requireNonNull(current);
    }

    @Override
    public void reset() {
      throw new UnsupportedOperationException("A match is read once; ask for a new enumerator");
    }

    @Override
    public void close() {
      MatchCursor open = cursor;
      MatchResult held = result;
      cursor = null;
      result = null;
      try (held;
          open) {
        if (open != null && streams) {
          run.end(MatchRunner.this, open, new MatchProfile.Rows(left.read, master.read, given));
          warn(open);
        }
      } finally {
        try {
          left.close();
        } finally {
          master.close();
        }
      }
    }
  }
}
