package org.rollingmatch.files.column;

import java.io.IOException;
import java.util.List;

/** One version of a file in one format. Making one learns its columns and counts its rows. */
public interface TableReader {
  /** The most columns that a table can have. */
  int MAX_COLUMNS = 16_384;

  List<FileColumn> columns();

  int rows();

  /** Reads every row of the columns at these positions, none of which has a problem. */
  void load(int[] columns, ColumnLoad load) throws IOException;
}
