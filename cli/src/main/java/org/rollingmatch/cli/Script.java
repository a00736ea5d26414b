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
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.Token;

/** SQL statements with semicolons between them. The name is empty for text that was typed. */
record Script(String name, String text) {
  private static final String BYTE_ORDER_MARK = String.valueOf((char) 0xFEFF);

  /** A statement without the comments before it, and the line on which it starts. */
  record Part(String sql, int line) {}

  static Script read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new Failure(
          file + " is a folder, not a script. To query its files, put --files before it.");
    }
    return decode(file.toString(), Files.readAllBytes(file));
  }

  static Script decode(String name, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      String text = UTF_8.newDecoder().decode(in).toString();
      return new Script(name, text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
    } catch (CharacterCodingException e) {
      long line = IntStream.range(0, in.position()).filter(i -> bytes[i] == '\n').count() + 1;
      throw new Failure(
          name + ", line " + line + ": the text is not UTF-8. Save the script as UTF-8.");
    }
  }

  /** A quote or comment that never ends takes the rest to the database, which reports it. */
  List<Part> statements(SqlDialect.Family family) {
    List<Part> parts = new ArrayList<>();
    int start = 0;
    boolean begun = false;
    int line = 1;
    int counted = 0;
    List<Token> tokens =
        new ArrayList<>(
            SqlLexer.tokens(text + "\n;", new SqlDialect(family, SqlDialect.Fold.NONE, false)));
    if (tokens.isEmpty() || tokens.get(tokens.size() - 1).start() <= text.length()) {
      int end = tokens.isEmpty() ? 0 : tokens.get(tokens.size() - 1).end();
      tokens.add(new Token(Token.Kind.END, "", end));
      tokens.add(new Token(Token.Kind.SYMBOL, ";", text.length()));
    }
    for (Token token : tokens) {
      if (!token.is(";")) {
        start = begun ? start : token.start();
        begun = true;
      } else if (begun) {
        for (; counted < start; counted++) {
          line += text.charAt(counted) == '\n' ? 1 : 0;
        }
        parts.add(new Part(text.substring(start, Math.min(token.start(), text.length())), line));
        begun = false;
      }
    }
    return parts;
  }
}
