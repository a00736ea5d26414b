package org.rollingmatch.h2.table;

import static java.util.Objects.requireNonNull;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.expression.ExpressionColumn;
import org.h2.index.Cursor;
import org.h2.index.IndexCondition;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.TableFilter;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.h2.internal.Equality;
import org.rollingmatch.h2.internal.StrictBounds;
import org.rollingmatch.h2.lookup.Key;
import org.rollingmatch.h2.lookup.LazyRow;
import org.rollingmatch.h2.lookup.Lookups;
import org.rollingmatch.h2.lookup.SearchIndex;

/**
 * Finds the rows of a {@link MatchTable} for one use of it: by row number, or by the equalities on
 * the columns of any table of its match.
 */
final class MatchIndex extends SearchIndex {
  /** An equality that H2 does not pass in, on the match's output so numbered. */
  private record Ahead(int output, Equality equality) {}

  private final MatchTable output;
  private final @Nullable TableFilter filter;

  /** The conditions that the plan under consideration has on each column. */
  private int @Nullable [] masks;

  private BitSet notNull = new BitSet();

  /** Null until the first search, when the plan is sure to be final. */
  private @Nullable List<Ahead> ahead;

  /** The filter is null if H2 does not say which it is. */
  MatchIndex(MatchTable output, @Nullable TableFilter filter) {
    super(output, allColumns(output));
    this.output = output;
    this.filter = filter;
  }

  boolean isFor(@Nullable TableFilter other) {
    return Objects.equals(filter, other);
  }

  void consider(int @Nullable [] conditions) {
    masks = conditions;
  }

  @Override
  public double getCost(
      SessionLocal session,
      int @Nullable [] unused,
      TableFilter[] filters,
      int place,
      @Nullable SortOrder order,
      @Nullable AllColumnsForPlan used,
      boolean select) {
    double scan = 10 * (output.estimatedRows() + 1);
    int[] conditions = masks == null ? new int[output.getColumns().length] : masks;
    // A search by row number must cost next to nothing, because H2 multiplies the costs along a
    // join.
    if ((conditions[output.rowNumberColumn()] & IndexCondition.EQUALITY) != 0) {
      return 0.01;
    }
    return Arrays.stream(conditions).anyMatch(mask -> (mask & IndexCondition.EQUALITY) != 0)
        ? Math.min(scan, 100) / 2
        : scan;
  }

  @Override
  public Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
    MatchResult result = output.match().result();
    Value number = first == null ? null : first.getValue(output.rowNumberColumn());
    if (number != null) {
      return number instanceof ValueNull
          ? new Rows(null, 0, 0)
          : new Rows(null, number.getLong(), number.getLong() + 1);
    }
    Key key = key(session, first, last);
    Lookups.Bucket bucket =
        key.isImpossible() ? null : output.match().lookups().find(key, result::size);
    return bucket == null
        ? new Rows(null, 0, key.isImpossible() ? 0 : result.size())
        : new Rows(bucket.rows(), bucket.from(), bucket.to());
  }

  private Key key(SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last) {
    if (ahead == null) {
      boolean known = filter != null && Shortcut.RESULT_LOOKUPS.isOn();
      notNull = known ? StrictBounds.of(output, requireNonNull(filter)).notNull() : notNull;
      ahead = known ? ahead(requireNonNull(filter)) : List.of();
    }
    Key key = new Key().addBounds(session, first, last, notNull, output::outputNumber);
    for (Ahead each : ahead) {
      key.add(session, each.output, each.equality);
    }
    return key;
  }

  /**
   * Each row number has one row in every table of a match, so their equalities narrow the first
   * too.
   */
  private List<Ahead> ahead(TableFilter first) {
    List<Equality> equalities = new ArrayList<>(Equality.missedBy(first));
    for (TableFilter later = first.getJoin();
        later != null && first.getSelect() != null;
        later = later.getJoin()) {
      if (later.getTable() instanceof MatchTable table && table.match().equals(output.match())) {
        equalities.addAll(Equality.ahead(first, later));
      }
    }
    List<Ahead> found = new ArrayList<>();
    for (Equality each : equalities) {
      MatchTable table = (MatchTable) each.filter().getTable();
      int column = each.own() instanceof ExpressionColumn own ? own.getColumn().getColumnId() : -1;
      if (column >= 0 && column != table.rowNumberColumn()) {
        found.add(new Ahead(table.outputNumber(column), each));
      }
    }
    return found;
  }

  @Override
  public String getPlanSQL() {
    return "MergeScanMatch";
  }

  /** A cursor that is also its current row. */
  private final class Rows extends LazyRow implements Cursor {
    /** The row numbers at the positions to visit, or null if those are row numbers themselves. */
    private final @Nullable IntBuffer rowNumbers;

    private final long end;
    private long next;
    private long rowNumber = -1;

    Rows(@Nullable IntBuffer rowNumbers, long from, long to) {
      this.rowNumbers = rowNumbers;
      this.next = from;
      this.end = to;
    }

    @Override
    public boolean next() {
      if (next == end) {
        return false;
      }
      rowNumber = rowNumbers == null ? next : rowNumbers.get((int) next);
      next++;
      return true;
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
