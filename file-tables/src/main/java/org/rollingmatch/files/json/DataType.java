package org.rollingmatch.files.json;

import com.fasterxml.jackson.core.JsonToken;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.rollingmatch.files.folder.FileText;

/** The types of Dataset-JSON, and the values that each allows. */
enum DataType {
  TEXT("a string of Unicode characters"),
  INTEGER("an integer"),
  DECIMAL("a decimal such as 1,234.5"),
  DOUBLE("a float or double"),
  BOOLEAN("true or false"),
  DATE("a whole date such as 2024-01-31"),
  DATETIME("a whole datetime such as 2024-01-31T08:30:00"),
  TIME("a time such as 08:30:00");

  /** The most digits on either side of the point. */
  static final int MAX_DIGITS = 1_000;

  private static final int DATE_LENGTH = "2024-01-31".length();
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}(?:,\\d{3})++(?:\\.\\d*)?");
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|[+-]?Infinity");

  /** A value that its column's type does not allow. */
  static final class MisfitException extends Exception {
    private static final long serialVersionUID = 1;
  }

  private final String expected;

  DataType(String expected) {
    this.expected = expected;
  }

  /** Dates and times are text, and may be partial, unless their target type is integer. */
  static Optional<DataType> of(String dataType, String targetDataType) {
    boolean typed = targetDataType.equalsIgnoreCase("integer");
    return Optional.ofNullable(
        switch (dataType.toLowerCase(Locale.ROOT)) {
          case "string", "uri" -> TEXT;
          case "integer" -> INTEGER;
          case "decimal" -> DECIMAL;
          case "float", "double" -> DOUBLE;
          case "boolean" -> BOOLEAN;
          case "date" -> typed ? DATE : TEXT;
          case "datetime" -> typed ? DATETIME : TEXT;
          case "time" -> typed ? TIME : TEXT;
          default -> null;
        });
  }

  /** What a value must be, for a message. */
  String expected() {
    return expected;
  }

  /**
   * A value that is not blank, as a String, BigDecimal, Double, Boolean or one of java.time's
   * types. A number or boolean may be in quotes.
   */
  Object parse(JsonToken token, String text) throws MisfitException {
    try {
      return switch (this) {
        case TEXT -> text(token, text);
        case INTEGER -> decimal(text.strip()).setScale(0);
        case DECIMAL ->
            decimal(
                GROUPED.matcher(text.strip()).matches()
                    ? text.strip().replace(",", "")
                    : text.strip());
        case DOUBLE -> floating(token, text.strip());
        case BOOLEAN -> {
          require(text.equals("true") || text.equals("false"));
          yield text.equals("true");
        }
        case DATE -> {
          require(text.length() == DATE_LENGTH);
          yield LocalDate.parse(text);
        }
        case DATETIME -> datetime(text);
        case TIME -> LocalTime.parse(text);
      };
    } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
      throw new MisfitException();
    }
  }

  /** JSON can spell half of a surrogate pair, which is no character. */
  private static String text(JsonToken token, String text) throws MisfitException {
    require(token == JsonToken.VALUE_STRING && !FileText.hasHalfCharacter(text));
    return text;
  }

  private static BigDecimal decimal(String text) throws MisfitException {
    require(text.length() <= 2 * MAX_DIGITS);
    BigDecimal number = new BigDecimal(text);
    require(
        number.scale() <= MAX_DIGITS && (long) number.precision() - number.scale() <= MAX_DIGITS);
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  private static double floating(JsonToken token, String text) throws MisfitException {
    double number =
        token.isNumeric() || NOT_FINITE.matcher(text).matches()
            ? Double.parseDouble(text)
            : decimal(text).doubleValue();
    require(Double.isFinite(number) || NOT_FINITE.matcher(text).matches());
    return number;
  }

  private static Object datetime(String text) throws MisfitException {
    require(text.indexOf('T') == DATE_LENGTH);
    boolean zoned = text.endsWith("Z") || text.contains("+") || text.lastIndexOf('-') > DATE_LENGTH;
    return zoned ? OffsetDateTime.parse(text) : LocalDateTime.parse(text);
  }

  private static void require(boolean fits) throws MisfitException {
    if (!fits) {
      throw new MisfitException();
    }
  }
}
