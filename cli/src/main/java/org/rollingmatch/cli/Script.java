package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** SQL statements with semicolons between them. The name is empty for text that was typed. */
record Script(String name, String text) {
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([\\p{L}_][\\p{L}\\p{N}_]*)?\\$");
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

  List<Part> statements() {
    List<Part> parts = new ArrayList<>();
    int start = -1;
    int line = 1;
    int counted = 0;
    for (int at = 0; at <= text.length(); ) {
      if (at == text.length() || text.charAt(at) == ';') {
        if (start >= 0) {
          for (; counted < start; counted++) {
            line += text.charAt(counted) == '\n' ? 1 : 0;
          }
          parts.add(new Part(text.substring(start, at), line));
        }
        start = -1;
        at++;
      } else if (afterComment(at) > at) {
        at = afterComment(at);
      } else {
        start = start < 0 && !Character.isWhitespace(text.charAt(at)) ? at : start;
        at = afterToken(at);
      }
    }
    return parts;
  }

  /** A comment that never ends is left to the database, which reports it. */
  private int afterComment(int start) {
    if (text.startsWith("--", start) || text.startsWith("//", start)) {
      return after("\n", start);
    }
    int depth = 0;
    int at = start;
    while (at < text.length() && (depth > 0 || text.startsWith("/*", at))) {
      int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    }
    return depth == 0 ? at : start;
  }

  private int afterToken(int start) {
    char first = text.charAt(start);
    if (first == '\'' || first == '"' || first == '`') {
      return after(String.valueOf(first), start + 1);
    }
    if (text.startsWith("/*", start)) {
      return text.length();
    }
    if (text.regionMatches(true, start, "E'", 0, 2)) {
      return afterEscapedString(start + 2);
    }
    if (first == '$') {
      Matcher tag = DOLLAR_QUOTE.matcher(text).region(start, text.length());
      return tag.lookingAt() ? after(tag.group(), tag.end()) : start + 1;
    }
    int at = start + 1;
    while (Character.isJavaIdentifierPart(first)
        && at < text.length()
        && Character.isJavaIdentifierPart(text.charAt(at))) {
      at++;
    }
    return at;
  }

  /** In PostgreSQL's E'...', a backslash escapes a quote. */
  private int afterEscapedString(int start) {
    int at = start;
    while (at < text.length() && (text.charAt(at) != '\'' || text.startsWith("''", at))) {
      at += text.charAt(at) == '\\' || text.charAt(at) == '\'' ? 2 : 1;
    }
    return Math.min(at + 1, text.length());
  }

  private int after(String end, int from) {
    int found = text.indexOf(end, from);
    return found < 0 ? text.length() : found + end.length();
  }
}
