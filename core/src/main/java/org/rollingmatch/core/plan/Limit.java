package org.rollingmatch.core.plan;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.ValueKind;

/** How far a match may reach on one side. */
public sealed interface Limit {
  Limit NONE = new None();

  /** No limit. */
  record None() implements Limit {}

  /**
   * One limit for every row.
   *
   * @param amount in the unit of the kind, as from {@link CellType#number}
   * @param text the limit in a message
   */
  record Constant(ValueKind kind, Number amount, String text) implements Limit {}

  /** A cell of the left row. NULL there means no limit. */
  record PerRow(Field field) implements Limit {}

  /** The limit that an engine's constant stands for. Text is read by {@link #parse}. */
  static Limit of(CellType type, @Nullable Object cell, Function<Object, String> asString) {
    if (cell == null) {
      return NONE;
    }
    return switch (type.kind()) {
      case INTEGER, DECIMAL, FLOAT, DAY_INTERVAL, MONTH_INTERVAL ->
          new Constant(type.kind(), type.number(cell), type.text(cell));
      case TEXT ->
          parse(asString.apply(cell)).orElse(new Constant(ValueKind.TEXT, 0L, type.text(cell)));
      default -> new Constant(type.kind(), 0L, type.text(cell));
    };
  }

  /** Reads a number, or a number and unit such as {@code 90 seconds}; empty if it is neither. */
  static Optional<Limit> parse(String text) {
    return LimitText.parse(text.strip());
  }
}
