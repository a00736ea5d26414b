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
   * The conditions, other than its own ON, without which a row of a filter adds nothing to the
   * result.
   */
  static List<Expression> required(TableFilter filter) {
    Stream<Expression> where =
        Stream.ofNullable(
            filter.isJoinOuter() || filter.isJoinOuterIndirect()
                ? null
                : filter.getSelect().getCondition());
    Stream<Expression> around =
        inJoinOrder(filter.getSelect()).stream()
            .filter(outer -> filter.equals(outer.getNestedJoin()))
            .map(TableFilter::getJoinCondition)
            .filter(Objects::nonNull);
    return Stream.concat(where, around).toList();
  }

  private static List<TableFilter> inJoinOrder(Select select) {
    List<TableFilter> all = new ArrayList<>();
    select.getTopTableFilter().visit(all::add);
    return all;
  }

  /** Whether a value stays the same throughout one search of a filter. */
  static boolean isKnownBefore(TableFilter first, Expression value) {
    List<TableFilter> all = inJoinOrder(first.getSelect());
    return value.isEverything(ExpressionVisitor.DETERMINISTIC_VISITOR)
        && all.subList(all.indexOf(first), all.size()).stream()
            .allMatch(
                filter -> value.isEverything(ExpressionVisitor.getNotFromResolverVisitor(filter)));
  }
}
