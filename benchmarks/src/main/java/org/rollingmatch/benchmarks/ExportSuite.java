package org.rollingmatch.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.rollingmatch.files.TypedFormat;
import org.rollingmatch.files.export.Draft;
import org.rollingmatch.files.export.Spec;
import org.rollingmatch.files.sas.XptVersion;

/**
 * Writes the quotes of {@link DayFiles} to Parquet, each contender from a table that it has loaded:
 * as they are, and with a {@code computed} column. Then {@code small-heap} exports four times as
 * many rows in a JVM of 256 MB, whose start and whose reading are on the clock. DuckDB checks each
 * file afterwards.
 */
final class ExportSuite implements Suite {
  private static final String QUERY = "SELECT * FROM quotes";

  @Override
  public void run(Bench bench) throws Exception {
    Path out = Bench.emptyFolder("export").resolve("out.parquet");
    compare(bench, "quotes", QUERY, out);
    compare(bench, "computed", "SELECT k, t, v + 1 AS v FROM quotes", out);
    if (bench.wantsWorkload("small-heap") && bench.wants(Bench.OURS)) {
      Path folder = DayFiles.write("parquet", 4 * bench.scale());
      long start = System.nanoTime();
      ChildJvm.run("256m", ExportSuite.class, folder.toString(), out.toString());
      bench.add("small-heap", Bench.OURS, (System.nanoTime() - start) / 1e6);
      check(out, checksum(DuckDb.quote(folder.resolve("quotes.parquet"))));
    }
  }

  private static void compare(Bench bench, String name, String query, Path out) throws Exception {
    if (!bench.wantsWorkload(name)) {
      return;
    }
    Path folder = DayFiles.write("parquet", bench.scale());
    String quotes = DuckDb.quote(folder.resolve("quotes.parquet"));
    Checksum expected = checksum("(WITH quotes AS (FROM " + quotes + ") " + query + ")");
    Checksum rows = new Checksum(expected.rows(), 0, 0);
    try (Connection ours = DriverManager.getConnection("jdbc:rollingmatch:files:" + folder);
        Connection duckDb = DriverManager.getConnection(DuckDb.URL);
        Statement peer = duckDb.createStatement()) {
      peer.execute("CREATE TABLE quotes AS FROM " + quotes);
      bench.time(name, Bench.OURS, rows, () -> new Checksum(export(ours, query, out), 0, 0));
      check(out, expected);
      String copy = "COPY (" + query + ") TO " + DuckDb.quote(out);
      bench.time(name, DuckDb.NAME, rows, () -> new Checksum(peer.executeUpdate(copy), 0, 0));
      check(out, expected);
    }
  }

  /** As the command line's EXPORT does it. */
  private static long export(Connection connection, String query, Path file)
      throws SQLException, IOException {
    TypedFormat.Heading heading =
        new TypedFormat.Heading("out.parquet", "", List.of(), Spec.NONE, XptVersion.FIVE);
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query);
        Draft draft = new Draft(file)) {
      long written = TypedFormat.PARQUET.write(rows, heading, draft.out(), () -> {}).rows();
      draft.commit();
      return written;
    }
  }

  private static Checksum checksum(String from) throws SQLException {
    try (Connection connection = DriverManager.getConnection(DuckDb.URL)) {
      return Checksum.ofRow(
          connection, "SELECT count(*), sum(hash(k, t, v) % 1000000), sum(v) FROM " + from);
    }
  }

  /** There is no file if its contender was not chosen. */
  private static void check(Path file, Checksum expected) throws SQLException, IOException {
    if (Files.exists(file)) {
      Checksum found = checksum(DuckDb.quote(file));
      if (!found.equals(expected)) {
        throw new IllegalStateException("expected " + expected + " in the file, got " + found);
      }
      Files.delete(file);
    }
  }

  /** The child JVM, given the folder and the file. */
  public static void main(String[] args) throws IOException, SQLException {
    try (Connection connection =
        DriverManager.getConnection("jdbc:rollingmatch:files:" + args[0])) {
      export(connection, QUERY, Path.of(args[1]));
    }
  }
}
