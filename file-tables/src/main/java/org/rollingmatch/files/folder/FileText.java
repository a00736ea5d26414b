package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;

/** Decodes a file's text, and words the messages about it. */
public final class FileText {
  private static final int QUOTED_LENGTH = 60;

  private FileText() {}

  /** The text, or null if the bytes are not valid in the encoding. */
  public static @Nullable String decode(byte[] bytes, int from, int to, Charset encoding) {
    try {
      return encoding.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }

  public static boolean isAscii(byte[] bytes, int from, int to) {
    int bits = 0;
    for (int i = from; i < to; i++) {
      bits |= bytes[i];
    }
    return bits >= 0;
  }

  /** Whether a text has half of a surrogate pair, which no bytes of UTF-8 stand for. */
  public static boolean hasHalfCharacter(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !(++i < text.length()
              && Character.isSurrogatePair(text.charAt(i - 1), text.charAt(i)))) {
        return true;
      }
    }
    return false;
  }

  /** A value for a message: in quotes, shortened, and on one line. */
  public static String quote(String text) {
    String start = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
    return "'" + start.replaceAll("\\p{Cc}", " ") + "'";
  }

  /**
   * The error for bytes that are not valid in the encoding. {@code place} names the file and where
   * in it they are.
   */
  public static MatchException wrongEncoding(
      String place, Charset encoding, FileSettings settings) {
    return BAD_FILE.error(
        "%s: the text is not %s. Name the file's encoding after the folder, such as %s or %s.",
        place,
        encoding,
        settings.urlSuffix("encoding=windows-1252"),
        settings.urlSuffix("encoding=UTF-16"));
  }
}
