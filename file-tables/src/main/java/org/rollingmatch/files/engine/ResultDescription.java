package org.rollingmatch.files.engine;

import java.util.List;

/**
 * What the sources of a query say of its result.
 *
 * @param tableLabel the label of the table that it reads, if it reads one
 * @param columns one for each column; or none, if nothing is known
 */
public record ResultDescription(String tableLabel, List<Description> columns) {
  public static final ResultDescription NONE = new ResultDescription("", List.of());

  public ResultDescription withoutLabel() {
    return new ResultDescription("", columns);
  }
}
