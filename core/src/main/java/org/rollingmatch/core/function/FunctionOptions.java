package org.rollingmatch.core.function;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code name=value} options of the table function, as text. */
final class FunctionOptions {
  private static final List<String> NAMES =
      List.of(
          "rolltype",
          "roll_back_limit",
          "roll_forward_limit",
          "var",
          "wh",
          "nearest_tie_dir",
          "dupwarn",
          "strict",
          "audit",
          "keep",
          "keep_by",
          "ends",
          "through",
          "join",
          "null_keys",
          "take",
          "choose_by",
          "measures");

  private enum Answer {
    Y,
    N
  }

  private final Map<String, String> values = new HashMap<>();

  /** Reads the options. One that is NULL or blank says nothing. */
  FunctionOptions(List<? extends @Nullable String> options) {
    for (String option : options) {
      if (option == null || option.isBlank()) {
        continue;
      }
      int equals = option.indexOf('=');
      String name = option.substring(0, Math.max(equals, 0)).strip().toLowerCase(Locale.ROOT);
      if (!NAMES.contains(name)) {
        throw INVALID_OPTION.error(
            "Unknown option '%s'. Write name=value, where the name is one of %s.",
            option, String.join(", ", NAMES));
      } else if (values.put(name, option.substring(equals + 1).strip()) != null) {
        throw INVALID_OPTION.error("The option %s is given twice. Drop one.", name);
      }
    }
  }

  /** The option's value; empty if it is absent or blank. */
  Optional<String> text(String name) {
    return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty());
  }

  <T extends Enum<T>> Optional<T> word(String name, List<T> words) {
    return text(name)
        .map(
            value ->
                words.stream()
                    .filter(word -> word.name().equalsIgnoreCase(value))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            INVALID_OPTION.error(
                                "%s is '%s', but must be one of %s.", name, value, words)));
  }

  boolean flag(String name, boolean otherwise) {
    return word(name, List.of(Answer.values())).map(Answer.Y::equals).orElse(otherwise);
  }
}
