package org.rollingmatch.files.column;

import java.io.IOException;
import java.util.List;

/**
 * Reads one version of a file. Each file format has an implementation, whose constructor opens the
 * file: it learns the columns and counts the rows. A reader holds no file handle between calls.
 */
public interface TableReader {
  /** The most columns that a table can have. */
  int MAX_COLUMNS = 16_384;

  List<FileColumn> columns();

  int rows();

  /**
   * Makes one pass over the file, and adds every row of some columns to the load.
   *
   * @param columns positions in {@link #columns}, which are already part of the load; none has a
   *     {@link FileColumn#problem}
   */
  void load(int[] columns, ColumnLoad load) throws IOException;
}
