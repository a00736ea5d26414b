package org.rollingmatch.files.engine;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.Arrays;
import org.h2.store.fs.FakeFileChannel;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.memory.SpillFile;

/**
 * The file in which H2 stores the user's own tables. It starts on the heap, so a connection that
 * makes no large table needs no disk. Then it moves to a spill file, which is private and has no
 * name.
 */
final class StoreFile extends FileBaseDefault {
  private static final int MOST_ON_HEAP = 1 << 20;

  /** H2's file system in memory, but for the contents of files. H2 makes these objects itself. */
  public static final class Paths extends FilePathWrapper {
    static final String SCHEME = "rollingMatch";

    @Override
    public String getScheme() {
      return SCHEME;
    }

    @Override
    public FileChannel open(String mode) {
      return new StoreFile();
    }
  }

  private byte[] onHeap = new byte[0];
  private @Nullable SpillFile onDisk;
  private long size;

  @Override
  public synchronized long size() {
    return size;
  }

  @Override
  public synchronized int read(ByteBuffer bytes, long position) throws IOException {
    int count = (int) Math.min(bytes.remaining(), size - position);
    if (count <= 0) {
      return bytes.hasRemaining() ? -1 : 0;
    }
    if (onDisk == null) {
      bytes.put(onHeap, (int) position, count);
      return count;
    }
    try {
      onDisk.read(position, bytes.slice().limit(count));
    } catch (MatchException e) {
      throw new IOException(e.getMessage(), e);
    }
    bytes.position(bytes.position() + count);
    return count;
  }

  @Override
  public synchronized int write(ByteBuffer bytes, long position) throws IOException {
    int count = bytes.remaining();
    long end = position + count;
    if (onDisk == null && end <= MOST_ON_HEAP) {
      onHeap = end <= onHeap.length ? onHeap : Arrays.copyOf(onHeap, 2 * (int) end);
      bytes.get(onHeap, (int) position, count);
    } else {
      try {
        spilled().write(position, bytes);
      } catch (MatchException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
    size = Math.max(size, end);
    return count;
  }

  private SpillFile spilled() {
    if (onDisk == null) {
      onDisk = SpillFile.create();
      onDisk.append(ByteBuffer.wrap(onHeap, 0, (int) size));
      onHeap = new byte[0];
    }
    return onDisk;
  }

  @Override
  protected synchronized void implTruncate(long newSize) {
    size = Math.min(size, newSize);
  }

  /** No other process can reach the file. */
  @Override
  public FileLock tryLock(long position, long length, boolean shared) {
    return new FileLock(FakeFileChannel.INSTANCE, position, length, shared) {
      @Override
      public boolean isValid() {
        return true;
      }

      @Override
      public void release() {}
    };
  }

  @Override
  protected synchronized void implCloseChannel() {
    if (onDisk != null) {
      onDisk.close();
    }
  }
}
