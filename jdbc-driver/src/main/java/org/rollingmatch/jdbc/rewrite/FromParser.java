package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.SYNTAX;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.Token;

/**
 * Reads the structure of a FROM clause. It knows nothing of the statement's dialect beyond that,
 * and simply stops at what it does not know.
 */
final class FromParser {
  private static final Set<String> JOIN_WORDS =
      Expressions.words("NATURAL INNER CROSS LEFT RIGHT FULL OUTER");
  private static final Set<String> NEVER_ALIASES =
      Expressions.words("JOIN ON USING WITH USE TABLESAMPLE");
  private static final Set<String> AFTER_MASTER = Set.of("ROLL", "MATCH_CONDITION");

  private final SqlText text;
  private int at;

  FromParser(SqlText text, int from) {
    this.text = text;
    this.at = from;
  }

  /** Whether the words that begin a match, or a slip for them, could stand at an index. */
  static boolean mayBeginMatch(SqlText text, int index) {
    return text.is(index, "ROLLING", "MATCH")
        || text.is(index, "ROLLING", "JOIN")
        || (text.is(index, "ASOF") && text.is(skipJoinWords(text, index + 1), "JOIN"));
  }

  private static int skipJoinWords(SqlText text, int index) {
    int i = index;
    while (text.get(i).in(JOIN_WORDS)) {
      i++;
    }
    return i;
  }

  /** The first token that has not been read. */
  int position() {
    return at;
  }

  List<FromItem> list() {
    List<FromItem> items = new ArrayList<>(List.of(chain()));
    while (text.is(at, ",")) {
      at++;
      items.add(chain());
    }
    return items;
  }

  private FromItem chain() {
    FromItem item = primary(false);
    while (true) {
      int word = skipJoinWords(text, at);
      if (mayBeginMatch(text, word)) {
        item = match(item, word);
      } else if (text.is(word, "JOIN")) {
        item = join(item, word);
      } else {
        return item;
      }
    }
  }

  private FromItem match(FromItem left, int word) {
    if (text.is(word, "ROLLING", "JOIN")) {
      throw text.at(word, SYNTAX.error("There is no ROLLING JOIN. Write ROLLING MATCH."));
    }
    Range head = new Range(at, skipJoinWords(text, word + 1) + 1);
    at = head.to();
    FromItem master = primary(true);
    Clause clause = new ClauseReader(text, head, text.is(word, "ASOF"), at).read();
    at = clause.end();
    return new FromItem.Match(new Range(left.range().from(), at), left, master, clause);
  }

  /** Takes every ON that follows, since {@code a JOIN b JOIN c ON x ON y} is allowed. */
  private FromItem join(FromItem left, int word) {
    Set<String> words =
        new Range(at, word)
            .tokens()
            .mapToObj(i -> text.get(i).text().toUpperCase(Locale.ROOT))
            .collect(Collectors.toSet());
    at = word + 1;
    FromItem right = primary(false);
    List<Integer> using = new ArrayList<>();
    while (text.is(at, "USING", "(") || (text.is(at, "ON") && !beginsUpsert(text, at))) {
      if (text.is(at, "ON")) {
        at = Expressions.condition(text, at + 1).to();
      } else {
        text.items(text.inside(at + 1)).forEach(item -> using.add(item.from()));
        at = text.after(at + 1);
      }
    }
    return new FromItem.Join(new Range(left.range().from(), at), left, right, words, using);
  }

  static boolean beginsUpsert(SqlText text, int index) {
    return text.is(index, "ON", "DUPLICATE", "KEY")
        || (text.is(index, "ON", "CONFLICT") && text.get(index + 2).in(Set.of("(", "DO", "ON")));
  }

  private FromItem primary(boolean master) {
    int start = at;
    if (text.is(at, "(") && !text.opensQuery(at) && !aliasAt(text.after(at), master)) {
      FromParser inner = new FromParser(text, at + 1);
      FromItem item = inner.chain();
      if (inner.at == text.inside(start).to()) {
        at = text.after(start);
        return new FromItem.Nested(new Range(start, at), item);
      }
    }
    int name = source();
    boolean needsAlias = name != at - 1;
    at += text.is(at, "WITH", "ORDINALITY") ? 2 : 0;
    if (aliasAt(at, master)) {
      name = text.is(at, "AS") ? at + 1 : at;
      needsAlias = false;
      at = text.is(name + 1, "(") ? text.after(name + 1) : name + 1;
    }
    while (text.is(at, "USE", "INDEX") || text.is(at, "TABLESAMPLE") || text.is(at, "REPEATABLE")) {
      at = text.after(text.is(at + 1, "(") ? at + 1 : at + 2);
    }
    at = Math.min(at, text.size());
    return new FromItem.Table(
        new Range(start, at), text.get(name).isName() ? name : -1, needsAlias);
  }

  /** Reads what stands before an alias, and returns the token of its name, or -1. */
  private int source() {
    boolean prefix = text.is(at, "LATERAL") || text.is(at, "ONLY") || text.is(at + 1, "TABLE", "(");
    at += prefix && (text.is(at + 1, "(") || text.get(at + 1).isName()) ? 1 : 0;
    if (text.is(at, "VALUES")) {
      do {
        at = Expressions.value(text, at + 1).to();
      } while (text.is(at, ","));
      return -1;
    } else if (text.opens(at)) {
      at = text.after(at);
      return -1;
    }
    while (text.is(at + 1, ".")) {
      at += 2;
    }
    int name = at++;
    at = text.is(at, "(") ? text.after(at) : at;
    return name;
  }

  private boolean aliasAt(int index, boolean master) {
    Token token = text.get(index);
    if (token.is("ASOF") && mayBeginMatch(text, index)) {
      return anyLater(0, "ASOF", ".");
    } else if (text.is(index, "ROLLING", "JOIN")) {
      return anyLater(0, "ROLLING", ".") || !anyLater(index, "ROLL");
    }
    return token.isName()
        && !token.in(JOIN_WORDS)
        && !token.in(NEVER_ALIASES)
        && !token.in(Expressions.AFTER_FROM)
        && !(master && token.in(AFTER_MASTER))
        && !mayBeginMatch(text, index);
  }

  private boolean anyLater(int from, String... words) {
    return IntStream.range(from, text.size()).anyMatch(i -> text.is(i, words));
  }
}
