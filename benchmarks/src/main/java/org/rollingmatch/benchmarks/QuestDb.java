package org.rollingmatch.benchmarks;

import io.questdb.cairo.CairoEngine;
import io.questdb.cairo.DefaultCairoConfiguration;
import io.questdb.cairo.TableWriter;
import io.questdb.cairo.security.AllowAllSecurityContext;
import io.questdb.cairo.sql.RecordCursor;
import io.questdb.cairo.sql.RecordCursorFactory;
import io.questdb.griffin.SqlException;
import io.questdb.griffin.SqlExecutionContext;
import io.questdb.griffin.SqlExecutionContextImpl;
import io.questdb.log.LogFactory;
import io.questdb.mp.WorkerPool;
import io.questdb.mp.WorkerPoolUtils;
import java.io.IOException;
import java.util.Map;
import org.rollingmatch.benchmarks.Workload.Input;

/**
 * Embedded QuestDB's ASOF JOIN and WINDOW JOIN, on the workloads whose master is in time order, as
 * it stores it. Its keys are coded as symbols while loading, off the clock.
 */
final class QuestDb {
  private static final String NAME = "questdb";
  private static final Map<String, String> BEST_HINTS =
      Map.of("ticks", "asof_dense", "lookup", "asof_memoized");

  private QuestDb() {}

  static void time(Bench bench, Workload workload, Checksum expected) throws Exception {
    String hint = BEST_HINTS.get(workload.name());
    if (hint == null || !bench.wants(NAME)) {
      return;
    }
    try (CairoEngine engine = newEngine();
        SqlExecutionContext context =
            new SqlExecutionContextImpl(engine, 1).with(AllowAllSecurityContext.INSTANCE)) {
      boolean inOrder = workload.name().equals("ticks");
      load(engine, context, "l", workload, inOrder);
      load(engine, context, "m", workload, true);
      String sql =
          "SELECT /*+ %s(l m) */ count(*), count(m.v), sum(m.v) FROM %s l ASOF JOIN m ON (k)"
              .formatted(hint, inOrder ? "l" : "((SELECT * FROM l ORDER BY t) TIMESTAMP(t))");
      bench.time(workload.name(), NAME, expected, () -> checksum(engine, context, sql));
    }
  }

  /** COUNT, SUM and MIN over the time before each left row, with a worker for each core. */
  static void timeWindow(Bench bench, String name, Workload workload, long width, Checksum expected)
      throws Exception {
    if (!bench.wants(NAME)) {
      return;
    }
    String sql =
        """
        SELECT sum(n), sum(total), sum(low) FROM (
          SELECT count(m.v) AS n, sum(m.v) AS total, min(m.v) AS low
          FROM l WINDOW JOIN m ON (k)
          RANGE BETWEEN %d microseconds PRECEDING AND 0 microseconds FOLLOWING EXCLUDE PREVAILING)
        """
            .formatted(width);
    int cores = Runtime.getRuntime().availableProcessors();
    try (CairoEngine engine = newEngine();
        WorkerPool workers = new WorkerPool(() -> cores);
        SqlExecutionContext context =
            new SqlExecutionContextImpl(engine, cores).with(AllowAllSecurityContext.INSTANCE)) {
      load(engine, context, "l", workload, true);
      load(engine, context, "m", workload, true);
      WorkerPoolUtils.setupQueryJobs(workers, engine);
      workers.start();
      try {
        bench.timeUnlessSlow(name, NAME, expected, () -> checksum(engine, context, sql));
      } finally {
        workers.halt();
      }
    }
  }

  private static CairoEngine newEngine() throws IOException {
    System.setProperty(LogFactory.CONFIG_SYSTEM_PROPERTY, "/questdb-log.conf");
    return new CairoEngine(new DefaultCairoConfiguration(Bench.emptyFolder(NAME).toString()));
  }

  private static void load(
      CairoEngine engine,
      SqlExecutionContext context,
      String table,
      Workload workload,
      boolean inOrder)
      throws SqlException {
    engine.execute(
        "CREATE TABLE %s (k SYMBOL CAPACITY 1024, t TIMESTAMP, v INT) %s"
            .formatted(table, inOrder ? "TIMESTAMP(t)" : ""),
        context);
    Input input = table.equals("l") ? workload.left() : workload.master();
    try (TableWriter writer = engine.getWriter(engine.verifyTableName(table), "load")) {
      for (int number = 0; number < input.rows(); number++) {
        long time = input.time().applyAsLong(number);
        TableWriter.Row row = inOrder ? writer.newRow(time) : writer.newRow();
        if (!inOrder) {
          row.putTimestamp(1, time);
        }
        row.putSym(0, workload.key(input, number).toString());
        row.putInt(2, (int) workload.payload().applyAsLong(number));
        row.append();
      }
      writer.commit();
    }
  }

  private static Checksum checksum(CairoEngine engine, SqlExecutionContext context, String sql)
      throws SqlException {
    try (RecordCursorFactory factory = engine.select(sql, context);
        RecordCursor cursor = factory.getCursor(context)) {
      if (!cursor.hasNext()) {
        throw new IllegalStateException("no row from " + sql);
      }
      io.questdb.cairo.sql.Record row = cursor.getRecord();
      return new Checksum(row.getLong(0), row.getLong(1), row.getLong(2));
    }
  }
}
