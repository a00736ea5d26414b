package org.rollingmatch.h2.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.h2.command.Prepared;
import org.h2.command.query.Select;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionVisitor;
import org.h2.expression.condition.Comparison;
import org.h2.index.Index;
import org.h2.index.IndexCondition;
import org.h2.index.IndexCursor;
import org.h2.table.DualTable;
import org.h2.table.Table;
import org.h2.table.TableFilter;

/**
 * The <em>filters</em> of a plan. H2 has one for each use of a table, and reads the table through
 * it.
 */
public final class Filters {
  private static final Field CONDITIONS = Internals.field(TableFilter.class, "indexConditions");
  private static final Field CURSOR = Internals.field(TableFilter.class, "cursor");
  private static final Field CURSOR_INDEX = Internals.field(IndexCursor.class, "index");
  private static final Field SCAN_COUNT = Internals.field(TableFilter.class, "scanCount");
  private static final Field TABLE = Internals.field(TableFilter.class, "table");

  private Filters() {}

  /** Every planned filter of a statement, also in its subqueries and views. */
  public static List<TableFilter> of(Prepared statement) {
    return PlanParts.find(statement, TableFilter.class, part -> true).stream()
        .filter(filter -> filter.getIndex() != null)
        .toList();
  }

  /** The conditions from which H2 makes the bounds of a filter's searches. */
  @SuppressWarnings("unchecked") // The field's own type.
  public static List<IndexCondition> conditions(TableFilter filter) {
    return (List<IndexCondition>) requireNonNull(Internals.read(CONDITIONS, filter));
  }

  public static boolean isEquality(IndexCondition condition) {
    return condition.getCompareType() == Comparison.EQUAL
        || condition.getCompareType() == Comparison.EQUAL_NULL_SAFE;
  }

  /** The index that gets a filter's searches. */
  public static Index searched(TableFilter filter) {
    return (Index) requireNonNull(Internals.read(CURSOR_INDEX, cursor(filter)));
  }

  /** Sends a filter's searches to another index. The plan still shows its own. */
  public static void searchIn(TableFilter filter, Index index) {
    Internals.write(CURSOR_INDEX, cursor(filter), index);
  }

  private static Object cursor(TableFilter filter) {
    return requireNonNull(Internals.read(CURSOR, filter));
  }

  /** How many rows a filter has visited since its query last started. */
  public static int visited(TableFilter filter) {
    return (Integer) requireNonNull(Internals.read(SCAN_COUNT, filter));
  }

  /**
   * The equalities on a later filter's columns whose other side is known before {@code first} is
   * searched, and without which a row of {@code first} adds nothing to the result. H2 passes none
   * of them on if the later filter is joined by LEFT JOIN.
   */
  public static List<IndexCondition> equalitiesAhead(TableFilter first, TableFilter later) {
    return equalities(first, later, List.of());
  }

  /**
   * The equalities by which a subquery's filter could be searched. H2 keeps none of them if the
   * subquery has a LIMIT, or if the query around it has a window function, ROWNUM or a sequence.
   */
  public static List<IndexCondition> withheldEqualities(TableFilter filter) {
    Table table = filter.getTable();
    if (filter.getSelect() == null) {
      return List.of();
    }
    // H2 asks the filter's table, so one that has no objection takes its place.
    Internals.write(TABLE, filter, new DualTable(table.getDatabase()));
    try {
      return equalities(filter, filter, Stream.ofNullable(filter.getJoinCondition()).toList());
    } finally {
      Internals.write(TABLE, filter, table);
    }
  }

  private static List<IndexCondition> equalities(
      TableFilter first, TableFilter later, List<Expression> further) {
    List<TableFilter> all = new ArrayList<>();
    Select select = first.getSelect();
    select.getTopTableFilter().visit(all::add);
    List<Expression> required = new ArrayList<>(further);
    if (select.getCondition() != null && !first.isJoinOuter() && !first.isJoinOuterIndirect()) {
      required.add(select.getCondition());
    }
    all.stream()
        .filter(outer -> first.equals(outer.getNestedJoin()))
        .map(TableFilter::getJoinCondition)
        .filter(Objects::nonNull)
        .forEach(required::add);
    List<IndexCondition> conditions = conditions(later);
    int own = conditions.size();
    required.forEach(condition -> condition.createIndexConditions(first.getSession(), later));
    List<IndexCondition> added = conditions.subList(own, conditions.size());
    List<TableFilter> unknown = all.subList(all.indexOf(first), all.size());
    List<IndexCondition> found =
        added.stream()
            .filter(each -> isEquality(each) && isKnown(each.getExpression(), unknown))
            .toList();
    added.clear();
    return found;
  }

  private static boolean isKnown(Expression value, List<TableFilter> unknown) {
    return value.isEverything(ExpressionVisitor.DETERMINISTIC_VISITOR)
        && unknown.stream()
            .allMatch(
                filter -> value.isEverything(ExpressionVisitor.getNotFromResolverVisitor(filter)));
  }
}
