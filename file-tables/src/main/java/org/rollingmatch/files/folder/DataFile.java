package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.ZipException;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;

/**
 * A file in a format that can be read.
 *
 * @param name the file's name, as messages show it
 * @param extension the end of the name that tells the format, in lower case, such as {@code
 *     .csv.gz}
 */
public record DataFile(Path path, String name, String extension) {
  /** Some work that reads the file. */
  public interface Reading<T> {
    T run() throws IOException;
  }

  /** Does the work, and words a failure to read as an error about this file. */
  public <T> T read(Reading<T> work) {
    try {
      return work.run();
    } catch (EOFException e) {
      throw damaged("it ends too soon").causedBy(e);
    } catch (ZipException e) {
      throw damaged(String.valueOf(e.getMessage())).causedBy(e);
    } catch (IOException e) {
      throw Fault.IO.error("%s cannot be read: %s.", name, e).causedBy(e);
    }
  }

  /** The name without its extension. */
  public String stem() {
    return name.substring(0, name.length() - extension.length());
  }

  /** Returns the count as an int, or throws if a table cannot have so many rows. */
  public int checkRowCount(long rows) {
    if (rows >= Integer.MAX_VALUE) {
      throw TOO_LARGE.error("%s has over 2,147,483,646 rows, the most allowed. Split it.", name);
    }
    return (int) rows;
  }

  /** The error for a file that was cut short or is not what its name says. */
  public MatchException damaged(String cause) {
    return BAD_FILE.error("%s is cut short or damaged: %s. Copy or export it again.", name, cause);
  }
}
