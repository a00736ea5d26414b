package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.Token;

/**
 * SQL statements with semicolons between them. Messages cite the name, which is empty for SQL that
 * came from -c or the shell.
 */
record Script(String name, String text) {
  private static final String BYTE_ORDER_MARK = String.valueOf((char) 0xFEFF);

  /** A statement without the comments before it, and the line on which it starts. */
  record Part(String sql, int line) {}

  /** Where a statement lies in the text, without its semicolon. */
  private record Span(int start, int end) {}

  static Script read(Path file, RunLog log) throws IOException {
    if (Files.isDirectory(file)) {
      throw new Failure(
          file + " is a folder, not a script. To query its files, put --files before it.");
    }
    return decode(file.toString(), Files.readAllBytes(file), log);
  }

  static Script decode(String name, byte[] bytes, RunLog log) throws IOException {
    log.read(name, bytes);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      String text = UTF_8.newDecoder().decode(in).toString();
      return new Script(name, text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
    } catch (CharacterCodingException e) {
      // The decoder has stopped at the first bad byte.
      long line = IntStream.range(0, in.position()).filter(i -> bytes[i] == '\n').count() + 1;
      throw new Failure(
          name + ", line " + line + ": the text is not UTF-8. Save the script as UTF-8.");
    }
  }

  /**
   * Splits the text at the semicolons outside quotes and comments, and drops empty statements. The
   * last statement needs no semicolon.
   */
  List<Part> statements(SqlDialect.Family family) {
    List<Part> parts = new ArrayList<>();
    int line = 1;
    int previousStart = 0;
    for (Span span : spans(SqlTokens.of(text, family))) {
      line += lineBreaks(previousStart, span.start());
      previousStart = span.start();
      parts.add(new Part(text.substring(span.start(), span.end()), line));
    }
    return parts;
  }

  private List<Span> spans(SqlTokens scanned) {
    List<Span> spans = new ArrayList<>();
    Token first = null;
    int afterSemicolon = 0;
    for (Token token : scanned.tokens()) {
      if (token.is(";")) {
        if (first != null) {
          spans.add(new Span(first.start(), token.start()));
        }
        first = null;
        afterSemicolon = token.end();
      } else if (first == null) {
        first = token;
      }
    }
    if (first != null) {
      spans.add(new Span(first.start(), text.length()));
    } else if (scanned.unclosed() == SqlTokens.Unclosed.COMMENT) {
      // The comment may hide statements, so it goes to the database, which reports it.
      spans.add(new Span(afterSemicolon, text.length()));
    }
    return spans;
  }

  private int lineBreaks(int start, int end) {
    int count = 0;
    for (int at = start; at < end; at++) {
      if (text.charAt(at) == '\n') {
        count++;
      }
    }
    return count;
  }
}
