package org.rollingmatch.files.table;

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

/**
 * The only way into a file table: its rows in file order, narrowed by any equalities that H2
 * offers.
 *
 * <p>H2 tests every condition again on each row, so a cursor may give more rows than were asked
 * for. The first index column is a dummy. That keeps H2 from running IN as one search for each
 * value, which would change the order of rows, and with it the winner among duplicates.
 */
final class FileIndex extends VirtualTableIndex {
  /** A set of columns is scanned this often before a lookup is worth building. */
  private static final int SCANS_BEFORE_LOOKUP = 2;

  private static final int SAMPLE_ROWS = 2000;

  private final FileTable fileTable;
  private final FileContents contents;
  private final Map<BitSet, Integer> scanCounts;
  private final Map<BitSet, KeyLookup> lookups;
  private final double[] distinctEstimates;

  /** The columns in which a search for NULL finds nothing. */
  private final BitSet nullRejecting;

  /** For each column, the kinds of condition that the plan has on it. */
  private final int[] conditionMasks;

  FileIndex(FileTable file, FileContents contents) {
    super(file, file.getName(), null);
    this.fileTable = file;
    this.contents = contents;
    Column dummy = new Column("_FILE_", TypeInfo.TYPE_BIGINT);
    columns = Stream.concat(Stream.of(dummy), Stream.of(file.getColumns())).toArray(Column[]::new);
    indexColumns = IndexColumn.wrap(columns);
    distinctEstimates = new double[file.getColumns().length];
    scanCounts = new HashMap<>();
    lookups = new HashMap<>();
    nullRejecting = new BitSet();
    conditionMasks = new int[0];
  }

  /** The same index for one plan. */
  FileIndex(FileIndex shared, int[] masks, BitSet strict) {
    super(shared.fileTable, shared.getName(), null);
    fileTable = shared.fileTable;
    contents = shared.contents;
    columns = shared.columns;
    indexColumns = shared.indexColumns;
    distinctEstimates = shared.distinctEstimates;
    scanCounts = shared.scanCounts;
    lookups = shared.lookups;
    this.conditionMasks = masks;
    this.nullRejecting = strict;
  }

  @Override
  public int getColumnIndex(Column column) {
    return column.getColumnId() < 0 ? -1 : column.getColumnId() + 1;
  }

  @Override
  public boolean isRowIdIndex() {
    return true;
  }

  @Override
  public String getPlanSQL() {
    return contents.fileName().replace("*/", "* /");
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
    double rows = contents.rows();
    for (int i = 0; i < conditionMasks.length; i++) {
      if ((conditionMasks[i] & IndexCondition.EQUALITY) != 0) {
        // Only the order of a join depends on the estimate, and making one loads the column.
        rows /= filters != null && filters.length > 2 ? distinctValues(i) : Math.max(rows, 1);
      }
    }
    return 2 + rows;
  }

  /** Estimates from the values that a sample holds once and twice (Chao's estimator). */
  private double distinctValues(int column) {
    if (distinctEstimates[column] == 0) {
      ColumnValues values = fileTable.values(column);
      int rows = contents.rows();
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
    for (int i = nullRejecting.nextSetBit(0);
        low != null && i >= 0;
        i = nullRejecting.nextSetBit(i + 1)) {
      if (ValueNull.INSTANCE.equals(low.getValue(i))) {
        return new FileCursor(fileTable, null, 0, 0, reverse);
      }
    }
    // _ROWID_ counts from 1, and a key of 0 sets no bound.
    int rows = contents.rows();
    int from = low == null || low.getKey() <= 0 ? 0 : (int) Math.min(low.getKey() - 1, rows);
    int to = high == null || high.getKey() <= 0 ? rows : (int) Math.min(high.getKey(), rows);
    if (low != null && high != null && to - from > 1) {
      KeyLookup lookup = lookup(session, low, high);
      KeyLookup.Bucket bucket = lookup == null ? null : lookup.find(session, low);
      if (bucket != null) {
        return new FileCursor(fileTable, bucket.rows(), bucket.from(), bucket.to(), reverse);
      }
    }
    return new FileCursor(fileTable, null, from, to, reverse);
  }

  private @Nullable KeyLookup lookup(SessionLocal session, SearchRow low, SearchRow high) {
    BitSet pinned = new BitSet();
    for (int i = 0; i < distinctEstimates.length; i++) {
      Value value = low.getValue(i);
      pinned.set(i, value != null && value.equals(high.getValue(i)));
    }
    KeyLookup lookup = lookups.get(pinned);
    if (lookup == null
        && !pinned.isEmpty()
        && scanCounts.merge(pinned, 1, Integer::sum) > SCANS_BEFORE_LOOKUP) {
      try {
        lookup = new KeyLookup(session, fileTable, contents, pinned.stream().toArray());
      } catch (MatchException e) {
        throw DbException.convert(e.toSqlException());
      }
      lookups.put(pinned, lookup);
    }
    return lookup;
  }
}
