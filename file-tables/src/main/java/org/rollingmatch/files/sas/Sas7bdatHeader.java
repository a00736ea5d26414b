package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import org.rollingmatch.files.folder.DataFile;

/**
 * The header of a SAS data set, which pages of one size follow.
 *
 * @param word the bytes in a position or count: 4 or 8
 * @param encoding SAS's code for the encoding of the text
 */
record Sas7bdatHeader(
    int word,
    ByteOrder order,
    int encoding,
    Alignment alignment,
    int headerBytes,
    int pageBytes,
    long pages) {
  /** Whether the rows that follow a page's pointers start at a multiple of 8 bytes. */
  enum Alignment {
    /** SAS wrote the file. The bytes before the rows may hold anything. */
    ALWAYS,
    /** Stat/Transfer may have written it, with the kind of header whose rows are seen aligned. */
    LIKELY,
    /** Stat/Transfer may have written it, with the kind of header whose rows may not be. */
    UNKNOWN
  }

  private static final int READ_BYTES = 288;
  private static final int MAX_PAGE_BYTES = 1 << 26;
  private static final int MAGIC_AT = 12;
  private static final byte[] MAGIC =
      HexFormat.of().parseHex("c2ea8160b31411cfbd92080009c7318c181f1011");

  /** Byte 32 has this value if words have 8 bytes; byte 35, if the later fields are shifted. */
  private static final byte WIDE = 0x33;

  static Sas7bdatHeader read(DataFile file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file.path())) {
      bytes = in.readNBytes(READ_BYTES);
    }
    if (bytes.length < READ_BYTES) {
      throw file.damaged("it ends inside its header");
    }
    if (!Arrays.equals(bytes, MAGIC_AT, MAGIC_AT + MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw BAD_FILE.error(
          "%s does not start as a SAS data set does: it is damaged, encrypted, or another kind of"
              + " file. Export it again, without ENCRYPT=.",
          file.name());
    }
    int word = bytes[32] == WIDE ? Long.BYTES : Integer.BYTES;
    int sizesAt = bytes[35] == WIDE ? 200 : 196;
    ByteBuffer fields =
        ByteBuffer.wrap(bytes)
            .order(bytes[37] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    int headerBytes = fields.getInt(sizesAt);
    int pageBytes = fields.getInt(sizesAt + 4);
    long pages = word == Long.BYTES ? fields.getLong(sizesAt + 8) : fields.getInt(sizesAt + 8);
    if (headerBytes < READ_BYTES || pageBytes < 512 || pageBytes > MAX_PAGE_BYTES || pages < 1) {
      throw file.damaged("its header cannot be read");
    }
    if (pages > (Files.size(file.path()) - headerBytes) / pageBytes) {
      throw file.damaged("it has fewer pages than its header says");
    }
    return new Sas7bdatHeader(
        word,
        fields.order(),
        Byte.toUnsignedInt(bytes[70]),
        alignment(bytes, sizesAt + 16 + word),
        headerBytes,
        pageBytes,
        pages);
  }

  /**
   * Stat/Transfer claims the first release of a version. On Windows, SAS's own has another host.
   */
  private static Alignment alignment(byte[] bytes, int releaseAt) {
    String releaseAndHost = new String(bytes, releaseAt, 16, ISO_8859_1);
    if (!releaseAndHost.contains(".0000M0") || releaseAndHost.contains("WIN_")) {
      return Alignment.ALWAYS;
    }
    return bytes[35] == WIDE ? Alignment.UNKNOWN : Alignment.LIKELY;
  }

  /** A word of a page. A damaged one may be negative. */
  long wordAt(ByteBuffer bytes, int at) {
    return word == Long.BYTES ? bytes.getLong(at) : Integer.toUnsignedLong(bytes.getInt(at));
  }
}
