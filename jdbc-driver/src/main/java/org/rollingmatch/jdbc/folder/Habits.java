package org.rollingmatch.jdbc.folder;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.files.Arithmetic;

/** What to write in place of a habit from SAS or DuckDB. It is added to the error of H2. */
final class Habits {
  /**
   * One habit.
   *
   * @param words is sought in the statement's words, see {@link #words}
   * @param error is sought in H2's message
   */
  private record Habit(Pattern words, Pattern error, String advice) {
    Habit(String words, String error, String advice) {
      this(Pattern.compile(words), Pattern.compile(error), advice);
    }
  }

  private static final String SYNTAX = "Syntax error";
  private static final String NUMBER =
      "(TINYINT|SMALLINT|INTEGER|BIGINT|NUMERIC|DECIMAL|DOUBLE|REAL|DECFLOAT)";
  private static final String OUTPUT =
      "A connection cannot write files. On the command line, write EXPORT (SELECT ...) TO"
          + " 'file.csv'.";

  private static final List<Habit> ALL =
      List.of(
          new Habit(
              "^ (PROC|QUIT|RUN|DATA|LIBNAME) ",
              SYNTAX,
              "Leave out PROC SQL, QUIT and the other statements of SAS, and write only the SQL"
                  + " statements."),
          new Habit("^ COPY .* TO ", "", OUTPUT),
          new Habit(" CSVWRITE \\( ", "", OUTPUT),
          new Habit(
              " MISSING \\( | IS (NOT )?MISSING ",
              "MISSING|" + SYNTAX,
              "Write x IS NULL for a missing value, or x IS NOT NULL."),
          new Habit(
              " INPUT \\( ",
              "INPUT|" + SYNTAX,
              "For INPUT, write CAST(x AS DOUBLE) for a number, CAST(x AS DATE) for 2014-01-31, or"
                  + " CAST(PARSEDATETIME(x, 'dd/MM/yyyy') AS DATE) for another form."),
          new Habit(
              " PUT \\( ",
              "PUT|" + SYNTAX,
              "For PUT, write CAST(x AS VARCHAR), or FORMATDATETIME(d, 'yyyy-MM-dd') for a date."),
          new Habit(
              " INTERVAL (?!([-+] )?('' )?(YEAR|MONTH|DAY|HOUR|MINUTE|SECOND) )",
              "Cannot parse \"INTERVAL\"|" + SYNTAX,
              "Write an interval with its number in quotes and its unit in the singular, as in"
                  + " INTERVAL '5' SECOND; or n * INTERVAL '1' SECOND."),
          new Habit(
              " GROUP BY ALL ",
              SYNTAX,
              "For GROUP BY ALL, list the columns that are not aggregated, or their positions:"
                  + " GROUP BY 1, 2."),
          new Habit(
              " FULL (OUTER )?JOIN ",
              SYNTAX,
              "There is no FULL JOIN. Write SELECT ... FROM a LEFT JOIN b ON a.k = b.k UNION ALL"
                  + " SELECT ... FROM b LEFT JOIN a ON a.k = b.k WHERE a.k IS NULL."),
          new Habit(
              "",
              "^(?=.*\\bINTERVAL [A-Z])(?=.*\\b"
                  + NUMBER
                  + ")(Feature not|Values of types)"
                  + "|Non-terminating decimal|Invalid value \"INTERVAL ",
              Arithmetic.DAYS_ADVICE),
          new Habit(
              "",
              "\"(BIGINT \\+ (DATE|TIMESTAMP)|(DATE|TIMESTAMP)[A-Z ]* - BIGINT)",
              Arithmetic.DATE_ADVICE));

  private Habits() {}

  /** The message with which a statement has failed, and then advice; empty if it shows no habit. */
  static Optional<String> advised(TokenList text, String message) {
    String words = words(text);
    return ALL.stream()
        .filter(habit -> habit.words.matcher(words).find() && habit.error.matcher(message).find())
        .map(habit -> message.replaceFirst("\\.$", "") + ". " + habit.advice)
        .findFirst();
  }

  /** Refuses {@code '01JAN2014'd}, which H2 would read as a text with the alias D. */
  static void refuseSasLiterals(TokenList text) {
    for (int i = 0; i < text.size(); i++) {
      if (hasSuffix(text, i) && text.get(i).text().matches("['\"]\\d.*")) {
        throw text.at(
            i,
            Fault.SYNTAX.error(
                "%s is a literal of SAS. Write a date as DATE '2014-01-01', a time as TIME"
                    + " '08:30:00', and both as TIMESTAMP '2014-01-01 08:30:00'.",
                text.quote(new TokenRange(i, i + 2))));
      }
    }
  }

  private static boolean hasSuffix(TokenList text, int i) {
    return text.get(i + 1).in(Set.of("D", "DT", "T"))
        && text.get(i + 1).start() == text.get(i).end();
  }

  /** The tokens in upper case between spaces, with strings and quoted names emptied. */
  private static String words(TokenList text) {
    StringBuilder words = new StringBuilder(" ");
    for (int i = 0; i < text.size(); i++) {
      Token token = text.get(i);
      words.append(
          switch (token.kind()) {
            case STRING -> "''";
            case QUOTED_NAME -> "\"\"";
            case WORD, NUMBER, PARAMETER, SYMBOL, END -> token.text().toUpperCase(Locale.ROOT);
          });
      words.append(' ');
    }
    return words.toString();
  }
}
