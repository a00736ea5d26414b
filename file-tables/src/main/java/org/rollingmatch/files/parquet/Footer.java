package org.rollingmatch.files.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.folder.DataFile;

/**
 * The description at the end of a Parquet file, with its row counts checked against each other.
 *
 * @param fields the top-level fields, in order
 * @param start the position in the file at which the pages end
 */
record Footer(List<ParquetColumn> fields, List<RowGroup> groups, int rows, long start) {
  /** The footer's length in four bytes, and then the mark of the format. */
  private static final int TAIL_BYTES = 8;

  private static final int MARK_BYTES = 4;

  /** A footer takes about ten times its size once it is parsed. */
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 16;

  static Footer read(DataFile file, RandomAccessFile in) throws IOException {
    long end = in.length() - TAIL_BYTES;
    if (end < MARK_BYTES) {
      throw unreadable(file);
    }
    byte[] tail = new byte[TAIL_BYTES];
    in.seek(end);
    in.readFully(tail);
    String mark = new String(tail, Integer.BYTES, MARK_BYTES, US_ASCII);
    if (mark.equals("PARE")) {
      throw BAD_FILE.error("%s is encrypted. Write it again without encryption.", file.name());
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (!mark.equals("PAR1") || length <= 0 || length > end - MARK_BYTES) {
      throw unreadable(file);
    }
    if (length > MAX_BYTES) {
      throw TOO_LARGE.error(
          "%s has a footer of %,d bytes. Write it with fewer row groups, or give Java more memory"
              + " with -Xmx.",
          file.name(), length);
    }
    byte[] bytes = new byte[length];
    in.seek(end - length);
    in.readFully(bytes);
    FileMetaData stored;
    try {
      stored = Util.readFileMetaData(new ByteArrayInputStream(bytes), length);
    } catch (IOException | RuntimeException e) {
      throw unreadable(file).causedBy(e);
    }
    return new Footer(fields(file, stored), stored.row_groups, rows(file, stored), end - length);
  }

  private static MatchException unreadable(DataFile file) {
    return file.damaged("it does not end with a readable Parquet footer");
  }

  /**
   * The schema is a tree, listed depth first from its root. A row group has a chunk for each leaf.
   */
  private static List<ParquetColumn> fields(DataFile file, FileMetaData stored) {
    List<SchemaElement> schema = stored.schema;
    if (schema.isEmpty()) {
      throw unreadable(file);
    }
    List<ParquetColumn> fields = new ArrayList<>();
    int next = 1;
    int leaves = 0;
    for (int i = 0; i < schema.get(0).num_children; i++) {
      int first = next;
      int firstLeaf = leaves;
      for (long unread = 1; unread > 0; unread--) {
        if (next == schema.size() || schema.get(next).num_children < 0) {
          throw unreadable(file);
        }
        SchemaElement element = schema.get(next++);
        unread += element.num_children;
        leaves += isLeaf(element) ? 1 : 0;
      }
      SchemaElement field = schema.get(first);
      fields.add(
          isLeaf(field) && field.repetition_type != FieldRepetitionType.REPEATED
              ? ParquetColumn.of(
                  file, field, firstLeaf, chunks(file, stored, field, firstLeaf), stored.created_by)
              : ParquetColumn.nested(file, field));
    }
    for (RowGroup group : stored.row_groups) {
      if (group.columns.size() != leaves && group.num_rows != 0) {
        throw unreadable(file);
      }
    }
    if (next != schema.size()) {
      throw unreadable(file);
    }
    return fields;
  }

  private static boolean isLeaf(SchemaElement element) {
    return element.num_children == 0 && element.isSetType();
  }

  /** The chunks of a field that has one value in each row, in the row groups that have rows. */
  private static List<ColumnChunk> chunks(
      DataFile file, FileMetaData stored, SchemaElement field, int leaf) {
    List<ColumnChunk> chunks = new ArrayList<>();
    for (RowGroup group : stored.row_groups) {
      if (leaf >= group.columns.size()) {
        continue;
      }
      ColumnMetaData chunk = group.columns.get(leaf).meta_data;
      if (chunk != null && chunk.num_values != group.num_rows) {
        throw file.damaged(
            "column %s has %s values in a row group of %s rows"
                .formatted(field.name, chunk.num_values, group.num_rows));
      }
      if (chunk != null && chunk.type != field.type) {
        throw file.damaged("column " + field.name + " has two types");
      }
      if (group.num_rows != 0) {
        chunks.add(group.columns.get(leaf));
      }
    }
    return chunks;
  }

  private static int rows(DataFile file, FileMetaData stored) {
    long rows = 0;
    for (RowGroup group : stored.row_groups) {
      if (group.num_rows < 0) {
        throw unreadable(file);
      }
      rows += file.checkRowCount(group.num_rows);
    }
    if (rows != stored.num_rows) {
      throw file.damaged(
          "its footer counts " + stored.num_rows + " rows, but its row groups have " + rows);
    }
    return file.checkRowCount(rows);
  }

  List<FileColumn> columns() {
    return fields.stream().map(ParquetColumn::column).toList();
  }
}
