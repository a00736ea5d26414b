package org.rollingmatch.h2.internal;

import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.table.Table;
import org.h2.table.TableView;

/**
 * Keeps the readers of a view apart. A session gives them all one running query, so when rows are
 * computed as they are fetched, a second reader ends the first one's rows.
 */
public final class SharedViews {
  /** A virtual schema that has views. */
  public interface Holder {
    Collection<TableView> views();
  }

  private SharedViews() {}

  /**
   * Prepares a query that shares no view with any other, which may be in the middle of its rows.
   */
  public static Query prepareApart(SessionLocal session, Supplier<Query> prepare) {
    session.clearViewIndexCache();
    try {
      return prepare.get();
    } finally {
      session.clearViewIndexCache();
    }
  }

  /** Whether a query reads a view. It may do so twice, so each reading must be computed whole. */
  public static boolean areReadBy(Query query) {
    return Dependencies.of(List.of(query)).stream().anyMatch(TableView.class::isInstance);
  }

  /**
   * The tables and views of the session's database. A schema with a negative id is virtual, and is
   * left out.
   */
  public static Stream<Table> storedIn(SessionLocal session) {
    return session.getDatabase().getAllSchemas().stream()
        .filter(schema -> schema.getId() >= 0)
        .flatMap(schema -> schema.getAllTablesAndViews(null).stream());
  }

  public static List<TableView> all(SessionLocal session) {
    Stream<TableView> held =
        session.getDatabase().getAllSchemas().stream()
            .filter(Holder.class::isInstance)
            .flatMap(schema -> ((Holder) schema).views().stream());
    return Stream.concat(storedIn(session), held)
        .filter(TableView.class::isInstance)
        .map(TableView.class::cast)
        .toList();
  }
}
