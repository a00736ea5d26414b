package org.rollingmatch.files;

/** The rows of the table in one block: {@code first} to {@code end}, exclusive. */
record RowRange(int block, Cells cells, int first, int end) {
  long firstLine() {
    return cells.line(first);
  }
}
