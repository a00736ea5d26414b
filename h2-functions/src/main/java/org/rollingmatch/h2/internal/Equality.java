package org.rollingmatch.h2.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.command.query.Query;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.expression.ExpressionList;
import org.h2.expression.ExpressionVisitor;
import org.h2.expression.condition.Comparison;
import org.h2.expression.condition.ConditionAndOr;
import org.h2.expression.condition.ConditionAndOrN;
import org.h2.index.IndexCondition;
import org.h2.result.SearchRow;
import org.h2.table.TableFilter;
import org.h2.value.Value;

/**
 * A term of a join that compares a value of a filter's own row with one that is known before the
 * filter is searched.
 *
 * @param nullSafe whether NULL equals NULL
 */
public record Equality(TableFilter filter, Expression own, Expression known, boolean nullSafe) {
  private static final Field COMPARE_TYPE = Internals.field(Comparison.class, "compareType");
  private static final Field AND_OR = Internals.field(ConditionAndOr.class, "andOrType");
  private static final Field AND_OR_MANY = Internals.field(ConditionAndOrN.class, "andOrType");
  private static final Field ROW = Internals.field(TableFilter.class, "current");
  private static final Field SEARCH_ROW = Internals.field(TableFilter.class, "currentSearchRow");

  /**
   * Those that H2 leaves out of a filter's searches. It does so for an expression, for a column of
   * integers against any other kind of number, and for a subquery that has a LIMIT or stands in a
   * query with a window function.
   */
  public static List<Equality> missedBy(TableFilter filter) {
    if (filter.getSelect() == null) {
      return List.of();
    }
    List<Expression> searched =
        Filters.conditions(filter).stream()
            .filter(Filters::isEquality)
            .map(IndexCondition::getExpression)
            .toList();
    return Stream.concat(
            Stream.ofNullable(filter.getJoinCondition()), Filters.required(filter).stream())
        .flatMap(Equality::terms)
        .flatMap(term -> bothWays(filter, term))
        .filter(
            each ->
                !searched.contains(each.known)
                    && !columns(each.known).isEmpty()
                    && each.holdsBefore(filter))
        .toList();
  }

  /**
   * Those on a later filter whose other side is known before {@code first} is searched, and without
   * which a row of {@code first} adds nothing to the result. H2 passes none of them on if the later
   * filter is joined by LEFT JOIN.
   */
  public static List<Equality> ahead(TableFilter first, TableFilter later) {
    return Filters.required(first).stream()
        .flatMap(Equality::terms)
        .flatMap(term -> bothWays(later, term))
        .filter(each -> each.holdsBefore(first))
        .toList();
  }

  private static Stream<Expression> terms(Expression condition) {
    Field kind =
        condition instanceof ConditionAndOr
            ? AND_OR
            : condition instanceof ConditionAndOrN ? AND_OR_MANY : null;
    return kind != null && number(kind, condition) == ConditionAndOr.AND
        ? IntStream.range(0, condition.getSubexpressionCount())
            .mapToObj(condition::getSubexpression)
            .flatMap(Equality::terms)
        : Stream.of(condition);
  }

  private static Stream<Equality> bothWays(TableFilter filter, Expression term) {
    int type = term instanceof Comparison ? number(COMPARE_TYPE, term) : Comparison.NOT_EQUAL;
    return type == Comparison.EQUAL || type == Comparison.EQUAL_NULL_SAFE
        ? bothWays(
            filter,
            term.getSubexpression(0),
            term.getSubexpression(1),
            type == Comparison.EQUAL_NULL_SAFE)
        : Stream.empty();
  }

  /** Two rows are equal field by field. */
  private static Stream<Equality> bothWays(
      TableFilter filter, Expression a, Expression b, boolean nullSafe) {
    return a instanceof ExpressionList
            && b instanceof ExpressionList
            && a.getType().getValueType() == Value.ROW
            && b.getType().getValueType() == Value.ROW
        ? IntStream.range(0, a.getSubexpressionCount())
            .boxed()
            .flatMap(i -> bothWays(filter, a.getSubexpression(i), b.getSubexpression(i), nullSafe))
        : Stream.of(new Equality(filter, a, b, nullSafe), new Equality(filter, b, a, nullSafe));
  }

  private static int number(Field field, Expression owner) {
    return (Integer) requireNonNull(Internals.read(field, owner));
  }

  private boolean holdsBefore(TableFilter first) {
    List<ExpressionColumn> columns = columns(own);
    return !columns.isEmpty()
        && columns.stream().allMatch(column -> filter.equals(column.getTableFilter()))
        && own.isEverything(ExpressionVisitor.DETERMINISTIC_VISITOR)
        && PlanParts.find(own, Query.class, part -> !(part instanceof TableFilter)).isEmpty()
        && own.getType().getValueType() != Value.ROW
        && Filters.isKnownBefore(first, known);
  }

  private static List<ExpressionColumn> columns(Expression expression) {
    return PlanParts.find(
        expression, ExpressionColumn.class, part -> !(part instanceof TableFilter));
  }

  /**
   * Its own value for a row. The filter must be at the start of a search, since it is moved to that
   * row.
   */
  public Value ownValue(SearchRow row) {
    Internals.write(ROW, filter, null);
    Internals.write(SEARCH_ROW, filter, row);
    return own.getValue(filter.getSession());
  }
}
