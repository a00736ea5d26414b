package org.rollingmatch.files.engine;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.h2.command.query.Select;
import org.h2.command.query.SelectGroups;
import org.h2.command.query.SelectSteps;
import org.h2.expression.Expression;
import org.h2.value.Value;
import org.h2.value.ValueRow;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.Reservation;
import org.rollingmatch.h2.internal.QueryFields;

/**
 * Computes a GROUP BY with H2's own aggregates, in bounded memory. H2 gathers the first groups as
 * it always does. Once they have used their share, the rows of any further group are put aside, and
 * are gathered afterwards, a few groups at a time.
 */
final class Grouping {

  /** A group's entry, key and array, and about what each of its columns adds. */
  private static final int GROUP_BYTES = 200;

  private static final int COLUMN_BYTES = 100;

  /** The groups may take the budget divided by this, which leaves the rest to the sorts. */
  private static final int BUDGET_PARTS = 3;

  private static final int BATCH_ROWS = 256;

  private final Select select;
  private final SelectSteps steps;
  private final RowSorter out;
  private SelectGroups groups;

  /** Each row of the result goes to {@code out}, followed by its group's key. */
  Grouping(Select select, RowSorter out) {
    this.select = select;
    this.steps = new SelectSteps(select);
    this.out = out;
    groups = steps.startGroups();
  }

  static List<Expression> keys(Select select) {
    return Arrays.stream(new SelectSteps(select).groupColumns())
        .mapToObj(select.getExpressions()::get)
        .toList();
  }

  void run() {
    MemoryBudget budget = MemoryBudget.shared();
    long room = Totals.areOfFixedSize(select) ? budget.limit() / BUDGET_PARTS : 0;
    try (DeferredRows later = new DeferredRows(select, keys(select))) {
      try (Reservation held = new Reservation(budget)) {
        gatherFirst(later, held, room);
        finishGroups();
      }
      later.play(BATCH_ROWS, row -> steps.gather(), this::finishGroups);
    } finally {
      groups.reset();
    }
  }

  private void gatherFirst(DeferredRows later, Reservation held, long mostBytes) {
    Map<?, ?> gathered = QueryFields.groups(groups);
    long groupBytes = GROUP_BYTES + (long) COLUMN_BYTES * select.getExpressions().size();
    long room = mostBytes;
    Totals totals = Totals.of(select).orElse(null);
    boolean oneGroup = keys(select).isEmpty();
    for (FromRows rows = new FromRows(select); rows.next(); ) {
      if (totals != null && totals.add()) {
        continue;
      }
      int before = gathered.size();
      if (room > 0 || oneGroup || gathered.containsKey(ValueRow.get(later.key()))) {
        steps.gather();
        if (totals != null) {
          totals.learn(groups, rows);
        }
      } else {
        later.add(later.key());
      }
      if (gathered.size() > before) {
        long bytes = groupBytes + ValueRow.get(later.key()).getMemory();
        room = held.tryGrow(bytes) ? room - bytes : 0;
      }
    }
    if (totals != null) {
      totals.finish();
    }
  }

  private void finishGroups() {
    groups.done();
    for (ValueRow key = groups.next(); key != null; key = groups.next()) {
      Value[] keys = key.getList();
      steps
          .groupRow(keys)
          .ifPresent(
              row -> {
                Value[] withKey = Arrays.copyOf(row, row.length + keys.length);
                System.arraycopy(keys, 0, withKey, row.length, keys.length);
                out.add(0, withKey);
              });
    }
    groups = steps.startGroups();
  }
}
