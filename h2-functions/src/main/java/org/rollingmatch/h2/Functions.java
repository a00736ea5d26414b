package org.rollingmatch.h2;

import static org.rollingmatch.core.Fault.INVALID_VALUE;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.h2.function.MatchFunction;
import org.rollingmatch.h2.function.TimeGrid;
import org.rollingmatch.h2.internal.FunctionResult;
import org.rollingmatch.h2.match.H2Queries;

/**
 * The methods behind the aliases. Users' databases store these names, so the class, the methods and
 * their parameters stay as they are.
 */
public final class Functions {
  private static final Pattern FITTING_H2 = Pattern.compile("2\\.([2-9]|\\d\\d+)\\..*");

  private Functions() {}

  /** ROLLING_MATCH(left, master, keys, roll, options...). */
  public static FunctionResult rollingMatch(
      Connection connection,
      @Nullable String left,
      @Nullable String master,
      @Nullable String keys,
      @Nullable String roll,
      @Nullable String... options)
      throws SQLException {
    String version = connection.getMetaData().getDatabaseProductVersion();
    List<@Nullable String> arguments = new ArrayList<>(Arrays.asList(left, master, keys, roll));
    arguments.addAll(Arrays.asList(options));
    try {
      if (!FITTING_H2.matcher(version).matches()) {
        throw unfit(version);
      }
      return MatchFunction.call(connection, arguments);
    } catch (MatchException e) {
      throw H2Queries.carry(e);
    } catch (LinkageError e) {
      throw unfit(version).causedBy(e).toSqlException();
    }
  }

  private static MatchException unfit(String version) {
    return UNSUPPORTED.error(
        "ROLLING_MATCH does not fit the internals of H2 %s. Use H2 2.2.224 to 2.5.252, on the class"
            + " path, or a release of Rolling Match that names your version.",
        version);
  }

  /** TIME_GRID(first, last, step). H2 passes its own values, whatever their types. */
  public static FunctionResult timeGrid(
      Connection connection, Value first, Value last, Value step) {
    return inSql(() -> TimeGrid.rows(connection, first, last, step));
  }

  /** DTC_DATE(text): the date, or NULL if it is blank or partial. */
  public static @Nullable LocalDate dtcDate(@Nullable String text) {
    return inSql(() -> Dtc.parse(text).date());
  }

  /** DTC_DATE(text, fill): the date, with a missing day filled. */
  public static @Nullable LocalDate dtcDate(@Nullable String text, @Nullable String fill) {
    return dtcDate(text, fill, "D");
  }

  /** DTC_DATE(text, fill, level): the date, with missing parts filled up to the day or month. */
  public static @Nullable LocalDate dtcDate(
      @Nullable String text, @Nullable String fill, @Nullable String level) {
    return dtcDate(text, fill, level, null);
  }

  /** DTC_DATE(text, fill, level, bound): the same, but not beyond a bound that the text allows. */
  public static @Nullable LocalDate dtcDate(
      @Nullable String text,
      @Nullable String fill,
      @Nullable String level,
      @Nullable LocalDate bound) {
    return inSql(
        () ->
            Dtc.parse(text)
                .filled(
                    isSecond("DTC_DATE", fill, "FIRST", "LAST"),
                    isSecond("DTC_DATE", level, "D", "M"),
                    bound));
  }

  private static boolean isSecond(
      String function, @Nullable String word, String first, String second) {
    if (!first.equalsIgnoreCase(word) && !second.equalsIgnoreCase(word)) {
      throw INVALID_VALUE.error(
          "%s takes '%s' or '%s' here, not '%s'.", function, first, second, String.valueOf(word));
    }
    return second.equalsIgnoreCase(word);
  }

  /** DTC_TIMESTAMP(text): the date and time, or NULL without the whole date, hour and minute. */
  public static @Nullable LocalDateTime dtcTimestamp(@Nullable String text) {
    return inSql(() -> Dtc.parse(text).timestamp());
  }

  /** DTC_TIMESTAMP(text, fill): a whole date, with the missing parts of its time filled. */
  public static @Nullable LocalDateTime dtcTimestamp(@Nullable String text, @Nullable String fill) {
    return inSql(
        () -> Dtc.parse(text).filledTimestamp(isSecond("DTC_TIMESTAMP", fill, "FIRST", "LAST")));
  }

  /** DTC_FLAG(text): the highest part missing from the date, or NULL if none is. */
  public static @Nullable String dtcFlag(@Nullable String text) {
    return inSql(() -> Dtc.parse(text).flag());
  }

  /** STUDY_DAY(date, reference): the reference is day 1, and the day before it is day -1. */
  public static @Nullable Integer studyDay(
      @Nullable LocalDate date, @Nullable LocalDate reference) {
    if (date == null || reference == null) {
      return null;
    }
    long days = ChronoUnit.DAYS.between(reference, date);
    return Math.toIntExact(days < 0 ? days : days + 1);
  }

  private static <T extends @Nullable Object> T inSql(Supplier<T> function) {
    try {
      return function.get();
    } catch (MatchException e) {
      throw H2Queries.carry(e);
    }
  }
}
