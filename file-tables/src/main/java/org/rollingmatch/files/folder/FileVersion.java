package org.rollingmatch.files.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** What changes whenever a file's bytes do. It is empty for a file that is gone. */
public record FileVersion(Map<String, Object> attributes) {
  public static FileVersion of(Path path) {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    try {
      return new FileVersion(
          Files.readAttributes(
              path, unix ? "unix:size,lastModifiedTime,ctime,ino" : "size,lastModifiedTime"));
    } catch (IOException e) {
      return new FileVersion(Map.of());
    }
  }

  /**
   * The version of a file that is about to be read. Two writes within one tick of the file system's
   * clock have the same times, so this waits for the tick of the last write to pass.
   */
  public static FileVersion beforeReading(Path path) {
    FileVersion version = of(path);
    if (version.attributes.get("lastModifiedTime") instanceof FileTime time) {
      Instant written = time.toInstant();
      Duration tick = Duration.ofMillis(written.get(ChronoField.NANO_OF_SECOND) == 0 ? 2000 : 20);
      Instant end = written.plus(tick);
      Duration wait = Duration.between(Instant.now(), end);
      while (!wait.isNegative() && wait.compareTo(tick) <= 0) {
        LockSupport.parkNanos(wait.toNanos());
        wait = Duration.between(Instant.now(), end);
      }
    }
    return version;
  }
}
