package org.rollingmatch.cli;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.files.sas.XptVersion;

/**
 * The command line's own statement, as it is written.
 *
 * <pre>
 * EXPORT table | (query) TO 'path' [LABEL 'text'] [SPEC table | (query)] [VERSION 8] [RAW]
 * </pre>
 */
record Export(
    TokenList text,
    TokenRange source,
    TokenRange path,
    Optional<TokenRange> label,
    Optional<TokenRange> spec,
    Optional<XptVersion> version,
    boolean raw) {
  private static final Set<String> OPTIONS = Set.of("LABEL", "SPEC", "VERSION", "RAW");

  /** Empty if the statement is no EXPORT. The options may come in any order. */
  static Optional<Export> parse(TokenList text) {
    if (!text.is(0, "EXPORT")) {
      return Optional.empty();
    }
    TokenRange source = rows(text, 1);
    if (!text.is(source.to(), "TO")) {
      throw expected(text, source.to(), "TO. A query needs parentheses around it");
    }
    TokenRange path = string(text, source.to() + 1);
    Map<String, TokenRange> options = new HashMap<>();
    for (int i = path.to(); i < text.size(); ) {
      String option = text.get(i).text().toUpperCase(Locale.ROOT);
      if (!text.get(i).in(OPTIONS) || options.containsKey(option)) {
        throw expected(text, i, "the end, or one each of LABEL, SPEC, VERSION and RAW");
      }
      TokenRange value =
          switch (option) {
            case "LABEL" -> string(text, i + 1);
            case "SPEC" -> rows(text, i + 1);
            case "VERSION" -> TokenRange.at(i + 1);
            default -> new TokenRange(i + 1, i + 1);
          };
      options.put(option, value);
      i = value.to();
    }
    return Optional.of(
        new Export(
            text,
            source,
            path,
            Optional.ofNullable(options.get("LABEL")),
            Optional.ofNullable(options.get("SPEC")),
            Optional.ofNullable(options.get("VERSION")).map(number -> version(text, number.from())),
            options.containsKey("RAW")));
  }

  /** A table's name, or a query in parentheses. */
  private static TokenRange rows(TokenList text, int start) {
    if (text.is(start, "(")
        && text.is(text.inside(start).to(), ")")
        && text.inside(start).size() > 0) {
      return new TokenRange(start, text.after(start));
    }
    int last = start;
    while (text.get(last).isName() && text.is(last + 1, ".")) {
      last += 2;
    }
    if (!text.get(last).isName()) {
      throw expected(text, last, "a table, or a query in parentheses");
    }
    return new TokenRange(start, last + 1);
  }

  /** Strings and variables, joined by {@code ||}. */
  private static TokenRange string(TokenList text, int start) {
    int end = start;
    while (true) {
      if (text.is(end, "@") && text.get(end + 1).isName()) {
        end++;
      } else if (text.get(end).kind() != Token.Kind.STRING) {
        throw expected(text, end, "a text in single quotes");
      }
      if (!text.is(++end, "||")) {
        return new TokenRange(start, end);
      }
      end++;
    }
  }

  private static XptVersion version(TokenList text, int number) {
    return switch (text.get(number).text()) {
      case "5" -> XptVersion.FIVE;
      case "8" -> XptVersion.EIGHT;
      default -> throw expected(text, number, "5 or 8");
    };
  }

  private static MatchException expected(TokenList text, int index, String what) {
    return text.at(
        index,
        Fault.SYNTAX.error(
            "At %s, EXPORT expects %s. Write EXPORT table TO 'file', or EXPORT (query) TO 'file'.",
            text.quote(TokenRange.at(index)), what));
  }

  boolean isTable(TokenRange rows) {
    return !text.is(rows.from(), "(");
  }

  /** The query for the source or for SPEC. Each token of a query stays at its line and column. */
  String query(TokenRange rows) {
    if (isTable(rows)) {
      return "SELECT * FROM " + text.text(rows);
    }
    TokenRange inside = text.inside(rows.from());
    return text.sql().substring(0, text.get(inside.from()).start()).replaceAll("[^\n]", " ")
        + text.text(inside);
  }
}
