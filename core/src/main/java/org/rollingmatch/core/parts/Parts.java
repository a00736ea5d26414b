package org.rollingmatch.core.parts;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MappedInts;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ColumnSource.Batch;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.store.ColumnStore;
import org.rollingmatch.core.store.InputShape;
import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.store.SharedWork;
import org.rollingmatch.core.store.StoredColumn;

/** Two inputs, cut into parts. Closing it frees its disk. */
public final class Parts implements AutoCloseable {
  private static final int MOST_PARTS = 1 << 13;
  private static final int SAMPLES = 1 << 17;

  /**
   * The positions of a part's rows in the inputs, and their scanned cells. Duplicates are in stored
   * order.
   */
  public record Part(
      int[] leftPositions,
      int[] masterPositions,
      List<StoredColumn> left,
      List<StoredColumn> master) {}

  /** An input's positions, part after part. */
  private record Positions(IntBuffer all, int[] starts) {
    int[] of(int part) {
      int[] positions = new int[starts[part + 1] - starts[part]];
      all.get(starts[part], positions);
      return positions;
    }
  }

  private final MatchPlan plan;
  private final MatchContext context;
  private final Input left;
  private final Input master;
  private final MappedInts disk;

  /**
   * The bytes that a part should take: half of what is free, since a slice has further rows and
   * others use the budget too.
   */
  private final long room;

  public Parts(
      MatchPlan plan,
      MatchContext context,
      RowSource.Columns leftColumns,
      RowSource.Columns masterColumns) {
    this.plan = plan;
    this.context = context;
    this.left =
        new Input(
            leftColumns, InputShape.left(plan), new ArrayList<>(), plan.left().roll().index());
    this.master =
        new Input(
            masterColumns,
            InputShape.master(plan),
            new ArrayList<>(),
            plan.master().roll().index());
    this.disk = new MappedInts(context);
    this.room = (context.budget().limit() - context.budget().reserved()) / 2;
    for (MatchPlan.Key key : plan.keys()) {
      boolean packed = left.hasLongs(key.left(), true) && master.hasLongs(key.master(), true);
      if (packed
          || (plan.left().types().get(key.left()).hashes()
              && plan.master().types().get(key.master()).hashes())) {
        left.keys().add(new Input.Key(key.left(), packed));
        master.keys().add(new Input.Key(key.master(), packed));
      }
    }
  }

  /** Gives each part that has left rows to a matcher. Returns false if some part is too large. */
  public boolean forEach(Consumer<Part> matcher) {
    int[][] leftCounts = PartPlan.BY_CLASS.count(left, context);
    int[][] masterCounts = PartPlan.BY_CLASS.count(master, context);
    Optional<PartPlan> found = room <= 0 ? Optional.empty() : plan(bytes(leftCounts, masterCounts));
    if (found.isEmpty() || found.get().parts() > MOST_PARTS) {
      return false;
    }
    PartPlan parts = found.get();
    leftCounts = parts.hasSlices() ? parts.count(left, context) : parts.count(leftCounts);
    masterCounts = parts.hasSlices() ? parts.count(master, context) : parts.count(masterCounts);
    return Arrays.stream(bytes(leftCounts, masterCounts)).allMatch(bytes -> bytes <= 2 * room)
        && forEach(
            parts, place(parts, left, leftCounts), place(parts, master, masterCounts), matcher);
  }

  private long[] bytes(int[][] leftCounts, int[][] masterCounts) {
    long leftBytes = left.bytesPerRow();
    long masterBytes = master.bytesPerRow();
    return IntStream.range(0, leftCounts[0].length)
        .mapToLong(
            part -> leftBytes * sum(leftCounts, part) + masterBytes * sum(masterCounts, part))
        .toArray();
  }

  private static int sum(int[][] counts, int part) {
    return Stream.of(counts).mapToInt(ofThread -> ofThread[part]).sum();
  }

  /** Empty if a class is too large and cannot be sliced. */
  private Optional<PartPlan> plan(long[] classBytes) {
    long[][] cuts = new long[PartPlan.CLASSES][0];
    if (Arrays.stream(classBytes).allMatch(bytes -> bytes <= room)) {
      return Optional.of(PartPlan.of(classBytes, room, cuts, true));
    }
    boolean packed = left.hasLongs(left.roll(), true) && master.hasLongs(master.roll(), true);
    if (!canSlice(packed)) {
      return Optional.of(PartPlan.of(classBytes, room, cuts, true))
          .filter(whole -> Arrays.stream(classBytes).allMatch(bytes -> bytes <= 2 * room));
    }
    Map<Integer, LongStream.Builder> samples = new HashMap<>();
    Stream.of(left, master).forEach(input -> sample(input, packed, samples));
    samples.forEach(
        (each, sampled) -> {
          long[] sorted = sampled.build().sorted().toArray();
          long slices = Math.min(MOST_PARTS, (classBytes[each] + room - 1) / room);
          cuts[each] =
              LongStream.range(1, slices)
                  .map(slice -> sorted[(int) (slice * sorted.length / slices)])
                  .distinct()
                  .toArray();
        });
    return Optional.of(PartPlan.of(classBytes, room, cuts, packed));
  }

