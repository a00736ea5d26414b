package org.rollingmatch.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/** Opens a file of text as UTF-8, whether or not it is compressed. */
final class TextStream {
  private TextStream() {}

  static InputStream open(DataFile file, FileSettings settings) throws IOException {
    InputStream bytes = Files.newInputStream(file.path());
    try {
      bytes = file.extension().endsWith(".gz") ? new LimitedGzip(bytes, file) : bytes;
      BOMInputStream marked =
          BOMInputStream.builder()
              .setInputStream(bytes)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8,
                  ByteOrderMark.UTF_16LE,
                  ByteOrderMark.UTF_16BE,
                  ByteOrderMark.UTF_32LE,
                  ByteOrderMark.UTF_32BE)
              .get();
      String named = marked.getBOMCharsetName();
      if (named != null
          && settings.ownEncoding.filter(own -> !named.startsWith(own.name())).isPresent()) {
        throw BAD_FILE.error(
            "%s has the byte-order mark of %s, so the setting %s cannot apply. Remove it.",
            file.name(), named, settings.urlSuffix("encoding"));
      }
      Charset encoding = named == null ? settings.encoding.orElse(UTF_8) : Charset.forName(named);
      return encoding.equals(UTF_8) ? marked : new Utf8Stream(marked, encoding);
    } catch (IOException | MatchException e) {
      bytes.close();
      throw e;
    }
  }

  /** Stops at once when a file expands far more than any table of data does. */
  private static final class LimitedGzip extends GZIPInputStream {
    private static final long FREE_BYTES = 64L << 20;
    private static final int MAX_RATIO = 250;

    private final DataFile file;
    private long compressed;
    private long expanded;

    LimitedGzip(InputStream in, DataFile file) throws IOException {
      super(in, 1 << 16);
      this.file = file;
    }

    @Override
    protected void fill() throws IOException {
      super.fill();
      compressed += len;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (expanded > Math.max(FREE_BYTES, MAX_RATIO * compressed)) {
        throw TOO_LARGE.error(
            "%s expands to over 64 MB and over %d times its size, the most allowed. Unpack it"
                + " first.",
            file.name(), MAX_RATIO);
      }
      int count = super.read(bytes, offset, length);
      expanded += Math.max(0, count);
      return count;
    }
  }
}
