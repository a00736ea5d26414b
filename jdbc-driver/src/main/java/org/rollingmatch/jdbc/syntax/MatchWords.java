package org.rollingmatch.jdbc.syntax;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.SYNTAX;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.util.Set;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;

/**
 * Tells the words that begin a match from names that are spelt alike. None of them is reserved, and
 * a database would run {@code a ASOF JOIN b} as a plain join of a table with the alias ASOF.
 */
public final class MatchWords {
  private static final Set<String> JOIN_WORDS =
      ExpressionScanner.words("NATURAL INNER CROSS LEFT RIGHT FULL OUTER");

  /** The kinds of ASOF JOIN that only filter the left. They are no key words anywhere else. */
  private static final Set<String> FILTERING = Set.of("SEMI", "ANTI");

  /** What a name may follow, but a join may not. */
  private static final Set<String> BEFORE_NAME =
      ExpressionScanner.words(
          ". , ( = <> != < <= > >= + - / || :: AS FROM JOIN ON AND OR NOT LIKE SELECT DISTINCT"
              + " USING ONLY REFERENCES RETURNING");

  private static final Set<String> BEFORE_VALUES =
      ExpressionScanner.words("SELECT WHERE HAVING QUALIFY BY ON SET RETURNING");
  private static final Set<String> BEFORE_TABLES =
      ExpressionScanner.words("FROM JOIN USING INTO UPDATE TABLE");

  /** Words after which the database reads strings as SQL. */
  private static final Set<String> RUN_STRINGS =
      ExpressionScanner.words("IMMEDIATE DO FUNCTION PROCEDURE CSVWRITE ROLLING_MATCH");

  private MatchWords() {}

  /**
   * Whether the words at an index could begin a match. ROLLING JOIN counts, to get a helpful error.
   */
  public static boolean mayBeginMatch(TokenList text, int index) {
    return text.is(index, "ROLLING", "MATCH")
        || text.is(index, "ROLLING", "JOIN")
        || (text.is(index, "ASOF") && text.is(lastWord(text, index), "JOIN"));
  }

  /** The MATCH or JOIN that ends the words of a match, given its ROLLING or ASOF. */
  static int lastWord(TokenList text, int index) {
    return skipJoinWords(text, index + (text.get(index + 1).in(FILTERING) ? 2 : 1));
  }

  /** Refuses SEMI ASOF JOIN, which would run as an inner join of a table with the alias SEMI. */
  static void checkAliasBefore(TokenList text, int index) {
    Token alias = text.get(index - 1);
    if (text.is(index, "ASOF")
        && alias.in(FILTERING)
        && !followsNameWord(text, index - 1)
        && all(text).noneMatch(i -> text.is(i, alias.text(), "."))) {
      throw text.at(
          index - 1,
          SYNTAX.error(
              "There is no %1$s ASOF JOIN. Write ASOF %1$s JOIN; or, for an alias, AS %1$s.",
              alias.text()));
    }
  }

  /** The first token from an index on that is not one of the words before JOIN. */
  static int skipJoinWords(TokenList text, int index) {
    int i = index;
    while (text.get(i).in(JOIN_WORDS)) {
      i++;
    }
    return i;
  }

  /** Whether a word that {@link #mayBeginMatch} is the alias of the table before it. */
  static boolean isAlias(TokenList text, int index) {
    if (text.is(index, "ROLLING")) {
      return text.is(index + 1, "JOIN")
          && (all(text).anyMatch(i -> text.is(i, "ROLLING", "."))
              || all(text).skip(index).noneMatch(i -> text.is(i, "ROLL")));
    } else if (all(text).noneMatch(i -> text.is(i, "ASOF", ".") && qualifiesColumn(text, i))) {
      return false;
    }
    // Some table is called ASOF. It is this one only if it can be no other.
    int[] others =
        all(text)
            .filter(
                i -> i != index && text.get(i).isName() && text.name(i).equalsIgnoreCase("ASOF"))
            .filter(i -> !text.is(i - 1, ".") || mayNameTable(text, i))
            .filter(i -> !text.is(i + 1, "."))
            .toArray();
    if (others.length > 0
        && IntStream.of(others)
            .allMatch(i -> mayBeginMatch(text, i) && !followsNameWord(text, i))) {
      throw text.at(
          index,
          AMBIGUOUS_NAME.error(
              "A table is called ASOF here, so it is not clear which ASOF JOIN is a match. Write AS"
                  + " before the alias, or choose another."));
    }
    return others.length == 0;
  }

