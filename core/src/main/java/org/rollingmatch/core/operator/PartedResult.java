package org.rollingmatch.core.operator;

import static java.util.Objects.requireNonNull;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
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
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.core.type.CellType;

/**
 * A match that is made part by part, each in memory. What the left rows got is on disk, and the
 * cells stay in the inputs' columns.
 */
final class PartedResult extends MatchResult {
  private static final List<MatchStatus> STATUSES = List.of(MatchStatus.values());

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

  /** Null once the disk is freed, which must then not be read. */
  private @Nullable PartedRows rows;

  private long rowsOfLeft;

  /** For each left position, if audited. */
  private IntBuffer statuses = IntBuffer.allocate(0);

  private IntBuffer unused = statuses;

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
    MatchOptions options = plan.options();
    boolean done = false;
    try (Parts parts = new Parts(plan, context, left, master)) {
      rows =
          options.form() == MatchOptions.Form.TAKEN_ROWS
              ? new PartedTakes(options, left.rows(), disk, context)
              : new PartedWinners(plan, left.rows(), disk, context);
      statuses = disk.allocate(options.audit() ? left.rows() : 0);
      if (parts.forEach(this::match)) {
        finish();
        done = true;
      }
      return done;
    } finally {
      if (!done) {
        freeDisk();
      }
    }
  }

  private PartedRows rows() {
    return requireNonNull(rows, "The match is closed");
  }

  private void match(Parts.Part part) {
    int[] positions = part.leftPositions();
    reports.duplicates().renumber(row -> positions[(int) row]);
    Winners found =
        new ColumnMatch(plan, context, part.left(), part.master(), reports, SharedWork.NONE).run();
    rows().add(part, found);
    for (int row = 0; plan.options().audit() && row < positions.length; row++) {
      statuses.put(positions[row], STATUSES.indexOf(found.status(row)));
    }
  }

  private void finish() {
    rows().finish();
    rowsOfLeft = rows().size();
    reports.nullKeys().addAll(cell -> left.cells().get(cell).hasNull(left.rows()));
    reports.dropped().add(rows()::unmatched);
    if (plan.options().join().addsUnusedRows()) {
      BitSet used = rows().used();
      unused = disk.list(master.rows(), position -> !used.get(position));
    }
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
    return row < rowsOfLeft ? rows().leftPosition(row) : MatchCursor.NO_LEFT_ROW;
  }

  /** Negative if the row has no master row. */
  private int masterPosition(long row) {
    return row < rowsOfLeft ? rows().masterPosition(row) : unused.get((int) (row - rowsOfLeft));
  }

  @Override
  @Nullable Object left(long row, int cell) {
    return row >= rowsOfLeft ? null : left.cells().get(cell).get((int) leftPosition(row));
  }

  @Override
  public Optional<ColumnSource> leftColumn(int cell) {
    return size() == rowsOfLeft && rows().isWholeLeft()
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
        : STATUSES.get(statuses.get(rows().leftPosition(row)));
  }

  @Override
  long duplicates(long row) {
    return rows().duplicates(row);
  }

  @Override
  long rank(long row) {
    return rows().rank(row);
  }

  @Override
  @Nullable Object measure(long row, int measure) {
    return rows().measure(row, measure);
  }

  private void freeDisk() {
    PartedRows open = rows;
    rows = null;
    statuses = IntBuffer.allocate(0);
    unused = statuses;
    try (open) {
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
