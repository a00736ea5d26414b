package org.rollingmatch.h2.internal;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.h2.command.Command;
import org.h2.engine.DbObject;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.db.MVIndex;
import org.h2.mvstore.db.MVTable;
import org.h2.table.Table;
import org.h2.table.VirtualTable;
import org.h2.value.VersionedValue;
import org.jspecify.annotations.Nullable;

/**
 * What we know of the statement that a session is executing: the tables whose moment is fixed, and
 * the calls of the function that have been matched.
 *
 * <p>H2 tells a function neither when a statement starts nor when it ends. A start shows in a new
 * {@code Instant} in the session. For the end, this poses as a locked table, which H2 unlocks when
 * the transaction ends: under auto-commit, that is with the statement.
 */
public final class StatementState extends VirtualTable {

  /** Something that is kept until the statement is over. */
  public interface Held {
    /** Takes whether the statement's rows may yet be computed, as they are fetched. */
    void release(boolean lazy);
  }

  /**
   * H2 may compare tables by id, also among a session's locks. Its catalog has 0, and DDL locks
   * that.
   */
  private static final int ID = Integer.MIN_VALUE;

  private final Map<List<@Nullable String>, Held> answers = new HashMap<>();
  private @Nullable Set<Table> pinned;
  private @Nullable Object start;

  private StatementState(SessionLocal session) {
    super(session.getDatabase().getMainSchema(), ID, "ROLLING_MATCH");
  }

  /** The state of the present execution. That of an earlier one is dropped. */
  @SuppressWarnings("ReferenceEquality") // Two executions can start at equal instants.
  public static StatementState of(SessionLocal session) {
    StatementState state = null;
    for (Table table : session.getLocks()) {
      if (table instanceof StatementState found) {
        state = found;
      }
    }
    if (state == null) {
      state = new StatementState(session);
      session.registerTableAsLocked(state);
    }
    Object start = Internals.executionMark(session);
    if (state.start != start) {
      state.unlock(session);
      state.start = start;
    }
    return state;
  }

  /**
   * Makes sure that the statement sees these tables at one moment. H2 has done that for the tables
   * that it knows the statement to read; if any is missing, all move to the present together.
   */
  public void pin(SessionLocal session, Collection<Table> tables) {
    if (pinned == null) {
      Command command = session.getCurrentCommand();
      pinned = stored(command == null ? Set.of() : command.getDependencies());
    }
    if (pinned.addAll(stored(tables))) {
      HashSet<MVMap<Object, VersionedValue<Object>>> maps = new HashSet<>();
      pinned.forEach(table -> addMaps(table, maps));
      session.getTransaction().markStatementStart(maps);
    }
  }

  /** The tables among some objects whose rows H2 keeps, and so has snapshots of. */
  public static Set<Table> stored(Collection<? extends DbObject> objects) {
    return objects.stream()
        .filter(MVTable.class::isInstance)
        .map(Table.class::cast)
        .collect(Collectors.toCollection(HashSet::new));
  }

  @SuppressWarnings("unchecked") // H2 makes the same cast.
  private static void addMaps(Table table, Set<MVMap<Object, VersionedValue<Object>>> maps) {
    for (Index index : Internals.indexes(table)) {
      if (index instanceof MVIndex<?, ?> stored) {
        maps.add((MVMap<Object, VersionedValue<Object>>) (Object) stored.getMVMap());
      }
    }
  }

  /** The results of the calls so far, by their arguments. */
  public Map<List<@Nullable String>, Held> answers() {
    return answers;
  }

  @Override
  public void unlock(SessionLocal session) {
    answers.values().forEach(answer -> answer.release(session.isLazyQueryExecution()));
    answers.clear();
    pinned = null;
  }

  @Override
  public Index getScanIndex(SessionLocal session) {
    throw new IllegalStateException("not a table");
  }

  @Override
  public long getMaxDataModificationId() {
    return 0;
  }

  @Override
  public boolean isDeterministic() {
    return true;
  }

  @Override
  public boolean canGetRowCount(SessionLocal session) {
    return false;
  }

  @Override
  public long getRowCount(SessionLocal session) {
    return 0;
  }

  @Override
  public long getRowCountApproximation(SessionLocal session) {
    return 0;
  }
}
