package org.rollingmatch.spark;

import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.function.FunctionArguments;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.OutputRows;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.scan.MatchCursor;
import scala.Function3;
import scala.collection.AbstractIterator;
import scala.collection.IterableOnce;
import scala.collection.Iterator;

/**
 * Runs the operator on one group: the left and master rows of one key, or of one range of it, each
 * sorted by roll value. A row has its input's columns, then the group's keys, then which of them
 * are NULL.
 *
 * <p>Nothing is kept from one group to the next, and nothing depends on the order of duplicates, so
 * neither partitioning nor a retry can change a result.
 */
final class GroupScan
    implements Function3<Object, Iterator<Object>, Iterator<Object>, IterableOnce<Object>>,
        Serializable {
  private static final long serialVersionUID = 1;

  private final Call call;
  private transient @Nullable Resolved resolved;

  GroupScan(Call call) {
    this.call = call;
  }

  @Override
  public IterableOnce<Object> apply(Object key, Iterator<Object> left, Iterator<Object> master) {
    if (resolved == null) {
      resolved = new Resolved(call);
    }
    return resolved.needsLeftRows && !left.hasNext() ? left : resolved.match(left, master);
  }

  /** Equal calls make equal plans, so that Spark finds a cached result. */
  @Override
  public boolean equals(Object other) {
    return other instanceof GroupScan scan && call.equals(scan.call);
  }

  @Override
  public int hashCode() {
    return call.hashCode();
  }

  @Override
  public String toString() {
    return "MergeScanMatch(" + call.arguments().options() + ")";
  }

  /** What a task works out once. */
  private static final class Resolved {
    private final FunctionArguments arguments;
    private final MatchOperator operator;
    private final List<ComputedField> computed;
    private final boolean needsLeftRows;
    private final int leftWidth;
    private final int[] variables;
    private final int[] leftKeys;
    private final int[] masterKeys;

    /** The cursor of the latest group, which may hold files. */
    private @Nullable MatchCursor open;

    Resolved(Call call) {
      arguments = call.arguments();
      TaskContext task = TaskContext.get();
      operator = new MatchOperator(call.plan(), MatchContext.shared(task::killTaskIfInterrupted));
      task.addTaskCompletionListener(
          (TaskCompletionListener)
              ended -> Optional.ofNullable(open).ifPresent(MatchCursor::close));
      computed = call.computed();
      needsLeftRows =
          switch (OutputRows.of(arguments.options())) {
            case EACH_LEFT_ROW, SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> true;
            case ALSO_UNUSED_ROWS -> false;
          };
      leftWidth = call.left().size();
      variables = call.givenMasterColumns().stream().mapToInt(Integer::intValue).toArray();
      leftKeys = arguments.keys().stream().mapToInt(MatchPlan.Key::left).toArray();
      masterKeys = arguments.keys().stream().mapToInt(MatchPlan.Key::master).toArray();
    }

    Iterator<Object> match(Iterator<Object> left, Iterator<Object> master) {
      BitSet nullInMaster = new BitSet();
      RowSource masterRows =
          cells -> {
            // Undecided NULL keys share one group. The scan skips all its master rows, as they
            // cannot match, before it asks for the first left row.
            boolean found = read(master, masterKeys, cells);
            for (int k = 0; found && k < masterKeys.length; k++) {
              if (cells[masterKeys[k]] == null) {
                nullInMaster.set(k);
              }
            }
            return found;
          };
      RowSource leftRows =
          cells -> {
            boolean found = read(left, leftKeys, cells);
            if (found && !nullInMaster.isEmpty()) {
              checkNullKeys(cells, nullInMaster);
            }
            return found;
          };
      open = operator.stream(leftRows, masterRows, Ties.FAIL);
      return new Output(open);
    }

    private void checkNullKeys(@Nullable Object[] left, BitSet nullInMaster) {
      List<MatchPlan.Key> keys = arguments.keys();
      for (int k = 0; k < keys.size(); k++) {
        MatchPlan.Key key = keys.get(k);
        if (key.nulls() == MatchPlan.NullKeys.UNDECIDED
            && nullInMaster.get(k)
            && left[key.left()] == null) {
          throw MatchPlan.undecidedNulls(key);
        }
      }
    }

    /**
     * A key's cell is the user's own value, which messages can show, unless the group's is NULL.
     */
    private static boolean read(Iterator<Object> rows, int[] keys, @Nullable Object[] cells) {
      if (!rows.hasNext()) {
        return false;
      }
      Object[] row = ((GenericInternalRow) rows.next()).values();
      int width = cells.length - keys.length;
      System.arraycopy(row, 0, cells, 0, width);
      for (int k = 0; k < keys.length; k++) {
        boolean isNull = (Boolean) row[width + keys.length + k];
        cells[width + k] = isNull ? null : cells[keys[k]];
      }
      return true;
    }

    /** The cursor as Spark's rows. */
    private final class Output extends AbstractIterator<Object> {
      private final MatchCursor cursor;
      private boolean ready;
      private boolean ended;

      Output(MatchCursor cursor) {
        this.cursor = cursor;
      }

      @Override
      public boolean hasNext() {
        ready = ready || (!ended && cursor.next());
        if (!ready) {
          ended = true;
          cursor.close();
        }
        return ready;
      }

      @Override
      public Object next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        ready = false;
        @Nullable Object[] cells = new Object[leftWidth + variables.length + computed.size()];
        for (int c = 0; c < leftWidth; c++) {
          cells[c] = cursor.left(c);
        }
        for (int v = 0; v < variables.length; v++) {
          cells[leftWidth + v] = cursor.master(variables[v]);
        }
        for (int c = 0; c < computed.size(); c++) {
          cells[leftWidth + variables.length + c] = computed.get(c).read(cursor);
        }
        return new GenericInternalRow(cells);
      }
    }
  }
}
