package org.rollingmatch.files.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.rollingmatch.core.Fault;

/**
 * A file {@code NAME.view.sql}, which holds the query of a view.
 *
 * @param name the file's name, as messages give it
 */
public record ViewFile(Path path, String name) {
  static final String EXTENSION = ".view.sql";
  private static final int MOST_BYTES = 1_000_000;

  static boolean isNamedSo(String name) {
    return name.length() > EXTENSION.length() && name.toLowerCase(Locale.ROOT).endsWith(EXTENSION);
  }

  public String bareName() {
    return name.substring(0, name.length() - EXTENSION.length());
  }

  /** The text as it is now. It is UTF-8, unless a byte-order mark says UTF-16. */
  public String read() {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw Fault.TOO_LARGE.error("It is longer than %,d bytes.", MOST_BYTES);
      }
      boolean wide = bytes.length > 1 && (bytes[0] & bytes[1] & 0xFE) == 0xFE;
      Charset charset = wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
      String text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw Fault.BAD_FILE.error("It is not UTF-8. Save it in that encoding.").causedBy(e);
    } catch (IOException e) {
      throw Fault.IO.error("It cannot be read: %s.", e).causedBy(e);
    }
  }
}
