package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Results;

class FilesContractTest extends JdbcContract {
  private static final String URL = "jdbc:rollingmatch:files:";

  @TempDir Path folder;

  @Override
  String schema() {
    return "FILES";
  }

  @Override
  Db open() throws IOException, SQLException {
    Files.writeString(
        folder.resolve("a.csv"), "id,time\n1,-1\n1,2\n1,5\n1,10\n2,2\n2,5\n2,10\n2,16\n");
    Files.writeString(
        folder.resolve("b.csv"),
        "id,time,val\n1,4,B\n1,1,A\n1,6,C\n1,10,D\n2,2,E\n2,5,F\n2,10,G\n2,10,H\n");
    return Db.open(URL + folder);
  }

  /** A file of some megabytes that unpacks to a billion rows. */
  private void writeEndlessFile() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    String rows =
        new Random(1)
            .ints(4096, 0, 10)
            .mapToObj(digit -> digit + "\n")
            .collect(Collectors.joining());
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write(("x\n" + rows.repeat(256)).getBytes(StandardCharsets.UTF_8));
    }
    try (OutputStream out = Files.newOutputStream(folder.resolve("endless.csv.gz"))) {
      for (int i = 0; i < 1000; i++) {
        member.writeTo(out);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"endless", "a ROLLING MATCH endless ROLL a.time BACK TO endless._ROWID_"})
  void cancelAndTimeoutStopTheReadingOfAFile(String from) throws Exception {
    writeEndlessFile();
    String sql = "SELECT COUNT(*) FROM " + from;
    try (Connection files = new Driver().connect(URL + folder, new Properties());
        Statement statement = files.createStatement()) {
      CompletableFuture<Throwable> running =
          CompletableFuture.supplyAsync(() -> catchThrowable(() -> statement.execute(sql)));
      while (!running.isDone()) {
        LockSupport.parkNanos(100_000_000);
        statement.cancel();
      }
      assertThat(running.get()).hasFieldOrPropertyWithValue("SQLState", "57014");
      statement.setQueryTimeout(1);
      assertThat(catchThrowable(() -> statement.execute(sql)))
          .isInstanceOf(SQLTimeoutException.class);
      assertThat(statement.execute("SELECT * FROM b")).isTrue();
    }
  }

  @Test
  void twoReadersOfOneViewDoNotDisturbEachOther() throws SQLException {
    db.run("CREATE VIEW v AS SELECT * FROM a WHERE id = 1");
    db.run("CREATE VIEW w AS SELECT * FROM v WHERE time + 0 <= (SELECT MAX(time + 0) FROM v)");
    assertThat(db.rows("SELECT time FROM w")).containsExactly("-1", "2", "5", "10");
    assertThat(
            db.rows(
                "SELECT m.time FROM v l ROLLING MATCH v m ON m.time + 0 IN (SELECT time + 0 FROM v)"
                    + " ROLL time"))
        .containsExactly("-1", "2", "5", "10");
    try (Statement statement = connection.createStatement()) {
      ResultSet first = statement.executeQuery("SELECT time FROM v");
      first.next();
      assertThat(db.rows("SELECT id FROM v")).hasSize(4);
      assertThat(Results.rows(first)).containsExactly("2", "5", "10");
    }
  }

  /**
   * H2 keeps plans and results, and computes rows late; none of that may lose or move a warning.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT v FROM lab",
        "SELECT MAX(v) FROM lab",
        "SELECT v FROM a ROLLING MATCH lab ROLL id",
        "SELECT COUNT(*) FROM kept WHERE v > ''"
      })
  void eachStatementThatReadsADoubtfulColumnIsWarnedAndNoOther(String sql) throws Exception {
    Files.writeString(folder.resolve("lab.csv"), "id,v\n1,9\n2,10\n3,<0.2\n");
    db.run("CREATE VIEW kept AS SELECT * FROM lab");
    try (PreparedStatement reading = connection.prepareStatement(sql);
        Statement other = connection.createStatement()) {
      for (int execution = 0; execution < 3; execution++) {
        reading.executeQuery();
        other.executeQuery("SELECT MAX(m.id) FROM a ROLLING MATCH lab m ROLL time TO id");
        assertThat((Throwable) other.getWarnings()).isNull();
        assertThat((Throwable) reading.getWarnings()).hasMessageContaining("column v: '<0.2'");
        assertThat((Throwable) reading.getWarnings().getNextWarning()).isNull();
      }
    }
  }

  @Test
  void theWarningExplainsAnErrorAboutTheColumnsType() throws Exception {
    Files.writeString(folder.resolve("lab.csv"), "id,v\n1,9\n2,10\n3,<0.2\n");
    try (Statement statement = connection.createStatement()) {
      assertThat(
              catchThrowable(
                  () -> statement.execute("SELECT * FROM a ROLLING MATCH lab ROLL time TO v")))
          .isInstanceOf(SQLException.class);
      assertThat((Throwable) statement.getWarnings()).hasMessageContaining("column v: '<0.2'");
    }
  }
}