  private static IntStream all(TokenList text) {
    return IntStream.range(0, text.size());
  }

  /**
   * Whether a name before a dot is a table's alias, and not the schema of a table, type or
   * function.
   */
  private static boolean qualifiesColumn(TokenList text, int index) {
    Token after = text.get(index + 3);
    return !text.get(index - 1).in(Set.of(".", "::", "AS", "COLLATE", "FOR"))
        && !after.in(Set.of("(", "."))
        && after.kind() != Token.Kind.STRING
        && !mayNameTable(text, index);
  }

  /** Whether a name stands where tables are listed, as the words before it show. */
  private static boolean mayNameTable(TokenList text, int index) {
    // Walks back over whole groups, and out of those that the name stands in.
    boolean afterComma = false;
    for (int i = index - 1; i >= 0; i = text.before(i)) {
      if (text.opens(i)) {
        afterComma = false;
      } else if (text.isKeyword(i, BEFORE_VALUES)) {
        return afterComma && text.is(i, "ON"); // A comma ends ON, and the list of tables goes on.
      } else if (text.isKeyword(i, BEFORE_TABLES) && !text.is(i - 1, "DISTINCT")) {
        return true;
      } else {
        afterComma |= text.is(i, ",");
      }
    }
    return true;
  }

  private static boolean followsNameWord(TokenList text, int index) {
    return index == 0 || text.isKeyword(index - 1, BEFORE_NAME);
  }

  /** The places where a match certainly begins. */
  public static IntStream matches(TokenList text) {
    return all(text)
        .filter(i -> mayBeginMatch(text, i) && !followsNameWord(text, i) && !isAlias(text, i));
  }

  /** Refuses a match in a string that the database itself will run. */
  public static void checkStrings(TokenList text) {
    int end = 0; // The strings before this token are run as SQL.
    for (int i = 0; i < text.size(); i++) {
      if (text.get(i).in(RUN_STRINGS) && !text.is(i - 1, ")") && !text.is(i - 1, "CONFLICT")) {
        if (text.is(i + 1, "(")) {
          end = Math.max(end, text.after(i + 1));
        } else if (runsToEnd(text, i)) {
          end = text.size();
        }
      } else if (i < end
          && text.get(i).kind() == Token.Kind.STRING
          && hasMatch(text, text.get(i).text())) {
        throw text.at(
            i,
            UNSUPPORTED.error(
                "This string holds a match, which only the driver can run, and the database would"
                    + " run it by itself. Put the match's rows in a table with CREATE TABLE ... AS"
                    + " SELECT, and name that table here."));
      }
    }
  }

  /**
   * Whether one of {@link #RUN_STRINGS} is the verb of its statement, and so covers all that
   * follows.
   */
  private static boolean runsToEnd(TokenList text, int word) {
    return word == 0 || text.get(word - 1).in(Set.of(";", "EXECUTE", "CREATE", "REPLACE"));
  }

  /** Whether a string literal, read as SQL, has a match. */
  private static boolean hasMatch(TokenList text, String literal) {
    boolean dollarQuoted = literal.startsWith("$");
    int endOfOpening = dollarQuoted ? literal.indexOf('$', 1) : literal.indexOf('\'');
    String content = literal.substring(endOfOpening + 1);
    String sql = dollarQuoted ? content : content.replace("''", "'");
    return matches(new TokenList(sql, text.dialect())).findAny().isPresent();
  }
}
