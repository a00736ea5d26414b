package org.rollingmatch.files.engine;

import java.util.function.Supplier;
import org.h2.command.CommandContainer;
import org.h2.command.Prepared;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.expression.ParameterInterface;
import org.h2.result.ResultInterface;
import org.h2.result.ResultWithGeneratedKeys;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.h2.internal.Internals;
import org.rollingmatch.h2.internal.QueryFields;

/** One of H2's commands, which has an {@link Execution} each time that it is executed. */
final class TunedCommand extends CommandContainer {
  private final Engine engine;

  /** That of the last query, while its rows may still be read. */
  private @Nullable Execution execution;

  /** Takes over a command's statement. */
  TunedCommand(SessionLocal session, String sql, CommandContainer parsed, Engine engine) {
    super(session, sql, Internals.parsed(parsed));
    this.engine = engine;
  }

  /** H2 would prepare the statement again as it starts, and our changes would be lost. */
  private Prepared current() {
    endExecution();
    session.setLazyQueryExecution(false);
    OwnTableIndex.offerDuring(
        session,
        () -> {
          QueryFields.recompile(this);
          return this;
        });
    getParameters().forEach(ParameterInterface::checkSet);
    return Internals.parsed(this);
  }

  @Override
  public ResultInterface query(long maxRows) {
    Prepared statement = current();
    if (!(statement instanceof Query query)) {
      return tuned(statement, () -> super.query(maxRows));
    }
    engine.beforeQuery(query);
    Execution started = new Execution(session, statement);
    execution = started;
    engine.closeAtLast(started);
    boolean fetchesLater = false;
    try {
      ResultInterface rows = started.query(maxRows, engine.mayBeLazy());
      fetchesLater = rows.isLazy();
      if (!fetchesLater) {
        engine.closeAtLast(rows);
      }
      return rows;
    } finally {
      if (!fetchesLater) {
        endExecution();
      }
    }
  }

  @Override
  public ResultWithGeneratedKeys update(Object keys) {
    Prepared statement = current();
    return engine
        .descriptions()
        .around(statement, () -> tuned(statement, () -> super.update(keys)));
  }

  private <T> T tuned(Prepared statement, Supplier<T> execute) {
    boolean alwaysPrepared = statement.needRecompile();
    statement.setPrepareAlways(false);
    try (Execution whole = new Execution(session, statement)) {
      whole.tune();
      return execute.get();
    } finally {
      statement.setPrepareAlways(alwaysPrepared);
    }
  }

  /** H2 calls this when a lazy result is closed. */
  @Override
  public void stop(boolean commit) {
    endExecution();
    super.stop(commit);
  }

  private void endExecution() {
    if (execution != null) {
      execution.close();

      execution = null;
    }
  }
}
