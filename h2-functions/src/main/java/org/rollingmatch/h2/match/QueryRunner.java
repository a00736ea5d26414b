package org.rollingmatch.h2.match;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.result.ResultInterface;
import org.rollingmatch.h2.internal.Laziness;
import org.rollingmatch.h2.internal.SharedViews;

/** Prepares and starts our own queries in a session. A database of ours may bring its own way. */
public class QueryRunner {
  /** Neither side is held here, so that a connection which is never closed can be collected. */
  private static final Map<SessionLocal, WeakReference<QueryRunner>> OWN =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** A query that has started, and what it holds until it is closed. */
  public record Running(ResultInterface rows, Runnable release) implements AutoCloseable {
    @Override
    public void close() {
      try (rows) {
        release.run();
      }
    }
  }

  private final SessionLocal session;

  protected QueryRunner(SessionLocal session) {
    this.session = session;
  }

  public static QueryRunner of(SessionLocal session) {
    WeakReference<QueryRunner> installed = OWN.get(session);
    QueryRunner own = installed == null ? null : installed.get();
    return own == null ? new QueryRunner(session) : own;
  }

  /** Makes this the session's runner, for as long as the caller keeps it. */
  public final void install() {
    OWN.put(session, new WeakReference<>(this));
  }

  /** Does work that plans queries. */
  public <T> T prepare(Supplier<T> planning) {
    return planning.get();
  }

  /** Starts a query, without buffering its rows where that is safe. */
  public Running start(Query query) {
    boolean lazy = Laziness.defers(query) && !SharedViews.areReadBy(query);
    return new Running(Laziness.with(session, lazy, () -> query.query(0)), () -> {});
  }

  /**
   * Does work that evaluates a query's expressions, and so runs their subqueries, without starting
   * the query.
   */
  public <T> T evaluating(Query query, Supplier<T> work) {
    return work.get();
  }
}
