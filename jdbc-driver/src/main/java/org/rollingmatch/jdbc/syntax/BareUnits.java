package org.rollingmatch.jdbc.syntax;

import static org.rollingmatch.core.Fault.SYNTAX;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/** Explains the common slips {@code WITHIN 5 minutes} and {@code INTERVAL 5 MINUTES}. */
final class BareUnits {
  private static final Pattern UNIT =
      Pattern.compile("(?i)((?:nano|micro|milli)?second|minute|hour|day|week|month|year)s?");

  /** The units that are no field of an INTERVAL. */
  private static final Map<String, String> LENGTHS =
      Map.of(
          "WEEK",
          "'7' DAY",
          "MILLISECOND",
          "'0.001' SECOND",
          "MICROSECOND",
          "'0.000001' SECOND",
          "NANOSECOND",
          "'0.000000001' SECOND");

  private BareUnits() {}

  /** Refuses a unit that follows a value of the clause and is no part of it. */
  static void refuseAfter(TokenList text, TokenRange value) {
    Token next = text.get(value.to());
    Matcher unit = UNIT.matcher(next.text());
    int from = value.to() - (text.is(value.to() - 2, "INTERVAL") ? 2 : 1);
    if (value.size() == 0 || next.kind() != Token.Kind.WORD || !unit.matches()) {
      return;
    }
    String amount = text.get(value.to() - 1).text().replace("'", "");
    String field = unit.group(1).toUpperCase(Locale.ROOT);
    boolean whole = amount.matches("\\d+");
    boolean alone = from == value.from();
    String fix;
    if (whole && ExpressionScanner.UNITS.contains(field)) {
      fix = "INTERVAL '" + amount + "' " + field;
    } else if (alone && amount.matches("\\.?\\d.*")) {
      fix = "'" + amount + " " + next.text().toLowerCase(Locale.ROOT) + "'";
    } else if (alone || whole) {
      fix = amount + " * INTERVAL " + LENGTHS.getOrDefault(field, "'1' " + field);
    } else {
      return;
    }
    String slip = text.quote(new TokenRange(from, value.to() + 1));
    throw text.at(value.to(), SYNTAX.error("%s is not a value. Write %s.", slip, fix));
  }
}
