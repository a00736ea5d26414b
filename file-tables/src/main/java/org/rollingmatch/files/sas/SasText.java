package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;

/**
 * Decodes the fields of one SAS file, which have fixed widths and are padded with blanks.
 *
 * <p>SAS cuts a value that is too long at a byte, even inside a character. What is left of that
 * character is dropped, but only if the encoding is certain: "café" in Latin-1 also looks like
 * "caf" and the first byte of a character in UTF-8.
 */
final class SasText {
  /** How the encoding is known. */
  enum Certainty {
    /** The file names it, or a setting for this very table does. */
    STATED,
    /** It is the default, or the folder's. */
    ASSUMED
  }

  /** What some text tells about an assumed encoding. Of several, the greatest counts. */
  enum Evidence {
    NONE,
    /** It has a whole character of several bytes. */
    FOR,
    /** It is not valid, even without a cut character. */
    AGAINST
  }

  private final DataFile file;
  private final FileSettings settings;
  private final Charset encoding;
  private final Certainty certainty;

  /** Whether bytes below 128 always stand for themselves, as they do not in ISO-2022-JP. */
  private final boolean extendsAscii;

  /** The bytes in a code unit: 1, but for UTF-16 and UTF-32. */
  private final int unit;

  SasText(DataFile file, FileSettings settings, Charset encoding, Certainty certainty) {
    this.file = file;
    this.settings = settings;
    this.encoding = encoding;
    this.certainty = certainty;
    byte[] ascii = new byte[128];
    for (int i = 0; i < ascii.length; i++) {
      ascii[i] = (byte) i;
    }
    extendsAscii = readsAsAscii(ascii, encoding);
    unit = encoding.name().contains("UTF-16") ? 2 : encoding.name().contains("UTF-32") ? 4 : 1;
  }

  /** Whether letters and digits have their ASCII bytes, as they do not in UTF-16 or EBCDIC. */
  static boolean hasAsciiLetters(Charset encoding) {
    return readsAsAscii("AZaz09_ ".getBytes(US_ASCII), encoding);
  }

  private static boolean readsAsAscii(byte[] bytes, Charset encoding) {
    return new String(bytes, US_ASCII).equals(FileText.decode(bytes, 0, bytes.length, encoding));
  }

  /** The position after the last byte that is not a space or zero. */
  static int endWithoutPadding(byte[] bytes, int from, int end) {
    int to = end;
    while (to > from && (bytes[to - 1] == ' ' || bytes[to - 1] == 0)) {
      to--;
    }
    return to;
  }

  /** A field that only ever holds ASCII, such as the name of a format. */
  static String keyword(byte[] field) {
    return new String(field, 0, endWithoutPadding(field, 0, field.length), ISO_8859_1);
  }

  Certainty certainty() {
    return certainty;
  }

  /** Whether the bytes are the same text in UTF-8, and so need no decoding. */
  boolean isAscii(byte[] bytes, int from, int to) {
    return extendsAscii && FileText.isAscii(bytes, from, to);
  }

  /** The text of a field without its padding, or null if its bytes are not valid. */
  @Nullable String whole(byte[] bytes, int from, int end) {
    int to = endWithoutPadding(bytes, from, end);
    to = Math.min(end, to + Math.floorMod(from - to, unit));
    String text = FileText.decode(bytes, from, to, encoding);
    if (text == null) {
      return null;
    }
    int length = text.length();
    while (length > 0 && text.charAt(length - 1) == ' ') {
      length--;
    }
    return text.substring(0, length);
  }

  /**
   * The text of a field that is not {@link #whole}, up to a character that the field's end cuts; or
   * null if something else is wrong with it.
   */
  @Nullable String beforeCut(byte[] bytes, int from, int end) {
    if (endWithoutPadding(bytes, from, end) < end) {
      return null;
    }
    // A decoder may not judge a first byte until it sees a second. So some byte must be able to
    // follow; the search starts at one that can in most encodings.
    byte[] longer = Arrays.copyOfRange(bytes, from, end + 1);
    CharsetDecoder decoder = encoding.newDecoder();
    CharBuffer out = CharBuffer.allocate(2 * longer.length);
    ByteBuffer in = ByteBuffer.wrap(longer, 0, end - from);
    if (decoder.decode(in, out, false).isError()) {
      return null;
    }
    int cut = from + in.position();
    for (int i = 0; i < 256; i++) {
      longer[end - from] = (byte) (0xA1 + i);
      if (!decoder.reset().decode(ByteBuffer.wrap(longer), out.clear(), false).isError()) {
        return whole(bytes, from, cut);
      }
    }
    return null;
  }

  Evidence evidence(byte[] bytes, int from, int end) {
    if (isAscii(bytes, from, end)) {
      return Evidence.NONE;
    }
    String text = whole(bytes, from, end);
    text = text == null ? beforeCut(bytes, from, end) : text;
    if (text == null) {
      return Evidence.AGAINST;
    }
    boolean severalBytes = encoding.canEncode() && text.getBytes(encoding).length > text.length();
    return severalBytes ? Evidence.FOR : Evidence.NONE;
  }

  /** A name or label, or null if its bytes are not valid. Only its own text is evidence. */
  @Nullable String description(byte[] field) {
    if (!hasAsciiLetters(encoding) && keyword(field).chars().allMatch(c -> c >= ' ' && c <= '~')) {
      // Headers are in ASCII, whatever a setting says of the values.
      return keyword(field).strip();
    }
    String text = whole(field, 0, field.length);
    if (text == null
        && (certainty == Certainty.STATED || evidence(field, 0, field.length) == Evidence.FOR)) {
      text = beforeCut(field, 0, field.length);
    }
    return text == null ? null : text.strip();
  }

  /** The label of the data set. */
  String tableLabel(byte[] field) {
    String label = description(field);
    if (label == null) {
      throw BAD_FILE.error("%s", notValid("its label"));
    }
    return label;
  }

  /** The message for bytes that are not valid in the encoding. */
  String notValid(String place) {
    return String.format(
        "%s, %s: the text is not %s. Name the file's encoding after the folder, such as %s.",
        file.name(), place, encoding, settings.urlSuffix("encoding=windows-1252"));
  }

  /** The message for a field that is either cut inside a character or in another encoding. */
  String cutOrNotValid(String place) {
    return notValid(place)
        + " If it is "
        + encoding
        + ", with a last character that SAS cut, "
        + settings.urlSuffix("encoding=" + encoding)
        + " drops that character.";
  }
}
