package org.rollingmatch.core.memory;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;

/** A temporary file that only its owner can read, and that goes away with its channel. */
public final class SpillFile implements AutoCloseable {
  /** The system property that names the folder for spill files. */
  public static final String PROPERTY = "rollingmatch.spillDirectory";

  private static final int ZERO_CHUNK_BYTES = 1 << 16;

  private final FileChannel channel;
  private final Path directory;
  private long size;

  public SpillFile(FileChannel channel, Path directory) {
    this.channel = channel;
    this.directory = directory;
  }

  /** A new file in the folder that {@link #PROPERTY} names, or else in the temporary folder. */
  public static SpillFile create() {
    Path directory = Path.of(System.getProperty(PROPERTY, System.getProperty("java.io.tmpdir")));
    try {
      // On Unix the name is removed as the file opens, so not even a crash leaves it behind.
      return new SpillFile(
          FileChannel.open(
              Files.createTempFile(directory, "rolling-match-", ".spill"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE),
          directory);
    } catch (IOException e) {
      throw failure(directory, e);
    }
  }

  /** Writes the buffer's remaining bytes at the end of the file, and returns where they start. */
  public synchronized long append(ByteBuffer bytes) {
    long start = size;
    write(start, bytes);
    return start;
  }

  /** Writes the buffer's remaining bytes at an offset. */
  public synchronized void write(long offset, ByteBuffer bytes) {
    long end = offset + bytes.remaining();
    try {
      channel.position(offset);
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
    } catch (IOException e) {
      throw failure(directory, e);
    }
    size = Math.max(size, end);
  }

  public synchronized long size() {
    return size;
  }

  /**
   * Closes the file and frees its disk now, which closing alone does not while a mapping lives. No
   * mapping may be read again. Windows may refuse.
   */
  public synchronized void discard() {
    try {
      channel.truncate(0);
    } catch (IOException stillMapped) {
      // The disk is then freed when the mapping is collected.
    }
    close();
  }

  /** Fills the rest of the buffer from an offset. */
  public synchronized void read(long offset, ByteBuffer bytes) {
    try {
      channel.position(offset);
      while (bytes.hasRemaining()) {
        if (channel.read(bytes) < 0) {
          throw new IOException("the file ends early");
        }
      }
    } catch (IOException e) {
      throw failure(directory, e);
    }
  }

  /** Maps bytes that were written. The mapping outlives {@link #close}, until it is collected. */
  public ByteBuffer map(long offset, int length) {
    try {
      return channel.map(FileChannel.MapMode.READ_WRITE, offset, length);
    } catch (IOException e) {
      throw failure(directory, e);
    }
  }

  /**
   * Adds zeros and maps them. Writing them finds a full disk now; a write to the mapping could not
   * report it.
   */
  synchronized ByteBuffer mapZeros(int bytes) {
    long start = size;
    ByteBuffer zeros = ByteBuffer.allocate(Math.min(bytes, ZERO_CHUNK_BYTES));
    for (long written = 0; written < bytes; written += ZERO_CHUNK_BYTES) {
      append(zeros.clear());
    }
    return map(start, bytes).order(ByteOrder.nativeOrder());
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(directory, e);
    }
  }

  private static MatchException failure(Path directory, IOException cause) {
    return Fault.IO
        .error(
            "The rows do not fit in memory, and spilling them to %s failed: %s. Free some space"
                + " there, name another folder with -D%s, or raise -D%s.",
            directory, cause, PROPERTY, MemoryBudget.PROPERTY)
        .causedBy(cause);
  }
}
