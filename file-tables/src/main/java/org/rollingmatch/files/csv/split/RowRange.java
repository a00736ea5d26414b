package org.rollingmatch.files.csv.split;

/** The rows of the table in one block: {@code first} to {@code end}, exclusive. */
public record RowRange(int block, CsvBlock cells, int first, int end) {
  public long firstLine() {
    return cells.line(first);
  }
}
