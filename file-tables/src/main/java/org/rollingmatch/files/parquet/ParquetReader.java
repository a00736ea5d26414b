package org.rollingmatch.files.parquet;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.column.Workers;
import org.rollingmatch.files.folder.DataFile;

/**
 * Reads a Parquet file. A piece of a pass is one column of one row group, and the pieces run on all
 * cores. Thousands of files may be open at once, so a reader keeps only its columns and row count,
 * and each pass reads the footer again.
 */
public final class ParquetReader implements TableReader {
  /** Fewer values than this take less time to load than a thread takes to start. */
  private static final long VALUES_PER_THREAD = 1 << 15;

  private final DataFile file;
  private final List<FileColumn> columns;
  private final int rows;

  public ParquetReader(DataFile file) throws IOException {
    this.file = file;
    try (RandomAccessFile source = new RandomAccessFile(file.path().toFile(), "r")) {
      Footer footer = Footer.read(file, source);
      columns = footer.columns();
      rows = footer.rows();
    }
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public void load(int[] wanted, ColumnLoad load) throws IOException {
    try (RandomAccessFile source = new RandomAccessFile(file.path().toFile(), "r")) {
      Footer footer = Footer.read(file, source);
      if (footer.rows() != rows || footer.fields().size() != columns.size()) {
        throw file.damaged("it has changed since it was opened");
      }
      Pass pass = new Pass(source, footer, wanted, load);
      long threads = 1 + (long) rows * wanted.length / VALUES_PER_THREAD;
      Workers.forEach(
          footer.groups().size() * wanted.length,
          (int) Math.min(threads, load.threads()),
          load::checkCanceled,
          () -> pass.new Worker());
    }
  }

  /** What the threads of one pass share. */
  private final class Pass {
    private final RandomAccessFile source;
    private final Footer footer;
    private final int[] wanted;
    private final ColumnLoad load;

    /** For each row group, the number of rows before it. */
    private final long[] rowsBefore;

    Pass(RandomAccessFile source, Footer footer, int[] wanted, ColumnLoad load) {
      this.source = source;
      this.footer = footer;
      this.wanted = wanted;
      this.load = load;

      rowsBefore = new long[footer.groups().size()];
      for (int i = 1; i < rowsBefore.length; i++) {
        rowsBefore[i] = rowsBefore[i - 1] + footer.groups().get(i - 1).num_rows;
      }
    }

    private final class Worker implements IntConsumer {
      private final SegmentBuilder out = new SegmentBuilder();
      private final ParquetCodecs codecs = new ParquetCodecs(file.name());

      @Override
      public void accept(int piece) {
        int group = piece / wanted.length;
        int column = wanted[piece % wanted.length];
        String name = columns.get(column).name();
        try {
          loadChunk(group, column);

        } catch (MatchException e) {
          throw e;
        } catch (IOException | RuntimeException e) {
          throw file.damaged("column " + name + " cannot be decoded in row group " + (group + 1))
              .causedBy(e);
        } catch (OutOfMemoryError e) {
          // Within a page, the library's decoders allocate whatever a run of values claims.
          throw TOO_LARGE.error(
              "%s, column %s: row group %d is damaged, or needs more memory than Java has. Export"
                  + " the file again with smaller row groups, or give Java more with -Xmx.",
              file.name(), name, group + 1);
        }
      }

      private void loadChunk(int group, int column) throws IOException {
        RowGroup rowGroup = footer.groups().get(group);
        if (rowGroup.num_rows == 0) {
          return;
        }
        ParquetColumn field = footer.fields().get(column);

        ColumnMetaData chunk = rowGroup.columns.get(field.leaf()).meta_data;
        ChunkPages pages = new ChunkPages(file, source, footer.start(), chunk, codecs);
        ChunkReader reader =
            new ChunkReader(
                pages,
                field,
                rowsBefore[group],
                out,
                (lastRow, segment) -> load.add(column, lastRow, segment));
        try {
          reader.read(rowGroup.num_rows);
        } catch (Conversion.UnfitValueException e) {
          throw BAD_FILE.error(
              "%s, row %d, column %s: %s.",
              file.name(), reader.row(), columns.get(column).name(), e.reason);
        }
      }
    }
  }
}
