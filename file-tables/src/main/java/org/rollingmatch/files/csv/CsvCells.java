package org.rollingmatch.files.csv;

import java.io.IOException;
import java.nio.file.Files;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileSettings.Delimiter;

/** The cells of a file of delimited text. */
public final class CsvCells implements CellSource {
  /** A wide file gets larger blocks, so that each still holds a fair number of rows. */
  private static final int BLOCK_BYTES_PER_COLUMN = 512;

  private final DataFile file;
  private final FileSettings settings;
  private final Delimiter delimiter;

  public CsvCells(DataFile file, FileSettings settings) throws IOException {
    this.file = file;
    this.settings = settings;

    delimiter =
        settings.delimiter.isPresent()
            ? settings.delimiter.get()
            : DelimiterSearch.find(file, settings);
  }

  @Override
  public DataFile file() {
    return file;
  }

  @Override
  public boolean suggestsDecimalComma() {
    return delimiter == Delimiter.SEMICOLON;
  }

  @Override
  public CellBlock firstRows() throws IOException {
    Sample sample = Sample.read(file, settings, delimiter);
    if (sample.failure() != null) {
      throw sample.failure();
    }
    return sample.cells();
  }

  @Override
  public Blocks open(int width) throws IOException {
    int size = Math.max(BlockReader.BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * width);
    long count = Files.size(file.path()) / size + 1;
    Dialect dialect = new Dialect(delimiter, settings);
    int leastWidth = settings.shortRows == FileSettings.ShortRows.FILL ? width : 0;
    BlockReader reader = new BlockReader(file, settings, dialect, size);
    return new Blocks() {
      @Override
      public long count() {
        return count;
      }

      @Override
      public Feed feed() {
        return new SplitBlocks(
            reader, new RawBlock(), new CsvSplitter(file.name(), settings, dialect, leastWidth));
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }

  private record SplitBlocks(BlockReader reader, RawBlock block, CsvSplitter splitter)
      implements Feed {
    @Override
    public boolean next() throws IOException {
      if (!reader.next(block)) {
        return false;
      }
      splitter.split(block, Integer.MAX_VALUE);
      return true;
    }

    @Override
    public CellBlock cells() {
      return splitter.cells();
    }

    @Override
    public int number() {
      return block.number;
    }
  }
}
