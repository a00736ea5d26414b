package org.rollingmatch.files.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.rollingmatch.files.column.Workers;
import org.rollingmatch.files.export.ExportTable;

/** Writes a Parquet file. Its chunks are encoded on all cores, and go to the file in order. */
public final class ParquetWriter {
  private static final byte[] MARK = "PAR1".getBytes(US_ASCII);

  private final OutputStream out;
  private final List<StoredType> types;
  private final List<ExportTable.Stretch> stretches;

  /** Chunks that wait for an earlier one, by their numbers. */
  private final Map<Integer, ChunkWriter.Chunk> early = new HashMap<>();

  private final List<ColumnChunk> written = new ArrayList<>();
  private long position = MARK.length;

  private ParquetWriter(ExportTable table, OutputStream out) {
    this.out = out;
    this.stretches = table.stretches();
    this.types =
        table.columns().stream().map(column -> StoredType.of(column, table.rows())).toList();
  }

  /** Returns the warnings. */
  public static List<String> write(ExportTable table, OutputStream out) throws IOException {
    table.checkNamesDiffer();
    ParquetWriter writer = new ParquetWriter(table, out);
    out.write(MARK);
    int threads =
        Math.min(Runtime.getRuntime().availableProcessors(), 1 + table.rows() / (1 << 14));
    try {
      Workers.forEach(
          writer.stretches.size() * writer.types.size(),
          threads,
          table.checkCanceled(),
          writer::newWorker);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    writer.writeFooter(table.rows());
    return writer.types.stream()
        .filter(type -> type.field().precision > StoredType.USUAL_DIGITS)
        .map(
            type ->
                "Column %s needs decimals of %s digits. DuckDB reads those as doubles, and Spark not at all: for them, ROUND it or CAST it to DOUBLE."
                    .formatted(type.column().name(), type.field().precision))
        .toList();
  }

  private IntConsumer newWorker() {
    ChunkWriter chunks = new ChunkWriter();
    return piece -> {
      try {
        add(
            piece,
            chunks.write(types.get(piece % types.size()), stretches.get(piece / types.size())));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  private synchronized void add(int piece, ChunkWriter.Chunk encoded) throws IOException {
    early.put(piece, encoded);
    for (ChunkWriter.Chunk chunk; (chunk = early.remove(written.size())) != null; ) {
      ColumnMetaData description = chunk.description();
      if (description.data_page_offset > 0) {
        description.setDictionary_page_offset(position);
      }
      description.setData_page_offset(position + description.data_page_offset);
      chunk.pages().writeTo(out);
      position += chunk.pages().size();
      written.add(new ColumnChunk(0).setMeta_data(description));
    }
  }

  private void writeFooter(int rows) throws IOException {
    List<SchemaElement> schema =
        new ArrayList<>(List.of(new SchemaElement("schema").setNum_children(types.size())));
    types.forEach(type -> schema.add(type.field()));
    List<RowGroup> groups = new ArrayList<>();
    for (int first = 0; first < written.size(); first += types.size()) {
      List<ColumnChunk> chunks = written.subList(first, first + types.size());
      groups.add(
          new RowGroup(
              chunks,
              chunks.stream().mapToLong(chunk -> chunk.meta_data.total_uncompressed_size).sum(),
              chunks.get(0).meta_data.num_values));
    }
    FileMetaData footer =
        new FileMetaData(1, schema, rows, groups)
            .setCreated_by("Rolling Match")
            .setColumn_orders(
                Collections.nCopies(types.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    bytes.writeTo(out);
    BytesUtils.writeIntLittleEndian(out, bytes.size());
    out.write(MARK);
  }
}
