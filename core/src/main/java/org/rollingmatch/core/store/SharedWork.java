package org.rollingmatch.core.store;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.Reservation;

/**
 * What the matches of one statement have made of their columns, so that the next need not make it
 * again. One thread uses it. It is closed along with their results.
 */
public final class SharedWork implements AutoCloseable {
  /** For a match that is alone. */
  public static final SharedWork NONE = new SharedWork();

  private final Map<Object, Object> made = new HashMap<>();
  private final @Nullable Reservation reservation;

  private SharedWork() {
    reservation = null;
  }

  public SharedWork(MemoryBudget budget) {
    reservation = Shortcut.SHARED_WORK.isOn() ? new Reservation(budget) : null;
  }

  /** What was kept under a key, which names all that it was made from. */
  public <T> Optional<T> find(Object key, Class<T> type) {
    return Optional.ofNullable(type.cast(made.get(key)));
  }

  /**
   * Keeps something, if the budget has room for its bytes. Nothing may change it in a way that its
   * next user would notice.
   */
  public void keep(Object key, Object value, long bytes) {
    if (reservation != null && !made.containsKey(key) && reservation.tryGrow(bytes)) {
      made.put(key, value);
    }
  }

  @Override
  public void close() {
    if (reservation != null) {
      made.clear();
      reservation.close();
    }
  }
}
