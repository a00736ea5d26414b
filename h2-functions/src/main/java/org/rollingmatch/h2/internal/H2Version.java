package org.rollingmatch.h2.internal;

import java.security.CodeSource;
import java.sql.SQLException;
import org.h2.engine.Constants;

/** The driver extends H2's internal classes, so it runs only on the H2 that it was built with. */
public final class H2Version {
  /** The compiler copies these constants here, so they do not follow the class path. */
  private static final String NEEDED =
      Constants.VERSION_MAJOR + "." + Constants.VERSION_MINOR + "." + Constants.BUILD_ID;

  private H2Version() {}

  public static void check() throws SQLException {
    String found =
        loaded("VERSION_MAJOR") + "." + loaded("VERSION_MINOR") + "." + loaded("BUILD_ID");
    if (!found.equals(NEEDED)) {
      CodeSource source = Constants.class.getProtectionDomain().getCodeSource();
      throw new SQLException(
          ("Rolling Match needs H2 %1$s, but the class path gives it H2 %2$s%3$s. Remove that H2,"
                  + " put rolling-match-jdbc.jar before it, or depend on com.h2database:h2:%1$s.")
              .formatted(NEEDED, found, source == null ? "" : ", from " + source.getLocation()),
          "08001");
    }
  }

  private static String loaded(String constant) {
    try {
      return String.valueOf(Constants.class.getField(constant).get(null));
    } catch (ReflectiveOperationException e) {
      return "?";
    }
  }
}
