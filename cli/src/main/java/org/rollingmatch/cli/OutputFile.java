package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.rollingmatch.cli.text.CsvFormat;
import org.rollingmatch.cli.text.Format;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.TypedFormat;
import org.rollingmatch.files.engine.ResultDescription;
import org.rollingmatch.files.export.Draft;
import org.rollingmatch.files.export.Spec;
import org.rollingmatch.files.sas.XptVersion;

/**
 * The file of {@code --output} or of an EXPORT, in the format of its extension. It stays as it was
 * until {@link #commit}.
 */
final class OutputFile implements Destination, AutoCloseable {
  /**
   * How to write.
   *
   * @param label that of the data set, if it was given
   * @param format that of text whose extension does not settle it
   * @param raw whether text gets no apostrophes
   */
  record Options(
      Optional<String> label, Spec spec, XptVersion version, Format format, boolean raw) {
    Options(Format format, boolean raw) {
      this(Optional.empty(), Spec.NONE, XptVersion.FIVE, format, raw);
    }
  }

  private final Path path;
  private final String name;
  private final Options options;
  private final Optional<TypedFormat> typed;
  private final Draft draft;
  private final Writer text;
  private final TextOutput textOutput;
  private int results;

  OutputFile(Path path, Options options) throws IOException {
    this.path = path;
    this.name = String.valueOf(path.getFileName());
    this.options = options;
    this.typed = TypedFormat.of(name);
    this.draft = new Draft(path);
    OutputStream bytes =
        hasExtension("\\.gz") ? new GZIPOutputStream(draft.out(), 1 << 16) : draft.out();
    this.text = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), 1 << 16);
    Format format =
        hasExtension("\\.tsv(\\.gz)?")
            ? CsvFormat.TABS
            : hasExtension("\\.csv\\.gz") ? CsvFormat.COMMAS : options.format;
    this.textOutput = new TextOutput(options.raw ? format.raw() : format, text, false, "\n");
  }

  private boolean hasExtension(String pattern) {
    return name.matches("(?is).*" + pattern);
  }

  /** The number of results that it was given. */
  int results() {
    return results;
  }

  @Override
  public long write(ResultSet rows, ResultDescription described, Running running)
      throws SQLException, IOException {
    if (results++ > 0 && typed.isPresent()) {
      throw Fault.UNSUPPORTED.error(
          "This is a second result, and %s holds one. Write each to a file of its own with EXPORT"
              + " (query) TO 'file'.",
          name);
    }
    try {
      ResultSetMetaData columns = rows.getMetaData();
      List<String> names = new ArrayList<>();
      while (names.size() < columns.getColumnCount()) {
        names.add(columns.getColumnLabel(names.size() + 1));
      }
      options.spec.checkNames(names);
      if (typed.isEmpty()) {
        return textOutput.write(rows, described, running);
      }
      TypedFormat.Heading heading =
          new TypedFormat.Heading(
              name,
              options.label.orElse(described.tableLabel()),
              described.columns(),
              options.spec,
              options.version);
      TypedFormat.Written written =
          typed.get().write(rows, heading, draft.out(), running::checkCanceled);
      written.warnings().forEach(running::warn);
      return written.rows();
    } catch (MatchException e) {
      throw e.fault().error("%s was not written. %s", path, e.getMessage()).causedBy(e);
    }
  }

  void commit(RunLog log) throws IOException {
    text.close();
    draft.commit();
    log.wrote(path);
  }

  @Override
  public void close() throws IOException {
    draft.close();
  }
}
