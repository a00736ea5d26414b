package org.rollingmatch.files.xlsx;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.ProxyInputStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;

/**
 * The zip that holds a workbook's parts. It counts the bytes that are really expanded, since the
 * sizes that a zip declares can be false. Closing it closes every part that was opened.
 */
final class Archive implements Closeable {
  private static final long ALWAYS_ALLOWED_BYTES = 64L << 20;
  private static final long MAX_BYTES = 8L << 30;
  private static final int MAX_RATIO = 250;
  private static final String ZIP_SIGNATURE = "504b0304";
  private static final String OLD_SIGNATURE = "d0cf11e0a1b11ae1";

  private final DataFile file;
  private final Runnable checkCanceled;
  private final long limit;
  private final ZipFile zip;
  private final Map<String, ZipEntry> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private long expanded;

  Archive(DataFile file, Runnable checkCanceled) throws IOException {
    this.file = file;
    this.checkCanceled = checkCanceled;
    limit =
        Math.min(MAX_BYTES, Math.max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * Files.size(file.path())));
    try {
      zip = new ZipFile(file.path().toFile(), StandardCharsets.ISO_8859_1);
    } catch (ZipException | EOFException e) {
      throw notAZip(file);
    }
    zip.stream().forEach(entry -> parts.put(partName(entry.getName()), entry));
  }

  private static String partName(String entry) {
    String name = entry.replace('\\', '/');
    return name.startsWith("/") ? name : "/" + name;
  }

  private static MatchException notAZip(DataFile file) throws IOException {
    byte[] start;
    try (InputStream in = Files.newInputStream(file.path())) {
      start = in.readNBytes(8);
    }
    if (start.length == 0) {
      return file.damaged("it is empty");
    }
    String signature = HexFormat.of().formatHex(start);
    if (signature.startsWith(ZIP_SIGNATURE)) {
      return file.damaged("the list of parts at the end of the workbook is missing");
    }
    // Excel wraps an encrypted workbook in the container of the old format.
    if (signature.equals(OLD_SIGNATURE)) {
      return BAD_FILE.error(
          "%s is protected by a password, or is an old .xls workbook. Open it and save it as"
              + " .xlsx without a password.",
          file.name());
    }
    return BAD_FILE.error(
        "%s is not an Excel workbook, but perhaps CSV or HTML under that name. Rename it to .csv"
            + " if it is CSV, or open it and save it as .xlsx.",
        file.name());
  }

  DataFile file() {
    return file;
  }

  /** Whether there is a part with this name, which starts with a slash. */
  boolean has(String part) {
    return parts.containsKey(part);
  }

  InputStream open(String part) throws IOException {
    ZipEntry entry = parts.get(part);
    if (entry == null) {
      throw file.damaged("its part " + part + " is missing");
    }
    return new ProxyInputStream(zip.getInputStream(entry)) {
      @Override
      protected void afterRead(int bytes) {
        checkCanceled.run();
        expanded += Math.max(bytes, 0);
        checkLimit(expanded);
      }

      @Override
      protected void handleIOException(IOException e) throws IOException {
        if (e instanceof ZipException || e instanceof EOFException) {
          throw file.damaged("its part " + part + " cannot be expanded");
        }
        throw e;
      }
    };
  }

  /** Expands every part, to check the limit and the checksums, and then starts counting anew. */
  void checkAllParts() throws IOException {
    long declared = 0;
    for (ZipEntry entry : parts.values()) {
      declared += entry.getSize();
      checkLimit(declared);
    }
    expanded = 0;
    for (Map.Entry<String, ZipEntry> part : parts.entrySet()) {
      try (CheckedInputStream in = new CheckedInputStream(open(part.getKey()), new CRC32())) {
        in.transferTo(OutputStream.nullOutputStream());
        if (in.getChecksum().getValue() != part.getValue().getCrc()) {
          throw file.damaged("its part " + part.getKey() + " fails its checksum");
        }
      }
    }
    expanded = 0;
  }

  private void checkLimit(long bytes) {
    if (bytes > limit) {
      throw TOO_LARGE.error(
          "%s expands to over %s, the most allowed for a workbook. Save its sheets as CSV.",
          file.name(), limit == MAX_BYTES ? "8 GB" : "64 MB and over 250 times its size");
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
