package org.rollingmatch.h2.table;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.h2.engine.DbObject;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.table.Column;
import org.h2.table.VirtualTable;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.core.plan.OutputRows;
import org.rollingmatch.h2.match.H2Match;
import org.rollingmatch.h2.match.MatchOutput;

/** The columns of one alias in a match's output, and last an invisible row number. */
final class MatchTable extends VirtualTable implements MatchOutput {
  private final VirtualMatch match;
  private final H2Match.Output[] outputs;
  private final List<MatchIndex> indexes = new ArrayList<>();

  MatchTable(
      SessionLocal session,
      VirtualMatch match,
      String name,
      Map<String, H2Match.Output> outputs,
      String numberName) {
    super(session.getDatabase().getSchema(session.getCurrentSchemaName()), 0, name);
    this.match = match;
    this.outputs = outputs.values().toArray(H2Match.Output[]::new);
    List<Column> all = new ArrayList<>();
    outputs.forEach((columnName, output) -> all.add(new Column(columnName, output.type())));
    Column number = new Column(numberName, TypeInfo.TYPE_BIGINT);
    number.setVisible(false);
    all.add(number);
    setColumns(all.toArray(Column[]::new));
    // H2 lets any user read a temporary table. Rights are checked as the inputs are read.
    setTemporary(true);
    all.forEach(column -> indexes.add(new MatchIndex(this, column)));
  }

  @Override
  public double estimatedRows() {
    return switch (OutputRows.of(match.options())) {
      case EACH_LEFT_ROW, MATCHED_LEFT_ROWS -> match.leftRows();
    };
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

  Value value(long row, int column) {
    return isRowNumber(column) ? match.rowNumber(row) : match.read(row, outputs[column]);
  }

  void release() {
    indexes.forEach(MatchIndex::release);
  }

  @Override
  public Index getScanIndex(SessionLocal session) {
    return indexes.get(outputs.length);
  }

  @Override
  public List<Index> getIndexes() {
    return List.copyOf(indexes);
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
}
