package org.rollingmatch.h2.internal;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.h2.engine.SessionLocal;

/**
 * Lets the owner of a session see each query that a match prepares in it. H2 has no such hook, and
 * the function ROLLING_MATCH is given nothing but the session.
 */
public final class SessionSql {
  private static final Map<SessionLocal, UnaryOperator<String>> TRANSLATIONS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private SessionSql() {}

  /** The translation must not hold the session, which could then never be collected. */
  public static void translateBy(SessionLocal session, UnaryOperator<String> translation) {
    TRANSLATIONS.put(session, translation);
  }

  /** The text that H2 is to parse. */
  public static String translate(SessionLocal session, String sql) {
    return TRANSLATIONS.getOrDefault(session, UnaryOperator.identity()).apply(sql);
  }
}
