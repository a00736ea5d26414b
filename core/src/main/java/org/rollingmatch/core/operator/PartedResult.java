package org.rollingmatch.core.operator;

import static java.util.Objects.requireNonNull;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.columnar.ColumnMatch;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.memory.MappedInts;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.parts.Parts;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.store.ColumnSpool;
import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.core.type.CellType;

/**
 * A match that is made part by part, each in memory. What the left rows got is on disk, and the
 * cells stay in the inputs' columns.
 */
final class PartedResult extends MatchResult {
  private static final List<MatchStatus> STATUSES = List.of(MatchStatus.values());
  private static final int STATUS_BITS = 3;

  /**
   * Master cells are fetched for so many rows at once, so that the processor waits for them
   * together.
   */
  private static final int AHEAD = 256;

  private final MatchPlan plan;
  private final MatchContext context;
  private final Reports reports;
  private final RowSource.Columns left;
  private final RowSource.Columns master;
  private final Runnable closeInputs;
  private final MappedInts disk;
  private final MeasureCells measureCells;
  private final ColumnSpool measureSpool;
  private List<ColumnSource> measures = List.of();

  /**
   * For each left position, one more than its winner's; or under MEASURES, than its row in their
   * spool.
   */
  private IntBuffer winners = IntBuffer.allocate(0);

  /** For each left position, if audited: its duplicates, above its status. */
  private IntBuffer audits = winners;

  /** The left position of each output row that has one; null where that is its own number. */
  private @Nullable IntBuffer leftPositions;

  private IntBuffer unused = winners;
  private long rowsOfLeft;

  /** Under TAKE alone, in place of the winners. */
  private @Nullable PartedTakes takes;

  /** For each master cell, its packed values from the output row {@link #aheadFrom} on. */
  private final long[] @Nullable [] ahead;

  private final long[] aheadFrom;
  private final long[] lastAsked;

  /** {@code closeInputs} is run when this is closed, unless {@link #run} has failed or given up. */
  PartedResult(
      MatchPlan plan,
      MatchContext context,
      Reports reports,
      RowSource.Columns left,
      RowSource.Columns master,
      Runnable closeInputs) {
    super(plan, reports);
    this.plan = plan;
    this.context = context;
    this.reports = reports;
    this.left = left;
    this.master = master;
    this.closeInputs = closeInputs;
    this.disk = new MappedInts(context);
    this.measureCells = new MeasureCells(plan);
    this.measureSpool = new ColumnSpool(measureCells.types(), context);
    this.ahead = new long[master.cells().size()][];
    this.aheadFrom = new long[ahead.length];
    this.lastAsked = new long[ahead.length];
    Arrays.fill(aheadFrom, -AHEAD);
  }

  /**
   * Returns false if the inputs cannot be cut small enough. It has then freed all that it made, as
   * it does on failure.
   */
  boolean run() {
    boolean done = false;
    try (Parts parts = new Parts(plan, context, left, master)) {
      if (plan.options().form() == MatchOptions.Form.TAKEN_ROWS) {
        takes = new PartedTakes(plan.options().join(), left.rows(), disk, context);
      } else {
        winners = disk.allocate(left.rows());
      }
      audits = disk.allocate(plan.options().audit() ? left.rows() : 0);
      if (parts.forEach(this::match)) {
        reports.nullKeys().addAll(cell -> left.cells().get(cell).hasNull(left.rows()));
        measures = measureSpool.finish().cells();
        if (takes == null) {
          listRows();
        } else {
          listRows(takes);
        }
        done = true;
      }
      return done;
    } finally {
      if (!done) {
        freeDisk();
      }
    }
  }

  private void match(Parts.Part part) {
    reports.duplicates().renumber(row -> part.leftPositions()[(int) row]);
    keep(
        part,
        new ColumnMatch(plan, context, part.left(), part.master(), reports, SharedWork.NONE).run());
  }

  private void keep(Parts.Part part, Winners found) {
    boolean measured = plan.options().form() == MatchOptions.Form.MEASURES;
    boolean audit = plan.options().audit();
    int rows = part.leftPositions().length;
    if (takes != null) {
      takes.add(part, found, audit);
    }
    Parallel.slices(
        rows,
        measured ? 1 : Parallel.parts(rows),
        (thread, from, to) -> {
          for (int i = from; i < to; i++) {
            int row = i;
            int position = part.leftPositions()[row];
            if (found.rows()[row] != Winners.NONE && measured) {
              @Nullable Object[] cells = new Object[measureCells.types().size()];
              measureCells.put(measure -> found.measure(row, measure), cells, 0);
              measureSpool.add(cells);
              winners.put(position, measureSpool.rows());
            } else if (found.rows()[row] != Winners.NONE && takes == null) {
              winners.put(position, part.masterPositions()[found.rows()[row]] + 1);
            }
            if (audit) {
              audits.put(
                  position,
                  found.duplicates(row) << STATUS_BITS | STATUSES.indexOf(found.status(row)));
            }
          }
        });
  }

