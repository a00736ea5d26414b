package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.cli.text.TableFormat;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchWatch;

/**
 * The record of {@code --log}. Each line goes to the file at once, so a run that fails or is killed
 * leaves all that came before. Only the log's own words start a line: the user's text is indented.
 */
final class RunLog implements AutoCloseable {
  static final RunLog NONE = new RunLog(Optional.empty(), Writer.nullWriter());

  private static final String INDENT = "    ";

  private final Optional<Path> path;
  private final Writer out;
  private final Set<String> filesRead = new HashSet<>();

  private RunLog(Optional<Path> path, Writer out) {
    this.path = path;
    this.out = out;
  }

  static RunLog open(Path path) throws IOException {
    RunLog log =
        new RunLog(Optional.of(path), new OutputStreamWriter(Files.newOutputStream(path), UTF_8));
    log.line(Main.resource("version.txt").strip() + ", on Java " + Runtime.version());
    log.line("Started " + now() + " in " + Path.of("").toAbsolutePath());
    return log;
  }

  private static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  boolean isKept() {
    return path.isPresent();
  }

  /** Refuses to write over the log. */
  void checkIsNot(Path file) throws IOException {
    if (path.isPresent() && Files.exists(file) && Files.isSameFile(file, path.get())) {
      throw Fault.INVALID_OPTION.error("%s is the log. Write to another file.", file);
    }
  }

  /** Adds a line, with passwords masked. */
  synchronized void line(String text) {
    if (isKept()) {
      try {
        out.write(Passwords.maskText(text).replaceAll("\\R", "\n" + INDENT) + "\n");
        out.flush();
      } catch (IOException e) {
        throw new Failure("The log " + path.get() + " cannot be written: " + e.getMessage() + ".");
      }
    }
  }

  /** Notes a script by the very bytes that run. */
  void read(String name, byte[] bytes) throws IOException {
    if (isKept()) {
      line("Read " + name + ": " + fingerprint(new ByteArrayInputStream(bytes)));
    }
  }

  /** Notes each version of a file once. One that cannot be read is left to its reader to report. */
  void read(Path file) {
    if (isKept()) {
      try (InputStream in = Files.newInputStream(file)) {
        String line = "Read " + file.normalize() + ": " + fingerprint(in);
        if (filesRead.add(line)) {
          line(line);
        }
      } catch (IOException e) {
        line("Could not read " + file.normalize() + ": " + Failure.describe(e));
      }
    }
  }

  void wrote(Path file) throws IOException {
    if (isKept()) {
      try (InputStream in = Files.newInputStream(file)) {
        line("Wrote " + file.toAbsolutePath().normalize() + ": " + fingerprint(in));
      }
    }
  }

  private static String fingerprint(InputStream in) throws IOException {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      long size = new DigestInputStream(in, digest).transferTo(OutputStream.nullOutputStream());
      return size + " bytes, SHA-256 " + HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }

  /** Begins a statement, on the thread that will run it. */
  Entry begin(String script, Script.Part part, Running running) {
    line("");
    line(
        "Statement at "
            + (script.isEmpty() ? "" : script + ", ")
            + "line "
            + part.line()
            + ":\n"
            + part.sql().strip());
    return new Entry(running);
  }

  /** One statement. Closing it writes what its matches did, its warnings and its end. */
  final class Entry implements AutoCloseable {
    private final Running running;
    private final @Nullable MatchWatch watch = isKept() ? new MatchWatch() : null;
    private final long start = System.nanoTime();
    private String outcome = "Failed";

    private Entry(Running running) {
      this.running = running;
    }

    void succeeded(OptionalLong rows) {
      outcome = rows.isPresent() ? "Done, " + TableFormat.count(rows.getAsLong()) + "," : "Done";
    }

    @Override
    public void close() {
      if (watch != null) {
        watch.close();
        watch.tallies().forEach(tally -> line(describe(tally)));
        running.warnings().forEach(warning -> line("Warning: " + warning));
        line(
            String.format(Locale.ROOT, "%s in %.3f s", outcome, (System.nanoTime() - start) / 1e9));
      }
    }
  }

  private static String describe(MatchWatch.Tally tally) {
    StringJoiner counts = new StringJoiner(", ", ": ", "").setEmptyValue("");
    tally.statuses().forEach((status, rows) -> counts.add(status + " " + rows));
    long leftRows = tally.statuses().values().stream().mapToLong(Long::longValue).sum();
    return "Match with "
        + tally.master()
        + " ("
        + tally.options()
        + "), "
        + leftRows
        + (leftRows == 1 ? " left row" : " left rows")
        + counts;
  }

  /** Says how the run ended. */
  void end(boolean succeeded) {
    line("");
    line((succeeded ? "Succeeded " : "Failed ") + now());
  }

  @Override
  public void close() throws IOException {
    if (isKept()) {
      out.close();
    }
  }
}
