package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;

/** One run of the command, in this JVM. */
record Run(int status, String out, String err) {
  static Run piped(String input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    InputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
    int status = Main.run(List.of(arguments), in, out, new PrintStream(err, true, UTF_8));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8).replace("\r\n", "\n"));
  }

  static Run run(String... arguments) {
    return piped("", arguments);
  }

  /** This run, which must have succeeded. */
  Run succeeded() {
    assertThat(status).as(err).isZero();
    return this;
  }

  /** The error of this run, which must have failed. */
  String error() {
    assertThat(status).as(out).isOne();
    return err;
  }
}
