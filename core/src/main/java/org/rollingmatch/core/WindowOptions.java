package org.rollingmatch.core;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Form;

/**
 * The words that say what a match makes of a left row's <em>window</em>: all the master rows in its
 * reach.
 *
 * @param chooses whether there is a CHOOSE BY
 */
public record WindowOptions(Take take, boolean chooses, List<Measure> measures) {
  /** None of these words: the match takes the closest row. */
  public static final WindowOptions NONE = new WindowOptions(Take.UNSTATED, false, List.of());

  /** How TAKE cuts the window. */
  public enum Take {
    UNSTATED,
    ALL,
    COUNT,
    COUNT_WITH_TIES;

    public boolean hasCount() {
      return this == COUNT || this == COUNT_WITH_TIES;
    }
  }

  public WindowOptions {
    measures = List.copyOf(measures);
    if (chooses && !measures.isEmpty()) {
      throw INVALID_OPTION
          .error(
              "CHOOSE BY gives a master row and MEASURES gives none, so a match has only one of"
                  + " them. Write two matches.")
          .in(Part.MEASURES);
    }
    Set<String> names = new HashSet<>();
    for (Measure measure : measures) {
      if (!names.add(measure.name())) {
        throw AMBIGUOUS_NAME
            .error("Two measures are called %s. Rename one.", measure.name())
            .in(Part.MEASURES);
      }
    }
  }

  public WindowOptions withMeasures(List<Measure> others) {
    return new WindowOptions(take, chooses, others);
  }

  Form form() {
    if (!measures.isEmpty()) {
      return Form.MEASURES;
    } else if (chooses) {
      return Form.CHOSEN_ROW;
    }
    return take == Take.UNSTATED ? Form.CLOSEST_ROW : Form.TAKEN_ROWS;
  }

  /** The words for plans, each after a space. */
  @Override
  public String toString() {
    String cut =
        switch (take) {
          case UNSTATED -> "";
          case ALL -> " TAKE ALL";
          case COUNT -> " TAKE";
          case COUNT_WITH_TIES -> " TAKE WITH TIES";
        };
    StringJoiner measured = new StringJoiner(", ", " MEASURES (", ")").setEmptyValue("");
    measures.forEach(measure -> measured.add(measure.aggregate() + " AS " + measure.name()));
    return cut + (chooses ? " CHOOSE" : "") + measured;
  }
}
