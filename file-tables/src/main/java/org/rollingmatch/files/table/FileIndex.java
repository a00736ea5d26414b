package org.rollingmatch.files.table;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.IndexCondition;
import org.h2.index.VirtualTableIndex;
import org.h2.message.DbException;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.source.TableContents;
import org.rollingmatch.h2.internal.StrictBounds;

/**
 * The only index of a file table. It gives the rows in file order, narrowed by a range of _ROWID_,
 * by the bounds on folder columns, or by the equalities that H2 passes in.
 *
 * <p>H2 tests every condition again on each row, so a cursor may give more rows than were asked
 * for.
 *
 * <p>The index claims to cover every column, so that H2 passes in the conditions on all of them.
 * Before them it lists a dummy column. H2 runs IN on an index's first column as one search for each
 * value, which would change the order of the rows, and with it the winner among duplicates.
 */
final class FileIndex extends VirtualTableIndex {
  /**
   * Searches on one set of columns visit the table's rows this many times over before a {@link
   * KeyLookup} is built for them.
   */
  private static final int SCANS_BEFORE_LOOKUP = 2;

  private static final int SAMPLE_ROWS = 2000;

  private final FileTable fileTable;
  private final TableContents contents;

  /** For each set of columns, how many rows and files its searches visited without a lookup. */
  private final Map<BitSet, Long> visited;

  private final Map<BitSet, KeyLookup> lookups;

  /** For each column, about how many distinct values it has, or 0 until that is needed. */
  private final double[] distinctEstimates;

  private final StrictBounds strict;

  /**
   * For each column, the kinds of condition that the plan has on it, as bits of {@link
   * IndexCondition}.
   */
  private final int[] conditionMasks;

  FileIndex(FileTable fileTable, TableContents contents) {
    super(fileTable, fileTable.getName(), null);
    this.fileTable = fileTable;
    this.contents = contents;
    Column dummy = new Column("_FILE_", TypeInfo.TYPE_BIGINT);
    columns =
        Stream.concat(Stream.of(dummy), Stream.of(fileTable.getColumns())).toArray(Column[]::new);
    indexColumns = IndexColumn.wrap(columns);
    distinctEstimates = new double[fileTable.getColumns().length];
    visited = new HashMap<>();
    lookups = new HashMap<>();
    strict = StrictBounds.none();
    conditionMasks = new int[0];
  }

  /**
   * A copy for one query plan. It knows that plan's conditions, and shares the lookups and
   * estimates with the original.
   */
  FileIndex(FileIndex shared, int[] conditionMasks, StrictBounds strict) {
    super(shared.fileTable, shared.getName(), null);
    fileTable = shared.fileTable;
    contents = shared.contents;
    columns = shared.columns;
    indexColumns = shared.indexColumns;
    distinctEstimates = shared.distinctEstimates;
    visited = shared.visited;
    lookups = shared.lookups;
    this.conditionMasks = conditionMasks;
    this.strict = strict;
  }

  @Override
  public int getColumnIndex(Column column) {
    return column.getColumnId() < 0 ? -1 : column.getColumnId() + 1;
  }

  @Override
  public boolean isRowIdIndex() {
    return true;
  }

  /** EXPLAIN prints this inside a comment, which the file's name must not close. */
  @Override
  public String getPlanSQL() {
    return contents.name().replace("*/", "* /");
  }

  @Override
  public double getCost(
      SessionLocal session,
      int @Nullable [] unused,
      TableFilter[] filters,
      int filter,
      @Nullable SortOrder order,
      @Nullable AllColumnsForPlan used,
      boolean select) {
    double rows = contents.files().rows();
    for (int i = 0; i < conditionMasks.length; i++) {
      if ((conditionMasks[i] & IndexCondition.EQUALITY) != 0) {
        // An estimate loads the column, so it is made only to order a join of three or more tables,
        // and never from many files.
        // Otherwise an equality is taken to leave one row.
        rows /=
            filters != null && filters.length > 2 && contents.files().count() == 1
                ? distinctValues(i)
                : Math.max(rows, 1);
      }
    }
    return 2 + rows;
  }

  /**
   * Estimates a column's distinct values from how many occur once and twice in a sample (Chao's
   * estimator).
   */
  private double distinctValues(int column) {
    if (distinctEstimates[column] == 0) {
      ColumnValues values = contents.allValues(column);
      int rows = contents.files().rows();
      Map<Value, Integer> counts = new HashMap<>();
      Random random = new Random(0);
      for (int i = 0; i < Math.min(rows, SAMPLE_ROWS); i++) {
        counts.merge(values.get(rows <= SAMPLE_ROWS ? i : random.nextInt(rows)), 1, Integer::sum);
      }
      double once = Collections.frequency(counts.values(), 1);
      double twice = Collections.frequency(counts.values(), 2);
      distinctEstimates[column] =
          Math.max(1, Math.min(rows, counts.size() + once * once / (2 * twice + 1)));
    }
    return distinctEstimates[column];
  }

  @Override
  public Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
    SearchRow low = reverse ? last : first;
    SearchRow high = reverse ? first : last;
    for (int i = strict.notNull().nextSetBit(0);
        low != null && i >= 0;
        i = strict.notNull().nextSetBit(i + 1)) {
      if (ValueNull.INSTANCE.equals(low.getValue(i))) {
        return new FileCursor(fileTable, null, reverse);
      }
    }
    // _ROWID_ counts from 1, and a key of 0 sets no bound.
    int rows = contents.files().rows();
    int from = low == null || low.getKey() <= 0 ? 0 : (int) Math.min(low.getKey() - 1, rows);
    int to = high == null || high.getKey() <= 0 ? rows : (int) Math.min(high.getKey(), rows);
    BitSet keyColumns =
        low != null && high != null && to - from > 1 ? keyColumns(low, high) : new BitSet();
    KeyLookup lookup = lookup(session, keyColumns);
    KeyLookup.Bucket bucket = lookup == null ? null : lookup.find(session, requireNonNull(low));
    if (bucket != null) {
      return new FileCursor(fileTable, bucket.rows(), reverse, bucket.from(), bucket.to());
    }
    FileBounds bounds = new FileBounds(session, contents, low, high, strict);
    int[] ranges = bounds.ranges(from, to);
    if (!keyColumns.isEmpty()) {
      visited.merge(keyColumns, bounds.cost(ranges), Long::sum);
    }
    return new FileCursor(fileTable, null, reverse, ranges);
  }

  /** The columns whose two bounds are equal. */
  private BitSet keyColumns(SearchRow low, SearchRow high) {
    BitSet keyColumns = new BitSet();
    for (int i = 0; i < distinctEstimates.length; i++) {
      Value value = low.getValue(i);
      keyColumns.set(i, value != null && value.equals(high.getValue(i)));
    }
    return keyColumns;
  }

  /** The lookup on some columns. Null while it is not yet worth building. */
  private @Nullable KeyLookup lookup(SessionLocal session, BitSet keyColumns) {
    KeyLookup lookup = lookups.get(keyColumns);
    if (lookup == null
        && !keyColumns.isEmpty()
        && visited.getOrDefault(keyColumns, 0L)
            >= (long) SCANS_BEFORE_LOOKUP * contents.files().rows()) {
      try {
        lookup = new KeyLookup(session, fileTable, contents, keyColumns.stream().toArray());
      } catch (MatchException e) {
        throw DbException.convert(e.toSqlException());
      }
      lookups.put(keyColumns, lookup);
    }
    return lookup;
  }
}
