package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/**
 * The file of {@code --output}, which is replaced whole or not at all. Text goes to a temporary
 * draft in the same folder; {@link #commit} renames the draft, and closing without a commit deletes
 * it.
 */
final class OutputFile implements AutoCloseable {
  /** A type of its own, by which {@link Progress} knows that the rows do not go to the terminal. */
  static final class Draft extends BufferedWriter {
    private Draft(Path path) throws IOException {
      super(new OutputStreamWriter(Files.newOutputStream(path), UTF_8), 1 << 16);
    }
  }

  private final Path target;
  private final Path draft;
  private final Draft writer;

  OutputFile(Path path) throws IOException {
    boolean exists = Files.exists(path);
    if (exists && !Files.isRegularFile(path)) {
      throw new Failure("--output needs an ordinary file, and " + path + " is not one.");
    }
    if (exists && !Files.isWritable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    target = exists ? path.toRealPath() : path.toAbsolutePath();
    if (!Files.isDirectory(requireNonNull(target.getParent()))) {
      throw new NoSuchFileException("The folder " + target.getParent());
    }
    draft = Files.createFile(target.resolveSibling(".rolling-match-" + UUID.randomUUID() + ".tmp"));
    draft.toFile().deleteOnExit();
    if (exists && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
    }
    writer = new Draft(draft);
  }

  Writer writer() {
    return writer;
  }

  void commit() throws IOException {
    writer.close();
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    try {
      writer.close();
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
