package org.rollingmatch.h2.table;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.DbObject;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.PlanItem;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.table.VirtualTable;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.OutputRows;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.h2.match.H2Match;
import org.rollingmatch.h2.match.MatchOutput;

/** The columns of one alias in a match's output, and last an invisible row number. */
final class MatchTable extends VirtualTable implements MatchOutput {
  private final VirtualMatch match;
  private final H2Match.Output[] outputs;

  /** For each column, its number among the outputs of the whole match. */
  private final int[] outputNumbers;

  /** The index of the use that H2 planned last. */
  private MatchIndex index;

  /** The same while H2 chooses an index for that use, and otherwise null. */
  private @Nullable MatchIndex scanIndex;

  MatchTable(
      SessionLocal session,
      VirtualMatch match,
      String name,
      Map<String, Integer> outputs,
      String numberName) {
    super(session.getDatabase().getSchema(session.getCurrentSchemaName()), 0, name);
    this.match = match;
    this.outputNumbers = outputs.values().stream().mapToInt(Integer::intValue).toArray();
    this.outputs = outputs.values().stream().map(match::output).toArray(H2Match.Output[]::new);
    List<Column> all = new ArrayList<>();
    outputs.forEach(
        (columnName, output) -> all.add(new Column(columnName, match.output(output).type())));
    Column number = new Column(numberName, TypeInfo.TYPE_BIGINT);
    number.setVisible(false);
    all.add(number);
    setColumns(all.toArray(Column[]::new));
    // H2 lets any user read a temporary table. Rights are checked as the inputs are read.
    setTemporary(true);
    index = new MatchIndex(this, null);
  }

  double estimatedRows() {
    return rowEstimate().getAsDouble();
  }

  @Override
  public DoubleSupplier rowEstimate() {
    return switch (OutputRows.of(match.options())) {
      case EACH_LEFT_ROW, SOME_LEFT_ROWS -> match.leftEstimate();
      case REPEATED_LEFT_ROWS, ALSO_UNUSED_ROWS -> match.grownEstimate();
    };
  }

  @Override
  public boolean isAllOf(List<Table> tables) {
    return match.tables().equals(tables);
  }

  @Override
  public boolean hasColumns() {
    return match.result().storage() != MatchResult.Storage.SORTED_ON_DISK
        && match.result().size() <= Integer.MAX_VALUE;
  }

  @Override
  public int rows() {
    return (int) match.result().size();
  }

  @Override
  public ColumnSource column(int column) {
    return match.column(outputs[column]);
  }

  VirtualMatch match() {
    return match;
  }

  H2Match.Output output(int column) {
    return outputs[column];
  }

  boolean isRowNumber(int column) {
    return column == outputs.length;
  }

  int rowNumberColumn() {
    return outputs.length;
  }

  int outputNumber(int column) {
    return outputNumbers[column];
  }

  Value value(long row, int column) {
    return isRowNumber(column) ? match.rowNumber(row) : match.read(row, outputs[column]);
  }

  /**
   * H2 does not show a scan index the conditions when it asks for the cost, so it is told them
   * here.
   */
  @Override
  public PlanItem getBestPlanItem(
      SessionLocal session,
      int @Nullable [] masks,
      TableFilter @Nullable [] filters,
      int place,
      SortOrder order,
      AllColumnsForPlan used,
      boolean select) {
    scanIndex = indexFor(filters, masks);
    try {
      return super.getBestPlanItem(session, masks, filters, place, order, used, select);
    } finally {
      scanIndex = null;
    }
  }

  @Override
  public Index getScanIndex(
      SessionLocal session,
      int @Nullable [] masks,
      TableFilter @Nullable [] filters,
      int place,
      SortOrder order,
      AllColumnsForPlan used) {
    return indexFor(filters, masks);
  }

  /**
   * A stand-in names each table once. H2 misnumbers the filter in a nested join, so it is sought.
   */
  private MatchIndex indexFor(TableFilter @Nullable [] filters, int @Nullable [] masks) {
    TableFilter use = null;
    int uses = 0;
    for (int i = 0; filters != null && i < filters.length; i++) {
      if (equals(filters[i].getTable())) {
        use = uses++ == 0 ? filters[i] : null;
      }
    }
    index = index.isFor(use) ? index : new MatchIndex(this, use);
    index.consider(masks);

    return index;
  }

  @Override
  public Index getScanIndex(SessionLocal session) {
    return scanIndex == null ? new MatchIndex(this, null) : scanIndex;
  }

  /** With the inputs among its dependencies, H2 reads them in the statement's snapshot. */
  @Override
  @SuppressWarnings("NonApiType") // The signature is H2's.
  public void addDependencies(HashSet<DbObject> dependencies) {
    match.statement().inputs().forEach(dependencies::add);
  }

  @Override
  public long getMaxDataModificationId() {
    return match.statement().dataVersion();
  }

  /** Within one execution the rows do not change, so H2 may reuse a subquery's result. */
  @Override
  public boolean isDeterministic() {
    return true;
  }

  @Override
  public boolean canGetRowCount(SessionLocal session) {
    return false;
  }

  @Override
  public long getRowCount(SessionLocal session) {
    return getRowCountApproximation(session);
  }

  @Override
  public long getRowCountApproximation(SessionLocal session) {
    return (long) estimatedRows();
  }

  /** Leaving the session must not end the table: the next execution brings it back. */
  @Override
  public void removeChildrenAndResources(SessionLocal session) {}

  /** H2 compares tables by id, which is 0 for all of these. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }
}
