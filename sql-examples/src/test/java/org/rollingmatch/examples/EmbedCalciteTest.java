package org.rollingmatch.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class EmbedCalciteTest {
  @Test
  void matchesInSqlAndWithTheBuilder() throws SQLException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    EmbedCalcite.run(new PrintStream(printed, true, UTF_8));
    assertThat(printed.toString(UTF_8).lines())
        .containsExactly("pressure during fill", "heat during mix", "pressure before mix");
  }
}
