package org.rollingmatch.calcite.runtime;

import java.sql.SQLWarning;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.DataContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The warnings of one statement's last execution. A match that runs again adds none.
 *
 * <p>Generated code cannot reach its statement. What it has is the statement's cancel flag, so the
 * warnings are found by that flag. A warning that has no such statement is logged.
 */
public final class MatchWarnings {
  private static final String SQL_STATE = "01000";
  private static final Map<AtomicBoolean, MatchWarnings> BY_CANCEL_FLAG =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Map<MatchRunner, List<String>> texts = new LinkedHashMap<>();

  private MatchWarnings() {}

  public static MatchWarnings of(AtomicBoolean cancelFlag) {
    return BY_CANCEL_FLAG.computeIfAbsent(cancelFlag, flag -> new MatchWarnings());
  }

  static void add(DataContext context, MatchRunner match, List<String> texts) {
    if (texts.isEmpty()) {
      return;
    }
    AtomicBoolean cancelFlag = DataContext.Variable.CANCEL_FLAG.get(context);
    MatchWarnings warnings = BY_CANCEL_FLAG.get(cancelFlag);
    if (warnings == null) {
      texts.forEach(LoggerFactory.getLogger(MatchWarnings.class)::warn);
    } else {
      warnings.put(match, texts);
    }
  }

  private synchronized void put(MatchRunner match, List<String> ofMatch) {
    texts.putIfAbsent(match, ofMatch);
  }

  public synchronized void clear() {
    texts.clear();
  }

  public synchronized @Nullable SQLWarning chain() {
    return texts.values().stream()
        .flatMap(List::stream)
        .distinct()
        .map(text -> new SQLWarning(text, SQL_STATE))
        .reduce(
            (first, next) -> {
              first.setNextWarning(next);
              return first;
            })
        .orElse(null);
  }
}
