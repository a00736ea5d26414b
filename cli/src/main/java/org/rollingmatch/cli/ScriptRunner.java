package org.rollingmatch.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Place;
import org.rollingmatch.core.sql.SqlDialect.Family;

/**
 * Runs statements until one fails. Rows go to {@code out}, warnings and progress to {@code err}.
 */
final class ScriptRunner {

  private final Connection connection;
  private final Format format;
  private final Writer out;
  private final PrintStream err;
  private int results;

  ScriptRunner(Connection connection, Format format, Writer out, PrintStream err) {
    this.connection = connection;
    this.format = format;
    this.out = out;
    this.err = err;
  }

  /** The number of results written so far. */
  int results() {
    return results;
  }

  /** Whose rules for quotes and comments apply when the text is split into statements. */
  Family family() throws SQLException {
    boolean postgres = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
    return postgres ? Family.POSTGRESQL : Family.H2;
  }

  /**
   * Runs a script.
   *
   * @param started receives each statement before it runs, so that it can be canceled
   * @param typed whether a person typed it, and so wants to hear that a statement succeeded
   */
  void run(Script script, Consumer<Statement> started, boolean typed)
      throws IOException, SQLException {
    for (Script.Part part : script.statements(family())) {
      String place = script.name().isEmpty() ? "" : script.name() + ", line " + part.line() + ": ";
      List<String> notes = new ArrayList<>();
      try (Statement statement = connection.createStatement();
          Progress progress = new Progress(err, StandardStream.ERROR.isTerminal())) {
        started.accept(statement);
        try {
          if (statement.execute(part.sql())) {
            write(statement.getResultSet(), progress.hidingBefore(out), !typed);
          } else if (typed) {
            int count = statement.getUpdateCount();
            notes.add(count > 0 ? "OK, " + TableFormat.count(count) : "OK");
          }

        } finally {
          // A warning often explains the error that follows it.
          warnings(statement).forEach(text -> notes.add("Warning: " + place + text));
        }
      } catch (SQLException e) {
        throw new Failure(place + inScriptLines(e, part.line()));
      } finally {
        notes.forEach(err::println);
      }
    }
  }

  private List<String> warnings(Statement statement) throws SQLException {
    List<String> messages = new ArrayList<>();
    // A statement such as SHUTDOWN closes the connection, after which getWarnings would throw.
    if (!connection.isClosed()) {
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        messages.add(next.getMessage());
      }
    }
    return messages;
  }

  /** Writes the result of a shell command, such as {@code !tables}, in the chosen format. */
  void show(TextRows rows) throws SQLException, IOException {
    format.write(rows, out);
    out.flush();
  }

  private void write(ResultSet rows, Writer target, boolean emptyLineBetween)
      throws SQLException, IOException {
    if (results > 0 && emptyLineBetween) {
      target.write("\n");
    }
    results++;
    try {
      format.write(new TextRows(rows), target);
    } finally {
      target.flush();
    }
  }

  /** The driver counts lines from the statement's start. This counts them from the script's. */
  private static String inScriptLines(SQLException e, int firstLine) {
    String message = Failure.describe(e);
    if (e.getCause() instanceof MatchException ours && ours.place().isPresent()) {
      Place place = ours.place().get();
      return message.replace(
          place.toString(), new Place(place.line() + firstLine - 1, place.column()).toString());
    }
    return message;
  }
}
