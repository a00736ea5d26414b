package org.rollingmatch.core.bind;

import java.util.List;
import java.util.Optional;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.OutputNames;

/**
 * What {@code *} gives for a match: the left columns under their own labels, then the master's
 * without those of USING, then the computed columns. A label that is already taken gets a suffix.
 */
public final class StarLabels {
  private final OutputNames names;

  /** Starts after the left columns. No name in {@code names} may be taken yet. */
  public StarLabels(OutputNames names, List<String> leftLabels) {
    this.names = names;
    leftLabels.forEach(names::left);
  }

  /**
   * The label of the next master or computed column; empty if {@code *} leaves it out.
   *
   * @param shared where the clause names the column for both sides, if it does
   */
  public Optional<String> next(String label, Optional<SharedName> shared) {
    boolean given = shared.isEmpty() || shared.get().starGivesMasterColumn();
    return given ? Optional.of(names.master(label)) : Optional.empty();
  }

  /**
   * The error for a name that could mean a master column or a computed one. Only a star can give
   * both.
   */
  public static MatchException computedNameIsTaken(String name) {
    return Fault.AMBIGUOUS_NAME.error(
        "WITH AUDIT adds %s, and the master already has a column of that name. Rename the"
            + " master's in a subquery.",
        name);
  }
}
