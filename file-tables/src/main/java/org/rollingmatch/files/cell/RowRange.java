package org.rollingmatch.files.cell;

/**
 * The rows of a block that hold data, from {@code first} up to but not including {@code end}.
 * Titles, the header, and skipped totals and notes lie outside it.
 *
 * @param file the number of the block's file within its table
 * @param fileName that file's name, for messages
 */
public record RowRange(int file, String fileName, CellBlock cells, int first, int end) {
  private static final int LINE_BITS = 40;

  /** A number that rises with a row's place in its table. */
  public long position(int row) {
    return (long) file << LINE_BITS | cells.line(row);
  }
}
