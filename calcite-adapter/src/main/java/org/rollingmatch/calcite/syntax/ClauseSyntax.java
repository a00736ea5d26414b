package org.rollingmatch.calcite.syntax;

import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.ASOF;
import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.CHOOSE;
import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.COMMA;
import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.EOF;
import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.JOIN;
import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.MATCH;
import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.NAME;
import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.ROLLING;
import static org.rollingmatch.calcite.grammar.masked.MaskedParserConstants.WITH;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.grammar.Clause;
import org.rollingmatch.calcite.grammar.ClauseWords;
import org.rollingmatch.calcite.grammar.SortItems;
import org.rollingmatch.calcite.grammar.masked.MaskedParser;
import org.rollingmatch.calcite.grammar.masked.ParseException;
import org.rollingmatch.calcite.grammar.masked.Token;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Ends;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.WindowOptions;
import org.rollingmatch.core.WindowOptions.Take;
import org.rollingmatch.core.plan.MatchPlan;

/**
 * The parts of one masked clause. Each string is a mask: the plain name that stands for an
 * expression. Parsing loads no class of Calcite.
 *
 * @param options without the measures, and for an ASOF JOIN without what its inequality decides
 * @param usingNulls how the keys of USING treat NULLs
 * @param masterEnd the value after THROUGH
 * @param limitedSides those that WITHIN names
 * @param measures a mask for each whole item
 */
public record ClauseSyntax(
    MatchOptions options,
    Optional<String> on,
    List<String> using,
    MatchPlan.NullKeys usingNulls,
    Optional<String> leftRoll,
    Optional<String> masterRoll,
    Optional<String> masterEnd,
    Optional<String> backLimit,
    Optional<String> forwardLimit,
    List<Side> limitedSides,
    List<SortItem> keepBy,
    Optional<String> count,
    List<SortItem> chooseBy,
    List<String> measures,
    Optional<String> matchCondition,
    boolean asof) {

  /** An item of KEEP ... BY or CHOOSE BY. */
  public record SortItem(String value, boolean descending, boolean nullsFirst) {}

  public ClauseSyntax {
    using = List.copyOf(using);
    keepBy = List.copyOf(keepBy);
    chooseBy = List.copyOf(chooseBy);
    measures = List.copyOf(measures);
  }

  /**
   * Parses one line such as {@code L ROLLING MATCH M USING (E0) ROLL E1 WITHIN E2}.
   *
   * @throws org.rollingmatch.core.MatchException if the options contradict each other
   */
  public static ClauseSyntax parse(String masked) throws ClauseSyntaxException {
    Clause<String> clause;
    try {
      // With tabs as spaces, a token's column is its offset.
      clause = new MaskedParser(new StringReader(masked.replaceAll("\\s", " "))).Match();
    } catch (ParseException e) {
      Token found = e.currentToken.next;
      throw new ClauseSyntaxException(
          found.kind == EOF ? masked.length() : found.beginColumn - 1, expected(e));
    }
    ClauseWords words = clause.words();
    MatchOptions options = options(words, clause.masterEnd != null);
    return new ClauseSyntax(
        clause.matchCondition != null && words.join() == null
            ? options.withJoin(Join.UNSTATED)
            : options,
        Optional.ofNullable(clause.on),
        clause.using,
        usingNulls(words),
        Optional.ofNullable(clause.leftRoll),
        Optional.ofNullable(clause.masterRoll),
        Optional.ofNullable(clause.masterEnd),
        Optional.ofNullable(clause.limit != null ? clause.limit : clause.backLimit),
        Optional.ofNullable(clause.limit != null ? clause.limit : clause.forwardLimit),
        limitedSides(clause.backLimit, clause.forwardLimit),
        sortItems(clause.keepBy),
        Optional.ofNullable(clause.count),
        sortItems(clause.chooseBy),
        clause.measures,
        Optional.ofNullable(clause.matchCondition),
        words.asof());
  }

  private static List<SortItem> sortItems(SortItems<String> items) {
    return IntStream.range(0, items.values.size())
        .mapToObj(
            i ->
                new SortItem(
                    items.values.get(i),
                    items.orders.get(i).descending(),
                    items.orders.get(i).nullsFirst()))
        .toList();
  }

  /** The options that the key words give, without the measures. */
  public static MatchOptions options(ClauseWords words, boolean through) {
    return new MatchOptions(
        Join.valueOf(words.joinOrDefault()),
        word(Direction.class, words.direction()).orElse(Direction.BACK),
        words.strictly(),
        word(Side.class, words.prefer()),
        word(Ends.class, words.ends()),
        through,
        word(Keep.class, words.keep()).orElse(Keep.UNSTATED),
        words.audit(),
        new WindowOptions(
            word(Take.class, words.take()).orElse(Take.UNSTATED),
            !words.chooseOrder().isEmpty(),
            List.of()));
  }

  /**
   * The sides that have a limit of their own, each of which {@link MatchOptions#checkLimitOn} must
   * allow.
   */
  public static <N> List<Side> limitedSides(@Nullable N backLimit, @Nullable N forwardLimit) {
    return Stream.of(Side.values())
        .filter(side -> (side == Side.BACK ? backLimit : forwardLimit) != null)
        .toList();
  }

  public static MatchPlan.NullKeys usingNulls(ClauseWords words) {
    if (words.nulls() == null) {
      return MatchPlan.NullKeys.UNSTATED;
    }
    return words.nulls().equals("DISTINCT")
        ? MatchPlan.NullKeys.DISTINCT
        : MatchPlan.NullKeys.MATCH;
  }

  private static <E extends Enum<E>> Optional<E> word(Class<E> type, @Nullable String word) {
    return word == null ? Optional.empty() : Optional.of(Enum.valueOf(type, word));
  }

  /** What could have stood where the parser failed, in words for a message. */
  private static List<String> expected(ParseException e) {
    Set<Integer> kinds = new TreeSet<>();
    for (int[] sequence : e.expectedTokenSequences) {
      kinds.add(sequence[0]);
    }
    int previous = e.currentToken.kind;
    if (kinds.contains(NAME)) {
      return List.of(previous == MATCH || previous == JOIN ? "a table" : "an expression");
    }
    List<String> words = new ArrayList<>();
    for (int kind : kinds) {
      switch (kind) {
        case EOF -> {}
        case ROLLING -> words.add("ROLLING MATCH");
        case ASOF -> words.add("ASOF JOIN");
        case WITH -> words.add("WITH AUDIT");
        case CHOOSE -> words.add("CHOOSE BY");
        case COMMA -> words.add("a comma");
        default -> words.add(e.tokenImage[kind].replace("\"", ""));
      }
    }
    if (kinds.contains(EOF)) {
      words.add("the end of the match");
    }
    return words;
  }
}