  private void listRows() {
    MatchOptions.Join join = plan.options().join();
    rowsOfLeft = left.rows();
    if (!join.keeps(true) || !join.keeps(false)) {
      leftPositions = list(left.rows(), position -> join.keeps(winners.get(position) != 0));
      rowsOfLeft = leftPositions.capacity();
      reports.dropped().add(() -> left.rows() - rowsOfLeft);
    }
    if (join.addsUnusedRows()) {
      BitSet used = new BitSet();
      IntStream.range(0, left.rows()).forEach(position -> used.set(winners.get(position)));
      unused = list(master.rows(), position -> !used.get(position + 1));
    }
  }

  private void listRows(PartedTakes taken) {
    long unmatched = taken.finish();
    reports.dropped().add(() -> unmatched);
    rowsOfLeft = taken.runs().size();
    if (plan.options().join().addsUnusedRows()) {
      unused = list(master.rows(), position -> !taken.isUsed(position));
    }
  }

  private IntBuffer list(int rows, IntPredicate wanted) {
    IntBuffer positions = disk.allocate((int) IntStream.range(0, rows).filter(wanted).count());
    IntStream.range(0, rows).filter(wanted).forEach(positions::put);
    return positions;
  }

  @Override
  public long size() {
    return rowsOfLeft + unused.capacity();
  }

  @Override
  public Storage storage() {
    return Storage.IN_PARTS;
  }

  @Override
  long leftPosition(long row) {
    if (row >= rowsOfLeft) {
      return MatchCursor.NO_LEFT_ROW;
    }
    if (takes != null) {
      return takes.runs().leftOf(row);
    }
    return leftPositions == null ? row : leftPositions.get((int) row);
  }

  /** Negative if the row has no master row. */
  private int masterPosition(long row) {
    if (row >= rowsOfLeft) {
      return unused.get((int) (row - rowsOfLeft));
    }
    return takes != null ? takes.masterPosition(row) : winners.get((int) leftPosition(row)) - 1;
  }

  @Override
  @Nullable Object left(long row, int cell) {
    return row >= rowsOfLeft ? null : left.cells().get(cell).get((int) leftPosition(row));
  }

  @Override
  public Optional<ColumnSource> leftColumn(int cell) {
    return size() == left.rows() && leftPositions == null && takes == null
        ? Optional.of(left.cells().get(cell))
        : Optional.empty();
  }

  @Override
  @Nullable Object master(long row, int cell) {
    if (!plan.options().givesMasterColumns()) {
      return null;
    }
    if (row % AHEAD == 0 && row == lastAsked[cell] + 1 && plan.master().types().get(cell).packs()) {
      readAhead(row, cell);
    }
    lastAsked[cell] = row;
    long place = row - aheadFrom[cell];
    if (place >= 0 && place < AHEAD) {
      long packed = requireNonNull(ahead[cell])[(int) place];
      return packed == CellType.NOT_PACKED ? null : plan.master().types().get(cell).unpack(packed);
    }
    int position = masterPosition(row);
    return position < 0 ? null : master.cells().get(cell).get(position);
  }

  private void readAhead(long row, int cell) {
    int[] positions = new int[(int) Math.min(AHEAD, size() - row)];
    Arrays.setAll(positions, i -> masterPosition(row + i));
    long[] values = new long[AHEAD];
    if (master
        .cells()
        .get(cell)
        .pack(new ColumnSource.Batch(positions, 0, positions.length, values, 0))) {
      ahead[cell] = values;
      aheadFrom[cell] = row;
    }
  }

  @Override
  boolean matched(long row) {
    return row < rowsOfLeft && masterPosition(row) >= 0;
  }

  @Override
  MatchStatus status(long row) {
    return row >= rowsOfLeft
        ? MatchStatus.UNUSED
        : STATUSES.get(audits.get((int) leftPosition(row)) & ((1 << STATUS_BITS) - 1));
  }

  @Override
  long duplicates(long row) {
    return takes != null
        ? takes.duplicates(row)
        : Integer.toUnsignedLong(audits.get((int) leftPosition(row))) >>> STATUS_BITS;
  }

  @Override
  long rank(long row) {
    return takes != null ? takes.runs().rankOf(row) + 1L : 1;
  }

  @Override
  @Nullable Object measure(long row, int measure) {
    int spooled = masterPosition(row);
    return measureCells.get(measure, cell -> measures.get(cell).get(spooled));
  }

  private void freeDisk() {
    winners = IntBuffer.allocate(0);
    audits = winners;
    unused = winners;
    leftPositions = leftPositions == null ? null : winners;
    PartedTakes taken = takes;
    takes = null;
    try (measureSpool;
        taken) {
      disk.close();
    }
  }

  @Override
  public void close() {
    try {
      freeDisk();
    } finally {
      closeInputs.run();
    }
  }
}
