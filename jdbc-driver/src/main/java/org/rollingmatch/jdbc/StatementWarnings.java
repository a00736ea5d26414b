package org.rollingmatch.jdbc;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.jdbc.backend.Database;

/**
 * The warnings that the driver adds to a statement's: those of its matches, and of the tables and
 * functions that it read.
 */
final class StatementWarnings {
  /** SQLSTATE for a warning with no subclass. */
  private static final String WARNING = "01000";

  private final Database database;
  private final Set<String> ofTables = new LinkedHashSet<>();

  /** How many of the matches' warnings, which only grow, the user has cleared. */
  private int cleared;

  StatementWarnings(Database database) {
    this.database = database;
  }

  void beginExecution() {
    cleared = 0;
    ofTables.clear();
  }

  /** Call it after each step that may read a table, before another statement can. */
  void takeOfTables() {
    List<String> warnings = database.takeWarnings();
    if (!warnings.isEmpty()) {
      ofTables.addAll(warnings);
    }
  }

  void takeOfFunctions() throws SQLException {
    ofTables.addAll(database.takeFunctionWarnings());
  }

  void takeOfFailure() {
    ofTables.addAll(database.warningsOfFailure());
  }

  /** A chain of these warnings, which ends with those of the inner driver. */
  @Nullable SQLWarning chain(List<String> ofMatches, @Nullable SQLWarning inner)
      throws SQLException {
    // A lazy result calls the function only as it is fetched.
    takeOfFunctions();
    List<String> messages =
        Stream.concat(ofMatches.stream().skip(cleared), ofTables.stream()).distinct().toList();
    SQLWarning first = inner;
    for (int i = messages.size() - 1; i >= 0; i--) {
      SQLWarning warning = new SQLWarning(messages.get(i), WARNING);
      if (first != null) {
        warning.setNextWarning(first);
      }
      first = warning;
    }
    return first;
  }

  void clear(List<String> ofMatches) throws SQLException {
    takeOfFunctions();
    cleared = Math.max(cleared, ofMatches.size());
    ofTables.clear();
  }
}
