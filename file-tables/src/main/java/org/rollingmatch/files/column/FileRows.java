package org.rollingmatch.files.column;

/** Where the rows of each file lie among those of their table, which are numbered from 0. */
public final class FileRows {
  /** For each file, its first row; after the last file, the number of rows. */
  private final int[] firstRows;

  /** Takes the number of rows of each file, in order. */
  public FileRows(int... counts) {
    firstRows = new int[counts.length + 1];
    for (int file = 0; file < counts.length; file++) {
      firstRows[file + 1] = Math.addExact(firstRows[file], counts[file]);
    }
  }

  /** The number of files. */
  public int count() {
    return firstRows.length - 1;
  }

  public int rows() {
    return firstRows[count()];
  }

  public int rows(int file) {
    return firstRows[file + 1] - firstRows[file];
  }

  public int first(int file) {
    return firstRows[file];
  }

  int fileOf(int row) {
    int low = 0;
    for (int high = count() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (row < firstRows[middle + 1]) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
