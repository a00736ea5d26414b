package org.rollingmatch.h2.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.h2.command.Prepared;
import org.h2.command.query.Query;
import org.h2.engine.DbObject;
import org.h2.engine.SessionLocal;
import org.h2.table.FunctionTable;
import org.h2.table.QueryExpressionTable;
import org.h2.table.Table;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.h2.function.MatchFunction;

/**
 * Finds every table and view that statements read, at any depth.
 *
 * <p>H2's own list stops at a view within a view. And it is a set in which all derived and function
 * tables are equal, so this class is the set that H2 adds to.
 */
public final class Dependencies extends HashSet<DbObject> {
  private final Set<Table> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private Dependencies() {}

  public static List<Table> of(List<? extends Prepared> statements) {
    Dependencies found = new Dependencies();
    statements.forEach(statement -> statement.collectDependencies(found));
    return List.copyOf(found.seen);
  }

  /** Also looks into the inputs of our own function. */
  public static List<Table> throughFunctions(SessionLocal session, List<Query> queries) {
    List<Table> tables = new ArrayList<>(of(queries));
    for (Table table : List.copyOf(tables)) {
      if (table instanceof FunctionTable && table.getName().equalsIgnoreCase("ROLLING_MATCH")) {
        tables.addAll(MatchFunction.inputsOf(session, table));
      }
    }
    return tables;
  }

  @Override
  public boolean add(@Nullable DbObject object) {
    boolean added = object instanceof Table table && seen.add(table);
    if (added && object instanceof QueryExpressionTable view && view.getQuery() != null) {
      view.getQuery().collectDependencies(this);
    }
    return added;
  }

  @Override
  public boolean contains(@Nullable Object object) {
    return seen.contains(object);
  }
}
