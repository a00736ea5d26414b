package org.rollingmatch.jdbc.server.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.server.ServerDialect;
import org.rollingmatch.jdbc.server.SqlRunner;

/**
 * A result as parameters, each the text of an array. The texts wait within the memory budget, or
 * else on disk, and the inner driver streams them to the server.
 */
final class StreamedArrays implements ServerDialect.Filling {
  /** A message to the server holds a gigabyte, and with it all of a statement's parameters. */
  private static final long MOST_BYTES = 1_000_000_000;

  private static final int CHUNK_CHARS = 1 << 14;

  private final SqlRunner runner;
  private final ResultUpload.Layout layout;
  private final long rows;
  private final SpillableMemory memory = new SpillableMemory();
  private final List<Text> texts;
  private long allBytes;

  StreamedArrays(SqlRunner runner, ResultUpload.Layout layout, long rows) {
    this.runner = runner;
    this.layout = layout;
    this.rows = rows;
    this.texts = layout.slots().stream().map(Text::new).toList();
    // An element takes two bytes or more.
    checkSize(2.0 * rows * Math.max(1, texts.size()));
  }

  /**
   * The array that a slot stands for. As a subquery, it is not read once more for the planner's
   * estimates.
   */
  static String sql(ResultUpload.Slot slot) {
    return "(SELECT CAST(convert_from(%s, 'UTF8') AS %s[]))"
        .formatted(slot.sql(), slot.type().isInteger() ? "int8" : "text");
  }

  private void checkSize(double bytes) {
    if (bytes > MOST_BYTES) {
      throw TOO_LARGE.error(
          "The %,d rows of this match take more than the gigabyte that PostgreSQL accepts with one"
              + " statement. Select fewer columns, use MEASURES or a smaller TAKE, or match the"
              + " left rows in parts.",
          rows);
    }
  }

  @Override
  public void add(int slot, @Nullable Object cell) {
    texts.get(slot).add(cell);
  }

  @Override
  public void finish() {
    runner.set(layout.count(), (statement, index) -> statement.setInt(index, (int) rows));
    texts.forEach(Text::finish);
  }

  @Override
  public void close() {
    memory.discard();
  }

  private final class Text {
    private final ResultUpload.Slot slot;
    private final boolean ofRowIds;
    private final StringBuilder pending = new StringBuilder("{");
    private final List<Supplier<byte[]>> chunks = new ArrayList<>();
    private String separator = "";
    private int bytes;

    Text(ResultUpload.Slot slot) {
      this.slot = slot;
      this.ofRowIds = slot.type().equals(PostgreSqlType.ROW_ID);
    }

    void add(@Nullable Object cell) {
      pending.append(separator);
      separator = ",";
      if (cell instanceof String text) {
        pending.append('"').append(text.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
      } else if (cell == null) {
        pending.append("NULL");
      } else if (ofRowIds) {
        pending.append('"').append(PostgreSqlType.rowIdText((Long) cell)).append('"');
      } else {
        pending.append((long) (Long) cell);
      }
      if (pending.length() >= CHUNK_CHARS) {
        keep();
      }
    }

    private void keep() {
      byte[] chunk = pending.toString().getBytes(UTF_8);
      int length = chunk.length;
      pending.setLength(0);
      allBytes += length;
      checkSize((double) allBytes);
      bytes += length;
      if (length < CHUNK_CHARS || memory.tryReserve(length)) {
        chunks.add(() -> chunk);
        return;
      }
      SpillFile file = memory.spillFile();
      long start = file.append(ByteBuffer.wrap(chunk));
      chunks.add(
          () -> {
            ByteBuffer read = ByteBuffer.allocate(length);
            file.read(start, read);
            return read.array();
          });
    }

    void finish() {
      pending.append('}');
      keep();
      runner.set(slot.sql(), (statement, index) -> statement.setBinaryStream(index, open(), bytes));
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    private InputStream open() {
      Iterator<Supplier<byte[]>> rest = chunks.iterator();
      return new SequenceInputStream(
          new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
              return rest.hasNext();
            }

            @Override
            public InputStream nextElement() {
              return new ByteArrayInputStream(rest.next().get());
            }
          });
    }
  }
}
