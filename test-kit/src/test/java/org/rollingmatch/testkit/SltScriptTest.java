package org.rollingmatch.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SltScriptTest {
  @Test
  void rightRecordsPass() {
    String script =
        """
        statement ok
        CREATE TABLE t AS VALUES (1, NULL), (2, 'b')

        # A comment.
        query IT quiet
        TABLE t
        ----
        1\tNULL
        2\tb

        statement error division
        SELECT 1 / 0\
        """;
    assertThatCode(() -> run(script)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "statement ok\nSELECT 1 / 0",
        "statement error .\nSELECT 1",
        "statement error marker\nSELECT 1 / 0 AS marker",
        "query I nosort\nVALUES 1, 2\n----\n2\n1",
        "query I warns\nSELECT 1\n----\n1",
        "query I rowsort\nSELECT 1\n----\n1"
      })
  void wrongRecordsFailWithTheirLine(String record) {
    assertThatThrownBy(() -> run("# A comment.\n\n" + record))
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("test.slt:3");
  }

  @Test
  void findsTheBundledCases() throws IOException {
    assertThat(SltScript.onClasspath("cases/seed", SltScriptTest::open))
        .extracting(DynamicTest::getDisplayName)
        .containsExactly("clause.slt", "function.slt");
  }

  private static void run(String text) throws SQLException {
    try (Connection connection = open()) {
      new SltScript("test.slt", text).run(connection);
    }
  }

  private static Connection open() throws SQLException {
    return DriverManager.getConnection("jdbc:h2:mem:");
  }
}
