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

/**
 * The attributes of a file that change when its bytes do: its size and times, and on Unix its
 * inode. Equal versions are taken to have equal contents. A file that is gone has no attributes.
 */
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
      // A time with no fraction suggests a coarse clock: that of FAT ticks every two seconds.
      boolean coarse = written.get(ChronoField.NANO_OF_SECOND) == 0;
      Duration tick = Duration.ofMillis(coarse ? 2000 : 20);
      Instant end = written.plus(tick);
      Duration wait = Duration.between(Instant.now(), end);
      // A wait of more than a tick means that the time is in the future, so it is not waited for.
      while (!wait.isNegative() && wait.compareTo(tick) <= 0) {
        LockSupport.parkNanos(wait.toNanos());
        wait = Duration.between(Instant.now(), end);
      }
    }
    return version;
  }
}
