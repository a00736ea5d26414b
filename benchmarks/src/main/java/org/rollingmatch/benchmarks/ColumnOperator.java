package org.rollingmatch.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.rollingmatch.benchmarks.Workload.Input;
import org.rollingmatch.benchmarks.Workload.Match;
import org.rollingmatch.benchmarks.Workload.Types;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/**
 * Our operator on columns in memory. Planning, coding the keys, checking order, sorting and
 * gathering the payload are all on the clock.
 */
final class ColumnOperator {
  private final Workload workload;
  private final List<CellType> types;
  private final List<StoredColumn> left;
  private final List<StoredColumn> master;
  private final long[] payload;

  private ColumnOperator(Workload workload) {
    this.workload = workload;
    types =
        List.of(
            workload.types() == Types.NUMBERS ? JavaCell.LONG : JavaCell.STRING,
            workload.types() == Types.TEXT_KEY_AND_TIMESTAMP ? JavaCell.TIMESTAMP : JavaCell.LONG);
    left = columns(workload.left());
    master = columns(workload.master());
    payload = IntStream.range(0, workload.master().rows()).mapToLong(workload.payload()).toArray();
  }

  static void time(Bench bench, Workload workload, Reference reference) throws Exception {
    if (bench.wants(Bench.OURS)) {
      ColumnOperator operator = new ColumnOperator(workload);
      if (Arrays.hashCode(operator.winners()) != reference.rowHash()) {
        throw new IllegalStateException(workload.name() + ": a left row has the wrong winner");
      }
      bench.time(workload.name(), Bench.OURS, reference.checksum(), operator::checksum);
    }
  }

  private List<StoredColumn> columns(Input input) {
    Object[] cells = new Object[input.rows()];
    Arrays.setAll(cells, row -> workload.key(input, row));
    StoredColumn keys = StoredColumn.ofCells(types.get(0), cells);
    Arrays.setAll(cells, row -> workload.time(input, row));
    return List.of(keys, StoredColumn.ofCells(types.get(1), cells));
  }

  private int[] winners() {
    boolean near = workload.match() == Match.NEAR;
    Limit back = near ? Limit.parse("" + Workload.BACK_LIMIT).orElseThrow() : Limit.NONE;
    Limit forward = near ? Limit.parse("" + Workload.FORWARD_LIMIT).orElseThrow() : Limit.NONE;
    Field roll = new Field(1, "t");
    MatchPlan plan =
        new MatchPlan(
            MatchOptions.of(
                MatchOptions.Join.LEFT, near ? Direction.NEAREST : Direction.BACK, false),
            List.of(new MatchPlan.Key(0, 0, MatchPlan.NullKeys.DISTINCT, "k")),
            new MatchPlan.Left(types, roll, back, forward, OptionalInt.empty()),
            new MatchPlan.Master("m", types, roll, Optional.empty(), List.of()),
            Optional.empty(),
            MatchPlan.Spelling.CLAUSE);
    return new MatchOperator(plan, MatchContext.shared(() -> {})).match(left, master).rows();
  }

  private Checksum checksum() {
    int[] winners = winners();
    long matched = 0;
    long sum = 0;
    for (int winner : winners) {
      if (winner >= 0) {
        matched++;
        sum += payload[winner];
      }
    }
    return new Checksum(winners.length, matched, sum);
  }
}
