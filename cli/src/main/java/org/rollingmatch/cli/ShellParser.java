package org.rollingmatch.cli;

import java.util.List;
import java.util.Optional;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.impl.DefaultParser;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.Token;

/**
 * Tells JLine whether Enter ends an entry or starts its next line, and which word Tab completes. A
 * command ends with its line. SQL ends with a semicolon outside quotes, comments and parentheses.
 */
final class ShellParser implements Parser {
  private static final char[] NONE = {};

  /** A file's name may be in quotes. A backslash is no escape, since Windows paths hold them. */
  private final Parser commandWords = new DefaultParser().escapeChars(NONE);

  /** Splits at spaces alone. JLine would drop the quotes from a word that it completes. */
  private final Parser sqlWords = new DefaultParser().escapeChars(NONE).quoteChars(NONE);

  private final SqlDialect.Family family;

  ShellParser(SqlDialect.Family family) {
    this.family = family;
  }

  @Override
  public ParsedLine parse(String text, int cursor, ParseContext context) {
    String entry = text.strip();
    if (entry.startsWith("!") || ShellCommand.isPlainWord(entry)) {
      return commandWords.parse(text, cursor, context);
    }
    if (context == ParseContext.ACCEPT_LINE || context == ParseContext.SECONDARY_PROMPT) {
      Optional<String> prompt = continuationPrompt(entry);
      if (prompt.isPresent()) {
        // This is how a parser asks JLine for another line. JLine adds "> " to the prompt.
        throw new EOFError(-1, -1, "The statement is not finished", prompt.get());
      }
    }
    return sqlWords.parse(text, cursor, context);
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  /** A prompt that names what the SQL still lacks, or nothing if the SQL is ready to run. */
  private Optional<String> continuationPrompt(String sql) {
    SqlTokens scanned = SqlTokens.of(sql, family);
    return switch (scanned.unclosed()) {
      case STRING -> Optional.of(". . . . quote");
      case QUOTED_NAME -> Optional.of(". . .  dquote");
      case COMMENT -> Optional.of(". . . . .  */");
      case NOTHING -> continuationPrompt(scanned.tokens());
    };
  }

  private static Optional<String> continuationPrompt(List<Token> tokens) {
    long opened = tokens.stream().filter(token -> token.is("(")).count();
    long closed = tokens.stream().filter(token -> token.is(")")).count();
    if (opened > closed) {
      return Optional.of(". . . . . . )");
    }
    boolean ended = tokens.isEmpty() || tokens.get(tokens.size() - 1).is(";");
    return ended ? Optional.empty() : Optional.of(". . semicolon");
  }
}
