package org.rollingmatch.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import org.rollingmatch.cli.text.CsvFormat;
import org.rollingmatch.cli.text.Format;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.files.TypedFormat;
import org.rollingmatch.files.engine.ResultDescription;
import org.rollingmatch.files.export.Spec;
import org.rollingmatch.files.sas.XptVersion;

/** Runs an {@link Export}. */
final class Exporter {
  /** How many rows a server sends at a time. */
  private static final int FETCH_ROWS = 10_000;

  private final Session session;
  private final Export export;
  private final Running running;

  Exporter(Session session, Export export, Running running) {
    this.session = session;
    this.export = export;
    this.running = running;
  }

  /**
   * Returns the number of rows.
   *
   * @param format that of text whose extension does not settle it
   */
  long run(Format format, boolean raw, RunLog log) throws SQLException, IOException {
    Path path = Path.of(string(export.path()));
    log.checkIsNot(path);
    if (export.version().isPresent()
        && !TypedFormat.of(path.toString()).equals(Optional.of(TypedFormat.XPT))) {
      throw Fault.INVALID_OPTION.error(
          "VERSION is for SAS transport, and %s does not end in .xpt.", path);
    }
    boolean csv = path.toString().toLowerCase(Locale.ROOT).endsWith(".csv");
    OutputFile.Options options =
        new OutputFile.Options(
            export.label().isPresent()
                ? Optional.of(string(export.label().get()))
                : Optional.empty(),
            spec(),
            export.version().orElse(XptVersion.FIVE),
            csv ? CsvFormat.COMMAS : format,
            raw || export.raw());
    try (OutputFile file = new OutputFile(path, options)) {
      long rows = write(file);
      running.checkCanceled();
      file.commit(log);
      return rows;
    }
  }

  private String string(TokenRange range) throws SQLException, IOException {
    String written = export.text().text(range);
    if (range.size() == 1 && written.matches("(?s)'.*'")) {
      return written.substring(1, written.length() - 1).replace("''", "'");
    }
    return running.inStatement(
        statement -> {
          ResultSet row = statement.executeQuery("SELECT " + written);
          return Optional.ofNullable(row.next() ? row.getString(1) : null)
              .orElseThrow(
                  () -> Fault.INVALID_VALUE.error("%s is NULL, and EXPORT needs a text.", written));
        });
  }

  private Spec spec() throws SQLException, IOException {
    return export.spec().isEmpty()
        ? Spec.NONE
        : running.inStatement(
            statement -> Spec.read(statement.executeQuery(export.query(export.spec().get()))));
  }

  private long write(OutputFile file) throws SQLException, IOException {
    boolean table = export.isTable(export.source());
    Optional<ResultDescription> comments =
        table && !session.describesResults()
            ? Optional.of(Catalog.comments(session.connection(), export.text(), export.source()))
            : Optional.empty();
    return session.streaming(
        running,
        statement -> {
          session.forgetResult();
          statement.setFetchSize(FETCH_ROWS);
          try (ResultSet rows = statement.executeQuery(export.query(export.source()))) {
            int columns = rows.getMetaData().getColumnCount();
            ResultDescription described =
                comments
                    .filter(found -> found.columns().size() == columns)
                    .orElse(session.lastResult());
            return file.write(rows, table ? described : described.withoutLabel(), running);
          }
        });
  }
}
