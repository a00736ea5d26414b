package org.rollingmatch.core.memory;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Either longs or runs of bytes, which are added at the end of a spill file. After {@link #finish},
 * any thread can read them at random, until it is closed. What fits its buffer needs no file.
 */
public final class SpillLog implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  /** One mapping holds less than 2 GB. */
  private static final int MAPPING_BITS = 30;

  private static final int IN_MAPPING = (1 << MAPPING_BITS) - 1;

  private final MatchContext context;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.nativeOrder());
  private @Nullable SpillFile file;
  private ByteBuffer[] mappings = {buffer};
  private long flushed;

  public SpillLog(MatchContext context) {
    this.context = context;
  }

  public void addLongs(long[] values, int count) {
    for (int i = 0; i < count; i++) {
      addLong(values[i]);
    }
  }

  public void addLong(long value) {
    if (!buffer.hasRemaining()) {
      flush();
    }
    buffer.putLong(value);
  }

  /** Returns where they are, for {@link #getBytes}. */
  public long addBytes(byte[] bytes) {
    if (buffer.remaining() < Integer.BYTES + (long) bytes.length) {
      flush();
    }
    long start = flushed + buffer.position();
    buffer.putInt(bytes.length);
    if (buffer.remaining() >= bytes.length) {
      buffer.put(bytes);
    } else {
      flush().append(ByteBuffer.wrap(bytes));
      flushed += bytes.length;
    }
    return start;
  }

  private SpillFile flush() {
    file = file == null ? context.spillFiles().get() : file;
    flushed += buffer.position();
    file.append(buffer.flip());
    buffer.clear();
    return file;
  }

  public void finish() {
    if (file != null) {
      SpillFile whole = flush();
      mappings = new ByteBuffer[(int) (flushed >>> MAPPING_BITS) + 1];
      Arrays.setAll(
          mappings,
          i ->
              whole
                  .map(
                      (long) i << MAPPING_BITS,
                      (int) Math.min(flushed - ((long) i << MAPPING_BITS), 1 << MAPPING_BITS))
                  .order(ByteOrder.nativeOrder()));
    }
  }

  /** A long by its number. */
  public long getLong(long index) {
    long offset = index * Long.BYTES;
    return mappings[(int) (offset >>> MAPPING_BITS)].getLong((int) offset & IN_MAPPING);
  }

  public byte[] getBytes(long start) {
    return read(
        start + Integer.BYTES,
        ByteBuffer.wrap(read(start, Integer.BYTES)).order(ByteOrder.nativeOrder()).getInt());
  }

  private byte[] read(long offset, int length) {
    byte[] bytes = new byte[length];
    if ((offset & IN_MAPPING) + length <= IN_MAPPING) {
      mappings[(int) (offset >>> MAPPING_BITS)].get((int) offset & IN_MAPPING, bytes);
    } else {
      requireNonNull(file).read(offset, ByteBuffer.wrap(bytes));
    }
    return bytes;
  }

  @Override
  public void close() {
    mappings = new ByteBuffer[0];
    if (file != null) {
      file.discard();
      file = null;
    }
  }
}