  /**
   * Whether a slice needs only the {@link Borders} of the rows outside it, and the longs of both
   * inputs are on one scale.
   */
  private boolean canSlice(boolean packed) {
    return Borders.suffice(plan)
        && plan.rollFields().isEmpty()
        && plan.left().rollType().kind() == plan.master().rollType().kind()
        && (packed
            || (left.columns()
                    .cells()
                    .get(left.roll())
                    .scale()
                    .equals(master.columns().cells().get(master.roll()).scale())
                && left.hasLongs(left.roll(), false)
                && master.hasLongs(master.roll(), false)));
  }

  /**
   * Adds the roll values of some rows to those of their classes. Each input gives its share of the
   * bytes.
   */
  private void sample(Input input, boolean packed, Map<Integer, LongStream.Builder> samples) {
    double all =
        (double) left.rows() * (double) left.bytesPerRow()
            + (double) master.rows() * (double) master.bytesPerRow();
    double share = (double) input.rows() * (double) input.bytesPerRow() / all;
    int count = (int) (share * Math.min(SAMPLES, 4.0 * (left.rows() + master.rows())));
    SplittableRandom random = new SplittableRandom(0);
    int[] positions =
        IntStream.range(0, count).map(i -> random.nextInt(input.rows())).sorted().toArray();
    Batch batch = new Batch(positions, 0, count, new long[count], 0);
    int[] classes = new int[count];
    input.classify(batch, classes);
    input.rolls(batch, packed);
    for (int i = 0; i < count; i++) {
      samples.computeIfAbsent(classes[i], absent -> LongStream.builder()).add(batch.into()[i]);
    }
  }

  /** A counting sort of the positions by part, which turns the counts into places. */
  private Positions place(PartPlan parts, Input input, int[][] next) {
    int[] starts = Parallel.toPlaces(next);
    IntBuffer all = disk.allocate(input.rows());
    parts.forEach(
        input,
        context,
        (thread, from, count, found) -> {
          int[] places = next[thread];
          for (int i = 0; i < count; i++) {
            all.put(places[found[i]]++, from + i);
          }
        });
    return new Positions(all, starts);
  }

  private boolean forEach(
      PartPlan parts, Positions ofLeft, Positions ofMaster, Consumer<Part> matcher) {
    for (int each = 0, done = -1; each < PartPlan.CLASSES; each++) {
      int first = parts.firstPart()[each];
      if (first > done
          && !forEachSlice(
              first,
              parts.cuts()[each].length + 1,
              parts.packedRolls(),
              ofLeft,
              ofMaster,
              matcher)) {
        return false;
      }
      done = first;
    }
    return true;
  }

  /** A part of whole classes is one slice, with nothing outside it. */
  private boolean forEachSlice(
      int first,
      int slices,
      boolean packed,
      Positions ofLeft,
      Positions ofMaster,
      Consumer<Part> matcher) {
    int[][] above = new int[slices][0];
    long held = 0;
    for (int slice = slices - 2; slice >= 0 && needs(Side.FORWARD); slice--) {
      int[] higher = joined(ofMaster.of(first + slice + 1), above[slice + 1]);
      try (ColumnStore rows = new ColumnStore(master.shape(), context)) {
        if (held > room || !rows.load(master.at(higher), SharedWork.NONE)) {
          return false;
        }
        above[slice] = borders(higher, rows, Side.BACK, packed);
        held += (long) Integer.BYTES * above[slice].length;
      }
    }
    int[] below = {};
    for (int slice = 0; slice < slices; slice++) {
      int[] leftPositions = ofLeft.of(first + slice);
      int[] own = joined(below, ofMaster.of(first + slice));
      int[] masterPositions = joined(own, above[slice]);
      boolean passesOn = slice + 1 < slices && needs(Side.BACK);
      if (leftPositions.length == 0 && !passesOn) {
        continue;
      }
      try (ColumnStore leftRows = new ColumnStore(left.shape(), context);
          ColumnStore masterRows = new ColumnStore(master.shape(), context)) {
        if (!leftRows.load(left.at(leftPositions), SharedWork.NONE)
            || !masterRows.load(master.at(masterPositions), SharedWork.NONE)) {
          return false;
        }
        if (leftPositions.length > 0) {
          matcher.accept(
              new Part(leftPositions, masterPositions, leftRows.columns(), masterRows.columns()));
        }
        below = passesOn ? borders(own, masterRows, Side.FORWARD, packed) : below;
      }
    }
    return true;
  }

  /**
   * Whether the master rows on one side of a left row matter. A status and ENDS tell whether there
   * are any.
   */
  private boolean needs(Side side) {
    return plan.options().reaches(side)
        || plan.options().ends().isPresent()
        || context.needsStatuses(plan.options());
  }

  private static int[] joined(int[] first, int[] second) {
    if (first.length == 0 || second.length == 0) {
      return first.length == 0 ? second : first;
    }
    int[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /**
   * Of some master rows, which are the first in a store, those that left rows on one side of them
   * need.
   */
  private int[] borders(int[] positions, ColumnStore rows, Side side, boolean packed) {
    long[] rolls = new long[positions.length];
    master.rolls(rows.columns().get(master.roll()), new Batch(0, rolls.length, rolls), packed);
    return Borders.of(plan, rows.columns(), rolls, side).map(row -> positions[row]).toArray();
  }

  @Override
  public void close() {
    disk.close();
  }
}
