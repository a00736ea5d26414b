package org.rollingmatch.jdbc.syntax;

import static org.rollingmatch.core.Fault.SYNTAX;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * Reads the structure of a FROM clause. It knows nothing of the statement's dialect beyond that,
 * and simply stops at what it does not know.
 */
final class FromParser {
  private static final Set<String> NEVER_ALIASES =
      ExpressionScanner.words("JOIN ON USING WITH USE TABLESAMPLE WHEN SET");
  private static final Set<String> AFTER_MASTER = Set.of("ROLL", "MATCH_CONDITION");

  private final TokenList text;

  /** The tokens at which {@link #nested} has tried and failed, so that it does not try again. */
  private final Set<Integer> notNested = new HashSet<>();

  private int at;

  FromParser(TokenList text, int from) {
    this.text = text;
    this.at = from;
  }

  /** Whether the words of a join or a match stand at an index. */
  static boolean beginsJoin(TokenList text, int index) {
    int word = MatchWords.skipJoinWords(text, index);
    return text.is(word, "JOIN") || MatchWords.mayBeginMatch(text, word);
  }

  /** The first token that has not been read. */
  int position() {
    return at;
  }

  /** The items that commas separate. */
  List<FromItem> list() {
    List<FromItem> items = new ArrayList<>(List.of(chain()));
    while (text.is(at, ",")) {
      int start = ++at;
      FromItem item = chain();
      if (leftReads(item, items)) {
        at = start;
        item =
            chain(
                crossJoin(
                    items.stream().reduce(FromParser::crossJoin).orElseThrow(), primary(false)));
        items.clear();
      }
      items.add(item);
    }
    return items;
  }

  /**
   * Whether the left of a match reads the items before its comma, as in {@code t, unnest(t.x) h
   * ROLLING MATCH q}. They are then part of that left, unless an outer join would notice.
   */
  private boolean leftReads(FromItem item, List<FromItem> earlier) {
    List<FromItem.Match> matches = item.find(FromItem.Match.class);
    if (matches.isEmpty() || !text.dialect().has(Ability.LATERAL)) {
      return false;
    }
    Set<String> aliases =
        earlier.stream()
            .flatMap(each -> each.find(FromItem.Table.class).stream())
            .filter(table -> table.name() >= 0)
            .map(table -> text.name(table.name()))
            .collect(Collectors.toSet());
    TokenRange left = matches.get(0).left().range();
    boolean reads =
        text.get(left.from()).in(Set.of("LATERAL", "UNNEST"))
            || matches.get(0).left().find(FromItem.Table.class).stream()
                .filter(table -> !text.opens(table.range().from()))
                .flatMapToInt(table -> table.range().tokens().skip(1))
                .anyMatch(
                    i ->
                        text.is(i + 1, ".")
                            && text.get(i).isName()
                            && aliases.contains(text.name(i)));
    return reads
        && Stream.concat(earlier.stream().skip(1), Stream.of(item))
            .flatMap(each -> each.find(FromItem.Join.class).stream())
            .noneMatch(FromItem.Join::padsLeft);
  }

  private static FromItem crossJoin(FromItem left, FromItem right) {
    TokenRange range = new TokenRange(left.range().from(), right.range().to());
    return new FromItem.Join(range, left, right, Set.of(","), List.of(), -1);
  }

  /** One item of a list: a table, and the joins and matches that follow it. */
  FromItem chain() {
    return chain(primary(false));
  }

  private FromItem chain(FromItem first) {
    FromItem item = first;
    while (beginsJoin(text, at)) {
      int word = MatchWords.skipJoinWords(text, at);
      item = text.is(word, "JOIN") ? join(item, word) : match(item, word);
    }
    return item;
  }

  private FromItem match(FromItem left, int word) {
    if (text.is(word, "ROLLING", "JOIN")) {
      throw text.at(word, SYNTAX.error("There is no ROLLING JOIN. Write ROLLING MATCH."));
    }
    MatchWords.checkAliasBefore(text, word);
    TokenRange head = new TokenRange(at, MatchWords.lastWord(text, word) + 1);
    at = head.to();
    FromItem master = primary(true);
    ClauseTokens clause = new ClauseReader(text, head, text.is(word, "ASOF"), at).read();
    at = clause.end();
    return new FromItem.Match(new TokenRange(left.range().from(), at), left, master, clause);
  }

