package org.rollingmatch.files.export;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.apache.commons.io.output.ProxyOutputStream;
import org.rollingmatch.core.Fault;

/**
 * The next version of a file, which replaces it whole or not at all. The bytes go to a hidden file
 * in the same folder; {@link #commit} renames that, and closing without a commit deletes it.
 */
public final class Draft implements Closeable {
  private final Path target;
  private final Path draft;
  private final FileChannel channel;
  private final OutputStream out;

  public Draft(Path path) throws IOException {
    boolean exists = Files.exists(path);
    if (exists && !Files.isRegularFile(path)) {
      throw Fault.IO.error("%s is not an ordinary file, so it cannot be written.", path);
    }
    target = exists ? path.toRealPath() : path.toAbsolutePath();
    Path folder = requireNonNull(target.getParent());
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException("The folder " + folder);
    } else if ((exists && !Files.isWritable(path)) || !Files.isWritable(folder)) {
      throw new AccessDeniedException(path.toString());
    }
    draft = Files.createFile(folder.resolve(".rolling-match-" + UUID.randomUUID() + ".tmp"));
    draft.toFile().deleteOnExit();
    if (exists && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
    }
    channel = FileChannel.open(draft, StandardOpenOption.WRITE);
    out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
  }

  /** Where the bytes go. Closing it only flushes it. */
  public OutputStream out() {
    return new ProxyOutputStream(out) {
      @Override
      public void close() throws IOException {
        flush();
      }

      @Override
      protected void handleIOException(IOException e) throws IOException {
        throw failure(e);
      }
    };
  }

  private IOException failure(IOException cause) {
    return new IOException(
        target + " cannot be written, and is as it was: " + cause.getMessage() + ".", cause);
  }

  /** Puts the bytes on the disk, and then gives them the file's name. */
  public void commit() throws IOException {
    try {
      out.flush();
      channel.force(false);
      channel.close();
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
