package org.rollingmatch.core.columnar;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.store.ReadAhead;
import org.rollingmatch.core.store.StoredColumn;

/**
 * The rows of columns in order of key code and roll value, for a {@code RowScan}. After its own
 * cells, each row has its key code.
 *
 * <p>That order jumps about in the columns, and each read may miss the processor's cache, so only
 * the cells that the scan looks at are fetched.
 */
final class GroupedRows implements RowStream {
  private final KeyGroups groups;
  private final List<StoredColumn> columns;
  private final RowLayout layout;
  private final MatchContext context;
  private final int[] fetched;

  /**
   * Whether the groups hold the roll column's own packed values, so that it need not be fetched.
   */
  private final boolean rollIsSorted;

  private final BucketSorter sorter = new BucketSorter();
  private final ReadAhead ahead = new ReadAhead();

  /**
   * All cells of the current key's first row. Later rows copy from it each cell that is not
   * fetched. The scan reads only the keys among those, to name them in a message, and a key's rows
   * share them.
   */
  private @Nullable Object[] first = {};

  private int key = -1;
  private int place;

  /**
   * Sorts each key as it is reached.
   *
   * @param packedValues the packed roll values that were grouped
   * @param scanned the cells that the scan looks at
   */
  GroupedRows(
      KeyGroups groups,
      long[] packedValues,
      List<StoredColumn> columns,
      IntStream scanned,
      RowLayout layout,
      MatchContext context) {
    this.groups = groups;
    this.columns = columns;
    this.layout = layout;
    this.context = context;
    this.rollIsSorted = columns.get(layout.roll()).packedValues() == packedValues;
    this.fetched =
        IntStream.concat(scanned.filter(cell -> cell >= 0), IntStream.of(layout.roll()))
            .filter(cell -> !rollIsSorted || cell != layout.roll())
            .distinct()
            .toArray();
  }

  static int keyCode(Row row) {
    return (Integer) requireNonNull(row.cell(row.cells().length - 1));
  }

  @Override
  public @Nullable Row next() {
    if (place == groups.rows().length) {
      return null;
    } else if (place == groups.starts()[key + 1]) {
      startKey();
    }
    context.poll(place);
    int position = groups.rows()[place];
    @Nullable Object[] cells = first.clone();
    for (int cell : fetched) {
      ahead.read(columns.get(cell).packedValues(), groups.rows(), place);
      cells[cell] = columns.get(cell).get(position);
    }
    if (rollIsSorted) {
      cells[layout.roll()] = columns.get(layout.roll()).type().unpack(groups.values()[place]);
    }
    place++;
    return layout.row(position, cells);
  }

  private void startKey() {
    do {
      key++;
    } while (groups.starts()[key + 1] == place);
    groups.sort(key, sorter);
    first = new Object[columns.size() + 1];
    for (int cell = 0; cell < columns.size(); cell++) {
      first[cell] = columns.get(cell).get(groups.rows()[place]);
    }
    first[columns.size()] = key;
  }
}
