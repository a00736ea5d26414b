package org.rollingmatch.files.csv.split;

/**
 * The rows of a block that hold data, from {@code first} up to but not including {@code end}.
 * Titles, the header and a skipped row of totals lie outside it.
 */
public record RowRange(int blockNumber, CsvBlock cells, int first, int end) {
  public long firstLine() {
    return cells.line(first);
  }
}
