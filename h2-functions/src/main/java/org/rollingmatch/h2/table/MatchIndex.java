package org.rollingmatch.h2.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongSupplier;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.IndexCondition;
import org.h2.index.VirtualTableIndex;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.h2.match.H2Queries;

/**
 * Finds the rows of a {@link MatchTable}: all of them, or those with a value in one column.
 *
 * <p>H2 has no hash join, so without these a join into a match's output would be quadratic. H2
 * tests its condition again on every row, so returning more rows than asked for is safe.
 *
 * <p>The first index column is a dummy. So H2 relies on no order of the rows, and does not run IN
 * as one search for each value. That would repeat the further rows; and where such a search was
 * left unfinished, H2 would go on with its cursor in the next one.
 */
final class MatchIndex extends VirtualTableIndex {
  /** A column is scanned for the first few lookups, and sorted if they keep coming. */
  private static final int SCANS_BEFORE_SORT = 4;

  private record Entry(Value value, long rowNumber) {}

  private final MatchTable output;
  private final int column;
  private int lookups;
  private @Nullable List<Entry> sorted;

  MatchIndex(MatchTable output, Column column) {
    super(
        output,
        output.getName(),
        IndexColumn.wrap(new Column[] {new Column("_MATCH_", TypeInfo.TYPE_BIGINT), column}));
    this.output = output;
    this.column = column.getColumnId();
  }

  @Override
  public double getCost(
      SessionLocal session,
      int @Nullable [] masks,
      TableFilter[] filters,
      int filter,
      SortOrder sortOrder,
      AllColumnsForPlan allColumns,
      boolean isSelect) {
    double scan = 10 * (output.estimatedRows() + 1);
    boolean allowed = output.isRowNumber(column) || Shortcut.RESULT_LOOKUPS.isOn();
    if (masks == null || !allowed || (masks[column] & IndexCondition.EQUALITY) == 0) {
      return masks == null ? scan : 2 * scan;
    }
    // A lookup by row number must cost next to nothing, because H2 multiplies the costs along a
    // join.
    return output.isRowNumber(column) ? 0.01 : Math.min(scan, 100) / 2;
  }

  @Override
  public Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
    MatchResult result = output.match().result();
    Value low = first == null ? null : first.getValue(column);
    Value high = last == null ? null : last.getValue(column);
    if (low != null && high != null) {
      if (output.isRowNumber(column)) {
        return low instanceof ValueNull ? new Rows(-1) : new Rows(low.getLong());
      } else if (canSeek(low)
          && canSeek(high)
          && !result.spilled()
          && ++lookups > SCANS_BEFORE_SORT) {
        return seek(session, result, low, high);
      }
    }
    MatchCursor all = result.open();
    return new Rows(() -> advance(all) ? all.rowNumber() : -1);
  }

  private static boolean advance(MatchCursor cursor) {
    try {
      return cursor.next();
    } catch (MatchException e) {
      throw H2Queries.carry(e);
    }
  }

  /** Whether the column's own order agrees with how its values compare to this one. */
  private boolean canSeek(Value bound) {
    int a = bound.getValueType();
    int b = output.getColumn(column).getType().getValueType();
    return a == Value.NULL
        || (a == b && a != Value.ENUM)
        || (DataType.isNumericType(a) && DataType.isNumericType(b));
  }

  private Cursor seek(SessionLocal session, MatchResult result, Value low, Value high) {
    if (sorted == null) {
      sorted = new ArrayList<>();
      for (MatchCursor all = result.open(); all.next(); ) {
        sorted.add(new Entry(output.value(all.rowNumber(), column), all.rowNumber()));
      }
      sorted.sort((a, b) -> session.compare(a.value, b.value));
    }
    // The search never finds an equal entry, and so ends before the first that is not lower.
    int start =
        -1
            - Collections.binarySearch(
                sorted,
                new Entry(low, 0),
                (a, b) -> session.compare(a.value, b.value) < 0 ? -1 : 1);
    Iterator<Entry> entries = sorted.listIterator(start);
    return new Rows(
        () -> {
          Entry entry = entries.hasNext() ? entries.next() : null;
          return entry != null && session.compare(entry.value, high) <= 0 ? entry.rowNumber : -1;
        });
  }

  void release() {
    lookups = 0;
    sorted = null;
  }

  @Override
  public String getPlanSQL() {
    return "MergeScanMatch";
  }

  /** A cursor that is also its current row. */
  private final class Rows extends LazyRow implements Cursor {
    /** Gives the next row number, or -1 at the end; null if there is only one row. */
    private final @Nullable LongSupplier rowNumbers;

    private long only;
    private long rowNumber = -1;

    Rows(LongSupplier rowNumbers) {
      this.rowNumbers = rowNumbers;
    }

    Rows(long only) {
      this.rowNumbers = null;
      this.only = only;
    }

    @Override
    public boolean next() {
      rowNumber = rowNumbers == null ? only : rowNumbers.getAsLong();
      only = -1;
      return rowNumber >= 0;
    }

    @Override
    public boolean previous() {
      throw new IllegalStateException("forward only");
    }

    @Override
    public Row get() {
      return this;
    }

    @Override
    public SearchRow getSearchRow() {
      return this;
    }

    @Override
    public int getColumnCount() {
      return output.getColumns().length;
    }

    @Override
    public Value getValue(int index) {
      return output.value(rowNumber, index);
    }
  }
}
