package org.rollingmatch.h2.internal;

import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.h2.command.Prepared;
import org.h2.engine.DbObject;
import org.h2.table.QueryExpressionTable;
import org.h2.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * Finds every table and view that statements read, at any depth.
 *
 * <p>H2's own answer has two gaps. It stops at a view within a view. And H2 collects it in a set,
 * in which all subqueries and table functions count as equal. So this class poses as that set: it
 * compares tables by identity, and follows each view that it is given.
 */
public final class Dependencies extends HashSet<DbObject> {
  private final Set<Table> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private Dependencies() {}

  public static List<Table> of(List<? extends Prepared> statements) {
    Dependencies found = new Dependencies();
    statements.forEach(statement -> statement.collectDependencies(found));
    return List.copyOf(found.seen);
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
