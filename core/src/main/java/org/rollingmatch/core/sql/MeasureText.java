package org.rollingmatch.core.sql;

import java.util.Optional;
import java.util.function.Function;
import org.rollingmatch.core.Measure;

/**
 * One item of MEASURES, found among tokens. Its expressions are the database's own, and are not
 * parsed.
 *
 * @param call the aggregate with its argument and FILTER
 * @param argument empty for {@code COUNT(*)}
 */
public record MeasureText(
    Measure measure, TokenRange call, Optional<TokenRange> argument, Optional<TokenRange> filter) {
  /** Reads {@code aggregate(argument) [FILTER (WHERE condition)] AS name}. */
  public static MeasureText read(TokenList text, TokenRange item) {
    int first = item.from();
    boolean named = endsInName(text, item);
    TokenRange call = new TokenRange(first, named ? item.to() - 2 : item.to());
    Optional<Measure.Aggregate> aggregate = Measure.Aggregate.named(text.get(first).text());
    if (aggregate.isEmpty() || !isClosed(text, first + 1)) {
      throw Measure.unknown(text.quote(call));
    }
    int end = text.after(first + 1);
    Optional<TokenRange> filter = filterAt(text, end);
    end = filter.isPresent() ? text.after(end + 1) : end;
    if (!named && (end == item.to() || (end == item.to() - 1 && text.get(end).isName()))) {
      throw Measure.unnamed(text.quote(new TokenRange(first, end)));
    }
    TokenRange argument = text.inside(first + 1);
    argument =
        text.is(argument.from(), "ALL")
            ? new TokenRange(argument.from() + 1, argument.to())
            : argument;
    boolean countsRows = aggregate.get() == Measure.Aggregate.COUNT && isStar(text, argument);
    if (end != call.to() || !(countsRows || isOneValue(text, argument))) {
      throw Measure.unknown(text.quote(call));
    }
    return new MeasureText(
        new Measure(aggregate.get(), text.name(item.to() - 1)),
        call,
        countsRows ? Optional.empty() : Optional.of(argument),
        filter);
  }

  /** The condition of the FILTER that begins at an index, if one does. */
  private static Optional<TokenRange> filterAt(TokenList text, int index) {
    boolean whole =
        text.is(index, "FILTER", "(", "WHERE")
            && isClosed(text, index + 1)
            && !text.is(index + 3, ")");
    return whole
        ? Optional.of(new TokenRange(index + 3, text.inside(index + 1).to()))
        : Optional.empty();
  }

  private static boolean endsInName(TokenList text, TokenRange item) {
    return item.size() > 2 && text.is(item.to() - 2, "AS") && text.get(item.to() - 1).isName();
  }

  private static boolean isClosed(TokenList text, int opening) {
    return text.is(opening, "(") && text.is(text.inside(opening).to(), ")");
  }

  private static boolean isStar(TokenList text, TokenRange argument) {
    return argument.size() == 1 && text.is(argument.from(), "*");
  }

  private static boolean isOneValue(TokenList text, TokenRange argument) {
    return argument.size() > 0
        && !text.is(argument.from(), "DISTINCT")
        && !text.is(argument.from(), "*")
        && text.first(argument, i -> text.is(i, ",") || text.is(i, "ORDER", "BY")) == argument.to();
  }

  /**
   * An expression that is the argument where the filter is true, and is neither computed nor
   * anything but NULL elsewhere. It is empty if all rows are counted.
   *
   * @param render gives a part as SQL that can stand anywhere
   */
  public Optional<SqlMatch.Term> filteredArgument(
      TokenList text, Function<TokenRange, String> render) {
    Optional<String> value = argument.map(render);
    return filter
        .map(
            condition ->
                "CASE WHEN " + render.apply(condition) + " THEN " + value.orElse("1") + " END")
        .or(() -> value)
        .map(sql -> new SqlMatch.Term(sql, text.quote(argument.orElse(call))));
  }
}
