package org.rollingmatch.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.cli.text.TableFormat;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Place;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * Runs statements until one fails. Warnings and progress go to {@code err}, and all of it to the
 * log.
 */
final class ScriptRunner {
  private static final Set<String> TABLE_KINDS =
      Set.of(
          "OR", "REPLACE", "CACHED", "MEMORY", "LOCAL", "GLOBAL", "TEMP", "TEMPORARY", "UNLOGGED");

  private final Session session;
  private final Arguments arguments;
  private final Destination results;
  private final PrintStream err;
  private final RunLog log;
  private volatile @Nullable Running running;

  /** What a statement did. It has no count of rows if it neither gives nor changes any. */
  private record Outcome(OptionalLong rows, boolean shown) {}

  ScriptRunner(
      Session session, Arguments arguments, Destination results, PrintStream err, RunLog log) {
    this.session = session;
    this.arguments = arguments;
    this.results = results;
    this.err = err;
    this.log = log;
  }

  /**
   * Runs a script.
   *
   * @param typed whether a person typed it, and so wants to hear that a statement succeeded
   */
  void run(Script script, boolean typed) throws SQLException {
    for (Script.Part part : script.statements(session.family())) {
      run(script.name(), part, typed);
    }
  }

  private void run(String script, Script.Part part, boolean typed) {
    String place = script.isEmpty() ? "" : script + ", line " + part.line() + ": ";
    Running current = new Running(session.connection(), err);
    running = current;
    Outcome outcome;
    try (RunLog.Entry entry = log.begin(script, part, current)) {
      try (current) {
        outcome =
            execute(new TokenList(part.sql(), session.dialect()), current, typed || log.isKept());
        entry.succeeded(outcome.rows);
      } catch (SQLException | IOException | MatchException | InvalidPathException e) {
        throw new Failure(place + inScriptLines(e, part.line()));
      } finally {
        current.warnings().forEach(warning -> err.println("Warning: " + place + warning));
      }
    }
    if (typed && !outcome.shown) {
      err.println(
          outcome.rows.isPresent() ? "OK, " + TableFormat.count(outcome.rows.getAsLong()) : "OK");
    }
  }

  private Outcome execute(TokenList text, Running current, boolean counted)
      throws SQLException, IOException {
    Optional<Export> export = Export.parse(text);
    if (export.isPresent()) {
      return new Outcome(
          OptionalLong.of(
              new Exporter(session, export.get(), current)
                  .run(arguments.fileFormat(), arguments.isRaw(), log)),
          false);
    }
    session.forgetResult();
    return current.inStatement(
        statement -> {
          if (statement.execute(text.sql())) {
            return new Outcome(
                OptionalLong.of(
                    results.write(
                        statement.getResultSet(), session.lastResult().withoutLabel(), current)),
                true);
          }
          long changed = statement.getUpdateCount();
          Optional<String> made = tableFromQuery(text);
          boolean changesRows =
              made.isPresent() || text.get(0).in(Set.of("INSERT", "UPDATE", "DELETE", "MERGE"));
          if (made.isPresent() && changed <= 0 && counted) {
            changed = countRows(made.get());
          }
          return new Outcome(
              changesRows || changed > 0 ? OptionalLong.of(changed) : OptionalLong.empty(), false);
        });
  }

  /** The table that CREATE TABLE AS makes. With IF NOT EXISTS it may have made none. */
  private static Optional<String> tableFromQuery(TokenList text) {
    TokenRange rest = new TokenRange(1, text.size());
    int table = text.first(rest, i -> !text.get(i).in(TABLE_KINDS));
    int last = table + 1;
    while (text.is(last + 1, ".")) {
      last += 2;
    }
    boolean found =
        text.is(0, "CREATE")
            && text.is(table, "TABLE")
            && !text.is(table + 1, "IF", "NOT")
            && text.first(rest, i -> text.is(i, "AS")) < text.size();
    return found ? Optional.of(text.text(new TokenRange(table + 1, last + 1))) : Optional.empty();
  }

  /** H2 does not tell how many rows it has put in a new table. */
  private long countRows(String table) throws SQLException {
    if (session.family() == SqlDialect.Family.POSTGRESQL) {
      return 0;
    }
    try (Statement statement = session.connection().createStatement();
        ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM " + table)) {
      count.next();
      return count.getLong(1);
    }
  }

  /** Stops the statement that is running, from any thread. */
  void cancel() throws SQLException {
    Running current = running;
    if (current != null) {
      current.cancel();
    }
  }

  /** The driver counts lines from the statement's start. This counts them from the script's. */
  private static String inScriptLines(Exception e, int firstLine) {
    String message = Failure.describe(e);
    if ((e instanceof SQLException ? e.getCause() : e) instanceof MatchException ours
        && ours.place().isPresent()) {
      Place place = ours.place().get();
      return message.replace(
          place.toString(), new Place(place.line() + firstLine - 1, place.column()).toString());
    }
    return message;
  }
}
