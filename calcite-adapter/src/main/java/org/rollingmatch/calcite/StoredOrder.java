package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.jdbc.JdbcTableScan;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.FilterableTable;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.rollingmatch.calcite.rel.RollingMatch;
import org.rollingmatch.calcite.source.ExactJdbcRead;
import org.rollingmatch.core.plan.MatchPlan;

/**
 * A master with the columns of its ORDER BY added after its own, if they are not among them.
 *
 * <p>A subquery's ORDER BY is its stored order, and decides among duplicates; but the planner is
 * free to drop or move a sort. So the match does not rely on the sort: it breaks ties by these
 * columns itself.
 */
record StoredOrder(RelNode master, List<RelFieldCollation> order) {
  static StoredOrder of(RelNode node) {
    if (node instanceof Sort sort && !sort.getCollation().getFieldCollations().isEmpty()) {
      return new StoredOrder(sort, sort.getCollation().getFieldCollations());
    } else if (!(node instanceof Sort || node instanceof Filter || node instanceof Project)) {
      return new StoredOrder(node, List.of());
    }
    StoredOrder below = of(node.getInput(0));
    if (below.order.isEmpty()) {
      return new StoredOrder(node, List.of());
    } else if (!(node instanceof Project project)) {
      return new StoredOrder(node.copy(node.getTraitSet(), List.of(below.master)), below.order);
    } else {
      List<RexNode> values = new ArrayList<>(project.getProjects());
      List<RelFieldCollation> order = new ArrayList<>();
      for (RelFieldCollation item : below.order) {
        RexNode column = RexInputRef.of(item.getFieldIndex(), below.master.getRowType());
        if (!values.contains(column)) {
          values.add(column);
        }
        order.add(item.withFieldIndex(values.indexOf(column)));
      }
      return new StoredOrder(
          LogicalProject.create(
              below.master,
              project.getHints(),
              values,
              (List<String>) null,
              project.getVariablesSet()),
          order);
    }
  }

  /**
   * Whether the rows that pass a filter are sure to come in the order they have without it. A view
   * of a database, a join or a table that takes filters may answer a filter by another plan.
   */
  static boolean survivesFilter(RelNode node) {
    if (node instanceof Values || (node instanceof Sort sort && sort.fetch != null)) {
      return true;
    } else if (node instanceof JdbcTableScan scan) {
      return ExactJdbcRead.hasStoredOrder(scan);
    } else if (node instanceof LogicalTableScan scan) {
      return scan.getTable().unwrap(FilterableTable.class) == null
          && scan.getTable().unwrap(ProjectableFilterableTable.class) == null;
    }
    boolean keepsOrder =
        node instanceof Sort
            || (node instanceof RollingMatch match && match.keepsLeftOrder())
            || (node instanceof Filter filter && !MatchInput.holdsSubquery(filter.getCondition()))
            || (node instanceof Project project
                && !project.containsOver()
                && project.getProjects().stream().noneMatch(MatchInput::holdsSubquery));
    return keepsOrder && survivesFilter(node.getInput(0));
  }

  List<MatchPlan.SortItem> sortItems() {
    return order.stream()
        .map(
            item ->
                new MatchPlan.SortItem(
                    item.getFieldIndex(), item.direction.isDescending(), nullsFirst(item)))
        .toList();
  }

  private static boolean nullsFirst(RelFieldCollation item) {
    return item.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
        ? item.direction.isDescending()
        : item.nullDirection == RelFieldCollation.NullDirection.FIRST;
  }
}
