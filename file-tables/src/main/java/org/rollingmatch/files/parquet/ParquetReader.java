package org.rollingmatch.files.parquet;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.column.Workers;
import org.rollingmatch.files.folder.DataFile;

/**
 * Reads a Parquet file. A piece of a pass is one column of one row group, and the pieces run on all
 * cores.
 */
public final class ParquetReader implements TableReader {
  private final DataFile file;
  private final ParquetMetadata footer;
  private final MessageType schema;
  private final List<ParquetColumn> fields;
  private final List<FileColumn> columns;
  private final int rows;

  public ParquetReader(DataFile file) throws IOException {
    this.file = file;
    InputFile input = new LocalInputFile(file.path());
    try (SeekableInputStream in = input.newStream()) {
      try {
        footer = ParquetFileReader.readFooter(input, options(), in);
      } catch (IOException | RuntimeException e) {
        throw file.damaged("it does not end with a readable Parquet footer").causedBy(e);
      }
    }
    schema = footer.getFileMetaData().getSchema();
    fields =
        schema.getFields().stream().map(field -> ParquetColumn.of(file.name(), field)).toList();
    columns = fields.stream().map(ParquetColumn::column).toList();
    rows =
        file.checkRowCount(
            footer.getBlocks().stream().mapToLong(group -> group.getRowCount()).sum());
  }

  private ParquetReadOptions options() {
    return ParquetReadOptions.builder(new PlainParquetConfiguration())
        .withCodecFactory(new ParquetCodecs(file.name()))
        .withUseHadoopVectoredIo(false)
        .withPageChecksumVerification(true)
        .build();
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
    int pieces = footer.getBlocks().size() * wanted.length;
    AtomicInteger next = new AtomicInteger();
    Workers.run(
        pieces,
        load,
        () ->
            new Workers.Worker() {
              private final SegmentBuilder out = new SegmentBuilder();
              private int piece;

              @Override
              public boolean work() {
                piece = next.getAndIncrement();
                if (piece < pieces) {
                  loadPiece(piece / wanted.length, wanted[piece % wanted.length], out, load);
                }
                return piece < pieces;
              }

              @Override
              public int piece() {
                return piece;
              }
            });
  }

  private void loadPiece(int group, int column, SegmentBuilder out, ColumnLoad load) {
    long count = footer.getBlocks().get(group).getRowCount();
    if (count == 0) {
      return;
    }
    MessageType alone = new MessageType(schema.getName(), schema.getType(column));
    ColumnDescriptor descriptor = alone.getColumns().get(0);
    ParquetColumn.Converter converter = fields.get(column).converter();
    InputFile input = new LocalInputFile(file.path());
    try (ParquetFileReader reader =
        ParquetFileReader.open(input, footer, options(), input.newStream())) {
      reader.setRequestedSchema(alone);
      try (PageReadStore pages = reader.readRowGroup(group)) {
        ColumnReader in =
            new ColumnReaderImpl(
                descriptor, pages.getPageReader(descriptor), new PrimitiveConverter() {}, null);
        out.clear();
        for (long row = 1; row <= count; row++) {
          if (in.getCurrentDefinitionLevel() < descriptor.getMaxDefinitionLevel()) {
            out.addNull();
          } else {
            converter.add(in, out);
          }
          in.consume();
          if (out.isFull() || row == count) {
            long sortKey = (long) group << 32 | row;
            load.add(column, sortKey, out);
            out.clear();
          }
        }
      }
    } catch (MatchException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      String name = columns.get(column).name();
      throw file.damaged("column " + name + " cannot be decoded in row group " + (group + 1))
          .causedBy(e);
    }
  }
}
