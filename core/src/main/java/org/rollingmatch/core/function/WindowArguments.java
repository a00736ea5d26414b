package org.rollingmatch.core.function;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.core.WindowOptions;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.sql.MeasureText;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * The options {@code take} and {@code measures}.
 *
 * @param count that of {@code take}, if it has one
 * @param measureArguments for each measure, in the engine's own SQL, as {@link
 *     MeasureText#filteredArgument} gives it
 */
public record WindowArguments(
    WindowOptions options, Limit count, List<Optional<SqlMatch.Term>> measureArguments) {
  private static final Pattern COUNT = Pattern.compile("(?i)(\\d{1,100})(\\s+WITH\\s+TIES)?");

  static WindowArguments parse(FunctionOptions given, boolean chooses, SqlDialect dialect) {
    WindowOptions.Take take = WindowOptions.Take.UNSTATED;
    Limit count = Limit.NONE;
    Optional<String> written = given.text("take");
    Matcher counted = COUNT.matcher(written.orElse(""));
    if (counted.matches() && !counted.group(1).matches("0+")) {
      take =
          counted.group(2) == null ? WindowOptions.Take.COUNT : WindowOptions.Take.COUNT_WITH_TIES;
      count = Limit.parse(counted.group(1)).orElseThrow();
    } else if (written.filter("ALL"::equalsIgnoreCase).isPresent()) {
      take = WindowOptions.Take.ALL;
    } else if (written.isPresent()) {
      throw INVALID_OPTION.error(
          "take is '%s', but must be ALL, a positive whole number, or such a number and WITH TIES.",
          written.get());
    }
    TokenList text = new TokenList(given.text("measures").orElse(""), dialect);
    List<MeasureText> measures =
        text.size() == 0 && given.text("measures").isEmpty()
            ? List.of()
            : text.items(new TokenRange(0, text.size())).stream()
                .map(item -> MeasureText.read(text, item))
                .toList();
    if (!measures.isEmpty() && (chooses || given.text("var").isPresent())) {
      throw INVALID_OPTION.error(
          "measures gives its own columns in place of a master row. Drop %s, or drop measures.",
          chooses ? "choose_by" : "var");
    }
    return new WindowArguments(
        new WindowOptions(take, chooses, measures.stream().map(MeasureText::measure).toList()),
        count,
        measures.stream()
            .map(measure -> measure.filteredArgument(text, part -> "(" + text.text(part) + ")"))
            .toList());
  }
}
