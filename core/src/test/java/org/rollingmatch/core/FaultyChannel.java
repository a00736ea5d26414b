package org.rollingmatch.core;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.function.BooleanSupplier;

/**
 * A file whose reads, writes and mappings fail, as on a full disk, whenever a test says so. It has
 * only what a spill file uses.
 */
final class FaultyChannel extends FileChannel {
  private final FileChannel real;
  private final BooleanSupplier fails;

  FaultyChannel(FileChannel real, BooleanSupplier fails) {
    this.real = real;
    this.fails = fails;
  }

  private FileChannel working() throws IOException {
    if (fails.getAsBoolean()) {
      throw new IOException("No space left on device");
    }
    return real;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    return working().read(into);
  }

  @Override
  public int write(ByteBuffer from) throws IOException {
    return working().write(from);
  }

  @Override
  public FileChannel position(long position) throws IOException {
    return working().position(position);
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
    return working().map(mode, position, size);
  }

  @Override
  public FileChannel truncate(long size) throws IOException {
    return real.truncate(size);
  }

  @Override
  protected void implCloseChannel() throws IOException {
    real.close();
  }

  @Override
  public long read(ByteBuffer[] into, int offset, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int read(ByteBuffer into, long position) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long write(ByteBuffer[] from, int offset, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int write(ByteBuffer from, long position) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long position() {
    throw new UnsupportedOperationException();
  }

  @Override
  public long size() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void force(boolean metaData) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long transferTo(long position, long count, WritableByteChannel target) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long transferFrom(ReadableByteChannel source, long position, long count) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileLock lock(long position, long size, boolean shared) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileLock tryLock(long position, long size, boolean shared) {
    throw new UnsupportedOperationException();
  }
}
