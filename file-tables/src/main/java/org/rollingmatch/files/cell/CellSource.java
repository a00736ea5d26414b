package org.rollingmatch.files.cell;

import java.io.Closeable;
import java.io.IOException;
import org.rollingmatch.files.folder.DataFile;

/** The cells of one file, or of one sheet. It holds no file handle between calls. */
public interface CellSource {
  /** How many rows are enough to find the header. */
  int FIRST_ROWS = 200;

  /** One read through the cells. */
  interface Blocks extends Closeable {
    /** About how many blocks there are. */
    long count();

    /** A feed for one thread. Between them, the feeds give each block once, in order. */
    Feed feed();
  }

  /** Gives one thread its blocks. */
  interface Feed {
    /** Moves to another block, or returns false if none is left. */
    boolean next() throws IOException;

    CellBlock cells();

    /** The position in the file of the block last asked for, also if that failed. */
    int number();
  }

  DataFile file();

  /** About {@link #FIRST_ROWS} rows, beyond any line that the settings name. */
  CellBlock firstRows() throws IOException;

  /** Starts a read. {@code width} is the number of cells that the header has. */
  Blocks open(int width) throws IOException;

  /** Whether the file has the semicolons of programs that write a decimal comma. */
  default boolean suggestsDecimalComma() {
    return false;
  }
}
