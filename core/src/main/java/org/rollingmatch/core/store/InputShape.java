package org.rollingmatch.core.store;

import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.Contributors;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.SideLimit;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.core.window.MeasureFormat;

/**
 * What a match does with the cells of one input, and the memory that this takes for each row.
 *
 * @param scanned the cells that the match scans
 * @param coded the cells whose distinct values go into a dictionary
 * @param workingBytes those that are needed only while the match runs
 * @param resultBytes those that are needed until its result is closed
 */
public record InputShape(
    List<CellType> types,
    Set<Integer> scanned,
    Set<Integer> coded,
    int workingBytes,
    int resultBytes) {
  /** A sorted roll value and its position, and a count of duplicates. */
  private static final int SORT_BYTES = 16;

  /** A left row's share of a dictionary of longs, if few keys repeat. */
  private static final int DICTIONARY_BYTES = 32;

  /** A roll value that does not pack is sorted as an object. */
  private static final int OBJECT_BYTES = 96;

  public static InputShape left(MatchPlan plan) {
    IntStream limits =
        Stream.of(Side.values())
            .mapToInt(side -> new SideLimit(plan.left(), plan.domain(), side).cell());
    IntStream others =
        IntStream.concat(
            limits,
            IntStream.concat(
                IntStream.of(plan.left().roll().index()), plan.left().leftCondition().stream()));
    Set<Integer> keys = plan.keys().stream().map(MatchPlan.Key::left).collect(Collectors.toSet());
    return new InputShape(
        plan.left().types(),
        scanned(plan, plan.left().types(), MatchPlan.Key::left, others),
        keys,
        workingBytes(plan)
            + (keys.stream().anyMatch(cell -> plan.left().types().get(cell).packs())
                ? DICTIONARY_BYTES
                : 0),
        resultBytes(plan));
  }

  public static InputShape master(MatchPlan plan) {
    IntStream others =
        IntStream.concat(IntStream.of(plan.master().roll().index()), plan.masterCellsBesideRoll());
    int carried = Long.BYTES * (int) Math.min(2, plan.window().cells().distinct().count());
    return new InputShape(
        plan.master().types(),
        scanned(plan, plan.master().types(), MatchPlan.Key::master, others),
        Set.of(),
        workingBytes(plan) + carried,
        0);
  }

  private static Set<Integer> scanned(
      MatchPlan plan, List<CellType> types, ToIntFunction<MatchPlan.Key> side, IntStream others) {
    IntStream cells =
        plan.pairTest().isPresent()
            ? IntStream.range(0, types.size())
            : IntStream.concat(
                Stream.concat(plan.keys().stream(), plan.rollFields().stream()).mapToInt(side),
                others);
    return cells.filter(cell -> cell >= 0).boxed().collect(Collectors.toSet());
  }

  /** A second key needs the codes of each and of their pair. */
  private static int workingBytes(MatchPlan plan) {
    boolean asLongs =
        plan.rollFields().isEmpty()
            && Stream.of(plan.left().rollType(), plan.master().rollType())
                .allMatch(type -> type.packs() || type.kind() == ValueKind.ZONED_TIMESTAMP);
    ValueKind kind = plan.left().rollType().kind();
    boolean asStored =
        kind == plan.master().rollType().kind()
            && plan.left().rollType().packs()
            && kind != ValueKind.FLOAT;
    return SORT_BYTES
        + Long.BYTES * (plan.keys().size() > 1 ? 4 : 1)
        + (!asLongs ? OBJECT_BYTES : asStored ? 0 : Long.BYTES);
  }

  /**
   * A winner, an audit, an output row's positions, and any window. A measure that is no long is an
   * object.
   */
  private static int resultBytes(MatchPlan plan) {
    boolean keepsAll = plan.options().join() == MatchOptions.Join.LEFT;
    int bytes =
        Integer.BYTES
            + (plan.options().audit() ? 8 : 0)
            + (keepsAll ? 0 : 8)
            + (plan.options().form() == MatchOptions.Form.CLOSEST_ROW ? 0 : 20);
    for (MeasureFormat format : MeasureFormat.of(plan)) {
      bytes +=
          format == MeasureFormat.EXACT_SUM || plan.contributors() != Contributors.WINDOW
              ? 48
              : Long.BYTES;
    }
    return bytes;
  }

  /**
   * The bytes for each row of some columns, of which those that are shared and not scanned stay
   * where they are.
   */
  public long bytesPerRow(List<ColumnSource> columns) {
    long bytes = (long) workingBytes + resultBytes;
    for (int cell = 0; cell < columns.size(); cell++) {
      ColumnSource column = columns.get(cell);
      bytes +=
          !column.isShared() || (scanned.contains(cell) && types.get(cell).packs())
              ? Long.BYTES
              : 0;
      bytes += column.isShared() && coded.contains(cell) ? column.heapPerRow() : 0;
    }
    return bytes;
  }
}