  private FromItem join(FromItem left, int word) {
    Set<String> words =
        new TokenRange(at, word)
            .tokens()
            .mapToObj(i -> text.get(i).text().toUpperCase(Locale.ROOT))
            .collect(Collectors.toSet());
    at = word + 1;
    FromItem right = primary(false);
    List<Integer> using = new ArrayList<>();
    int usingAlias = -1;
    if (!words.contains("CROSS") && !words.contains("NATURAL")) {
      right = nested(right);
      if (text.is(at, "USING", "(")) {
        text.items(text.inside(at + 1)).forEach(item -> using.add(item.from()));
        at = text.after(at + 1);
        usingAlias = text.is(at, "AS") ? at + 1 : -1;
        at += usingAlias < 0 ? 0 : 2;
      } else if (beginsCondition()) {
        at = ExpressionScanner.condition(text, at + 1).to();
      }
    }
    return new FromItem.Join(
        new TokenRange(left.range().from(), at), left, right, words, using, usingAlias);
  }

  /**
   * The right side of a join: in {@code a JOIN b JOIN c ON x ON y}, the join of b and c. H2 lets a
   * join go without a condition, so the second ON is what tells.
   */
  private FromItem nested(FromItem first) {
    int start = at;
    FromItem item = notNested.contains(start) ? first : chain(first);
    if (beginsCondition()) {
      return item;
    }
    notNested.add(start);
    at = start;
    return first;
  }

  private boolean beginsCondition() {
    return text.is(at, "USING", "(") || (text.is(at, "ON") && !beginsUpsert(text, at));
  }

  /** Whether an ON belongs to an INSERT, and not to a join. */
  static boolean beginsUpsert(TokenList text, int index) {
    return text.is(index, "ON", "DUPLICATE", "KEY")
        || (text.is(index, "ON", "CONFLICT") && text.get(index + 2).in(Set.of("(", "DO", "ON")));
  }

  /**
   * A table with its alias, or a join in parentheses.
   *
   * @param isMaster whether ROLL or MATCH_CONDITION may follow it, and is then no alias
   */
  FromItem primary(boolean isMaster) {
    int start = at;
    Optional<FromItem> joined = Optional.empty();
    if (text.is(at, "(") && !text.opensQuery(at)) {
      FromParser inner = new FromParser(text, at + 1);
      joined = Optional.of(inner.chain()).filter(item -> inner.at == text.inside(start).to());
    }
    if (joined.isPresent() && !aliasAt(text.after(at), isMaster)) {
      at = text.after(start);
      return new FromItem.Nested(new TokenRange(start, at), joined.get());
    }
    int name = tableName();
    boolean needsAlias = name != at - 1;
    at += text.is(at, "*") ? 1 : text.is(at, "WITH", "ORDINALITY") ? 2 : 0;
    if (text.is(at, "AS", "(")) {
      needsAlias = false;
      at = text.after(at + 1);
    } else if (aliasAt(at, isMaster)) {
      name = text.is(at, "AS") ? at + 1 : at;
      needsAlias = false;
      at = text.is(name + 1, "(") ? text.after(name + 1) : name + 1;
    }
    return table(start, name, needsAlias, joined);
  }

  /** Completes a table, after any index hint or sample that follows it. */
  private FromItem table(int start, int name, boolean needsAlias, Optional<FromItem> joined) {
    while (text.is(at, "USE", "INDEX") || text.is(at, "TABLESAMPLE") || text.is(at, "REPEATABLE")) {
      at = text.after(text.is(at + 1, "(") ? at + 1 : at + 2);
    }
    at = Math.min(at, text.size());
    return new FromItem.Table(
        new TokenRange(start, at), text.get(name).isName() ? name : -1, needsAlias, joined);
  }

  /** Reads what stands before an alias, and returns the token of its name, or -1. */
  private int tableName() {
    boolean prefix = text.is(at, "LATERAL") || text.is(at, "ONLY") || text.is(at + 1, "TABLE", "(");
    at += prefix && (text.is(at + 1, "(") || text.get(at + 1).isName()) ? 1 : 0;
    if (text.is(at, "VALUES")) {
      do {
        at = ExpressionScanner.value(text, at + 1).to();
      } while (text.is(at, ","));
      return -1;
    } else if (text.is(at, "ROWS", "FROM", "(")) {
      int first = at + 3;
      at = text.after(at + 2);
      return first;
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

  private boolean aliasAt(int index, boolean isMaster) {
    Token token = text.get(index);
    if (MatchWords.mayBeginMatch(text, index)) {
      return MatchWords.isAlias(text, index);
    }
    return token.isName()
        && MatchWords.skipJoinWords(text, index) == index
        && !token.in(NEVER_ALIASES)
        && !ExpressionScanner.endsClause(text, index)
        && !(isMaster && token.in(AFTER_MASTER));
  }
}
