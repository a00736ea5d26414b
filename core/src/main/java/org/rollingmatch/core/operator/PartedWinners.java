package org.rollingmatch.core.operator;

import java.nio.IntBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.memory.MappedInts;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.parts.Parts;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.store.ColumnSpool;
import org.rollingmatch.core.store.Parallel;

/** The {@link PartedRows} of a match that gives each left row at most once. */
final class PartedWinners implements PartedRows {
  private final MatchOptions options;
  private final MappedInts disk;
  private final MeasureCells measureCells;
  private final ColumnSpool measureSpool;
  private List<ColumnSource> measures = List.of();

  /**
   * For each left position, one more than its winner's; or under MEASURES, than its row in their
   * spool.
   */
  private final IntBuffer winners;

  /** For each left position, if audited. */
  private final IntBuffer duplicates;

  /** The left position of each row; null where that is its own number. */
  private @Nullable IntBuffer leftPositions;

  PartedWinners(MatchPlan plan, int leftRows, MappedInts disk, MatchContext context) {
    this.options = plan.options();
    this.disk = disk;
    this.winners = disk.allocate(leftRows);
    this.duplicates = disk.allocate(options.audit() ? leftRows : 0);
    this.measureCells = new MeasureCells(plan);
    this.measureSpool = new ColumnSpool(measureCells.types(), context);
  }

  @Override
  public void add(Parts.Part part, Winners found) {
    boolean measured = options.form() == MatchOptions.Form.MEASURES;
    int rows = part.leftPositions().length;
    Parallel.slices(
        rows,
        measured ? 1 : Parallel.parts(rows),
        (thread, from, to) -> {
          for (int row = from; row < to; row++) {
            int position = part.leftPositions()[row];
            int winner = found.rows()[row];
            if (winner != Winners.NONE) {
              winners.put(
                  position, 1 + (measured ? spool(found, row) : part.masterPositions()[winner]));
            }
            if (options.audit()) {
              duplicates.put(position, found.duplicates(row));
            }
          }
        });
  }

  /** Returns the row of the spool that has a left row's measures. */
  private int spool(Winners found, int row) {
    @Nullable Object[] cells = new Object[measureCells.types().size()];
    measureCells.put(measure -> found.measure(row, measure), cells, 0);
    measureSpool.add(cells);
    return measureSpool.rows() - 1;
  }

  @Override
  public void finish() {
    measures = measureSpool.finish().cells();
    MatchOptions.Join join = options.join();
    if (!isWholeLeft()) {
      leftPositions =
          disk.list(winners.capacity(), position -> join.keeps(winners.get(position) != 0));
    }
  }

  @Override
  public long size() {
    return (leftPositions == null ? winners : leftPositions).capacity();
  }

  @Override
  public long unmatched() {
    return IntStream.range(0, winners.capacity())
        .filter(position -> winners.get(position) == 0)
        .count();
  }

  @Override
  public boolean isWholeLeft() {
    return options.join().keeps(true) && options.join().keeps(false);
  }

  @Override
  public int leftPosition(long row) {
    return leftPositions == null ? (int) row : leftPositions.get((int) row);
  }

  @Override
  public int masterPosition(long row) {
    return winners.get(leftPosition(row)) - 1;
  }

  @Override
  public BitSet used() {
    BitSet used = new BitSet();
    IntStream.range(0, winners.capacity())
        .map(position -> winners.get(position) - 1)
        .filter(winner -> winner >= 0)
        .forEach(used::set);
    return used;
  }

  @Override
  public long duplicates(long row) {
    return duplicates.get(leftPosition(row));
  }

  @Override
  public long rank(long row) {
    return 1;
  }

  @Override
  public @Nullable Object measure(long row, int measure) {
    int spooled = masterPosition(row);
    return measureCells.get(measure, cell -> measures.get(cell).get(spooled));
  }

  @Override
  public void close() {
    measureSpool.close();
  }
}
