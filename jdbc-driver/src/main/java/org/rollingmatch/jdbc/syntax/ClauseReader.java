package org.rollingmatch.jdbc.syntax;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.SYNTAX;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rollingmatch.calcite.syntax.ClauseSyntax;
import org.rollingmatch.calcite.syntax.ClauseSyntaxException;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * Reads the clause of one match. It replaces each expression with a plain name, its mask, and
 * leaves the key words to the grammar, which so needs to know no dialect's expressions.
 *
 * <pre>
 * a ROLLING MATCH b ON a.id = b.id ROLL t WITHIN 2 * 5
 * L ROLLING MATCH M ON E0          ROLL E1 WITHIN E2
 * </pre>
 */
final class ClauseReader {
  private static final Set<String> BEFORE_VALUE =
      Set.of("ROLL", "TO", "THROUGH", "WITHIN", "TOLERANCE", "AND", "TAKE");
  private static final Set<String> BEFORE_LIST = Set.of("USING", "BY");
  private static final Set<String> BEFORE_WORD = Set.of("PREFER", "ENDS", "KEEP");
  private static final Set<String> ALONE =
      Set.of("STRICTLY", "BACK", "FORWARD", "NEAREST", "CHOOSE");

  private final TokenList text;
  private final TokenRange head;
  private final boolean asof;
  private final StringBuilder masked = new StringBuilder("L");

  /**
   * For each word of the masked text, by its offset, the user's token. Errors are placed by this.
   */
  private final NavigableMap<Integer, Integer> tokenAtOffset = new TreeMap<>();

  private final Map<String, TokenRange> masks = new HashMap<>();
  private final Map<String, Integer> words = new HashMap<>();
  private int at;

  /**
   * Starts after the master.
   *
   * @param head the key words before the master, such as LEFT ROLLING MATCH
   */
  ClauseReader(TokenList text, TokenRange head, boolean asof, int from) {
    this.text = text;
    this.head = head;
    this.asof = asof;
    this.at = from;
  }

  ClauseTokens read() {
    head.tokens().forEach(i -> emit(i, text.get(i).text()));
    emit(head.to(), "M");
    while (readCondition() || readOption()) {
      // Each turn takes one part.
    }
    tokenAtOffset.put(masked.length(), at);
    try {
      return new ClauseTokens(ClauseSyntax.parse(masked.toString()), head.from(), at, masks, words);
    } catch (ClauseSyntaxException e) {
      throw syntaxError(requireNonNull(tokenAtOffset.floorEntry(e.offset())).getValue(), e);
    } catch (MatchException e) {
      String word = e.part().map(p -> p.name().endsWith("LIMIT") ? "WITHIN" : p.name()).orElse("");
      throw text.at(words.getOrDefault(word, head.from()), e);
    }
  }

  /**
   * Reads MATCH_CONDITION, ON, USING, NULLS or a key word with a list, and tells whether one came
   * next.
   */
  private boolean readCondition() {
    // A further ON belongs to a join around the match, or to MERGE.
    boolean conditionDue = Stream.of("ON", "USING", "ROLL").noneMatch(words::containsKey);
    if (text.is(at, "MATCH_CONDITION")
        || (text.is(at, "ON") && conditionDue && !FromParser.beginsUpsert(text, at))) {
      word();
      mask(ExpressionScanner.condition(text, at));
    } else if (text.is(at, "NULLS") && text.is(at - 1, ")")) {
      word();
      while (text.is(at, "NOT") || text.is(at, "DISTINCT")) {
        word();
      }
    } else if (text.get(at).in(BEFORE_LIST) && (conditionDue || !text.is(at, "USING"))) {
      word();
      if (text.is(at, "(")) {
        readList();
      }
    } else {
      return false;
    }
    return true;
  }

  /** Reads any other part, and tells whether one came next. */
  private boolean readOption() {
    Token token = text.get(at);
    if (text.is(at, "MEASURES", "(")) {
      readMeasures();
    } else if (text.is(at, "TAKE", "ALL")) {
      word();
      word();
    } else if (token.in(BEFORE_VALUE)) {
      word();
      TokenRange value = ExpressionScanner.value(text, at);
      BareUnits.refuseAfter(text, value);
      mask(value);
    } else if (token.in(BEFORE_WORD)
        || text.is(at, "WITH", "AUDIT")
        || text.is(at, "WITH", "TIES")) {
      word();
      word();
    } else if (token.in(ALONE)) {
      word();
    } else if (token.is("MEASURES")) {
      throw text.at(
          at, SYNTAX.error("Put the measures in parentheses, as in MEASURES (COUNT(*) AS n)."));
    } else if (token.is("BACKWARD")) {
      throw text.at(at, SYNTAX.error("%s is no direction. Write BACK.", token.text()));
    } else {
      return false;
    }
    return true;
  }

  private void readList() {
    int end = text.after(at);
    word();
    while (at < end) {
      if (text.is(at - 1, "(") || text.is(at - 1, ",")) {
        TokenRange item = ExpressionScanner.condition(text, at);
        if (item.size() == 0 && text.get(at).kind() == Token.Kind.WORD) {
          throw text.at(
              at,
              SYNTAX.error(
                  "%s is a key word. If a column has that name, put it in double quotes.",
                  text.get(at).text()));
        }
        mask(item);
      }
      word();
    }
  }

  /** Each item gets one mask, and is taken apart when it is bound. */
  private void readMeasures() {
    word();
    List<TokenRange> items = text.items(text.inside(at));
    word();
    for (TokenRange item : items) {
      mask(item);
      word();
    }
  }

  /**
   * Passes one token on to the grammar. One that its lexer does not know is passed as the name X.
   */
  private void word() {
    Token token = text.get(at);
    if (token.kind() != Token.Kind.END) {
      boolean plain = token.text().matches("[A-Za-z_]+|[(),]");
      words.putIfAbsent(token.text().toUpperCase(Locale.ROOT), at);
      emit(at, plain ? token.text() : "X");
    }
    at++;
  }

  private void mask(TokenRange expression) {
    if (expression.size() > 0) {
      String name = "E" + masks.size();
      masks.put(name, expression);
      emit(at, name);
      at = expression.to();
    }
  }

  private void emit(int token, String word) {
    tokenAtOffset.put(masked.append(' ').length(), token);
    masked.append(word);
  }

  private MatchException syntaxError(int token, ClauseSyntaxException e) {
    String found = text.quote(TokenRange.at(token));
    if (!asof && e.expected().contains("ROLL") && !words.containsKey("ROLL")) {
      return text.at(
          token,
          SYNTAX.error(
              "ROLLING MATCH needs ROLL before %s. Name the value to match on: ROLL time, or ROLL"
                  + " a.time TO b.start.",
              found));
    } else if (token < head.to()) {
      return text.at(
          token,
          SYNTAX.error(
              "There is no %s. A match is LEFT, INNER, RIGHT or FULL; there are also ASOF SEMI JOIN"
                  + " and ASOF ANTI JOIN.",
              text.quote(head)));
    }
    return text.at(
        token,
        SYNTAX.error(
            "%s cannot go on with %s. Expected: %s.",
            text.quote(head), found, String.join(", ", e.expected())));
  }
}
