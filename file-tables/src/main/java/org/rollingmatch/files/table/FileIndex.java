package org.rollingmatch.files.table;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.IndexCondition;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.TableFilter;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.source.TableContents;
import org.rollingmatch.h2.internal.StrictBounds;
import org.rollingmatch.h2.lookup.Key;
import org.rollingmatch.h2.lookup.Lookups;
import org.rollingmatch.h2.lookup.NumberedTable;
import org.rollingmatch.h2.lookup.SearchIndex;

/**
 * The only index of a file table. It gives the rows in file order, narrowed by a range of _ROWID_,
 * by the bounds on folder columns, or by the equalities that H2 passes in.
 */
final class FileIndex extends SearchIndex implements NumberedTable {

  private static final int SAMPLE_ROWS = 2000;

  private final FileTable fileTable;
  private final TableContents contents;

  /** For each column, about how many distinct values it has, or 0 until that is needed. */
  private final double[] distinctEstimates;

  private final StrictBounds strict;

  /**
   * For each column, the kinds of condition that the plan has on it, as bits of {@link
   * IndexCondition}.
   */
  private final int[] conditionMasks;

  FileIndex(FileTable fileTable, TableContents contents) {
    super(fileTable, allColumns(fileTable));
    this.fileTable = fileTable;
    this.contents = contents;
    distinctEstimates = new double[fileTable.getColumns().length];

    strict = StrictBounds.none();
    conditionMasks = new int[0];
  }

  /**
   * A copy for one query plan. It knows that plan's conditions, and shares the estimates with the
   * original.
   */
  FileIndex(FileIndex shared, int[] conditionMasks, StrictBounds strict) {
    super(shared.fileTable, null);
    fileTable = shared.fileTable;
    contents = shared.contents;
    columns = shared.columns;
    indexColumns = shared.indexColumns;
    distinctEstimates = shared.distinctEstimates;

    this.conditionMasks = conditionMasks;
    this.strict = strict;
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
    Key key = new Key().addBounds(session, low, high, strict.notNull(), column -> column);
    if (key.isImpossible()) {
      return new FileCursor(fileTable, null, reverse);
    }
    // _ROWID_ counts from 1, and a key of 0 sets no bound.
    int rows = contents.files().rows();
    int from = low == null || low.getKey() <= 0 ? 0 : (int) Math.min(low.getKey() - 1, rows);
    int to = high == null || high.getKey() <= 0 ? rows : (int) Math.min(high.getKey(), rows);
    FileBounds bounds = new FileBounds(session, contents, low, high, strict);
    Lookups.Bucket bucket =
        to - from > 1
            ? fileTable.lookups(session).find(key, () -> bounds.cost(bounds.ranges(from, to)))
            : null;
    return bucket == null
        ? new FileCursor(fileTable, null, reverse, bounds.ranges(from, to))
        : new FileCursor(fileTable, bucket.rows(), reverse, bucket.from(), bucket.to());
  }

  @Override
  public long count() {
    return contents.files().rows();
  }

  @Override
  public IntFunction<SearchRow> reader() {
    return new FileCursor(fileTable, null, false)::moveTo;
  }
}
