package org.h2.command.query;

import java.util.HashSet;
import org.h2.engine.SessionLocal;
import org.h2.expression.ExpressionVisitor;
import org.h2.expression.Parameter;
import org.h2.table.ColumnResolver;
import org.h2.table.Table;
import org.h2.table.TableFilter;

/**
 * Takes the place of a prepared SELECT in a plan, so that we can compute its rows. H2 allows a new
 * kind of query only within its package.
 */
public abstract class SelectStandIn extends Query {
  protected final Select select;

  protected SelectStandIn(Select select) {
    super(select.getSession());
    this.select = select;
    expressions = select.expressions;
    expressionArray = select.expressionArray;
    visibleColumnCount = select.visibleColumnCount;
    resultColumnCount = select.resultColumnCount;
    checkInit = true;
    isPrepared = true;
    setParameterList(select.getParameters());
    disableCache();
  }

  @Override
  public final boolean isUnion() {
    return false;
  }

  @Override
  public final double getCost() {
    return select.getCost();
  }

  @Override
  @SuppressWarnings("NonApiType") // The signature is H2's.
  public final HashSet<Table> getTables() {
    return select.getTables();
  }

  @Override
  public final StringBuilder getPlanSQL(StringBuilder builder, int flags) {
    return select.getPlanSQL(builder, flags);
  }

  @Override
  public final boolean isEverything(ExpressionVisitor visitor) {
    return select.isEverything(visitor);
  }

  @Override
  public final void fireBeforeSelectTriggers() {
    select.fireBeforeSelectTriggers();
  }

  @Override
  public final boolean allowGlobalConditions() {
    return false;
  }

  @Override
  public final void init() {
    throw planned();
  }

  @Override
  public final void prepareExpressions() {
    throw planned();
  }

  @Override
  public final void preparePlan() {
    throw planned();
  }

  @Override
  public final void setForUpdate(ForUpdate forUpdate) {
    throw planned();
  }

  @Override
  public final void mapColumns(ColumnResolver resolver, int level, boolean outer) {
    throw planned();
  }

  @Override
  public final void setEvaluatable(TableFilter filter, boolean evaluatable) {
    throw planned();
  }

  @Override
  public final void addGlobalCondition(Parameter parameter, int column, int comparison) {
    throw planned();
  }

  @Override
  public final void updateAggregate(SessionLocal session, int stage) {
    throw planned();
  }

  private static IllegalStateException planned() {
    return new IllegalStateException("the plan is already made");
  }
}
