package org.rollingmatch.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;

/**
 * Converts text in any encoding to UTF-8. What cannot be decoded becomes the byte 0xFF, which UTF-8
 * never has, so the later check of the cells can name its line and column.
 */
final class Utf8Stream extends InputStream {
  private static final char UNDECODABLE = 0xFFFF;
  private static final byte[] MARK = String.valueOf(UNDECODABLE).getBytes(UTF_8);

  private final Reader reader;
  private final char[] chars = new char[1 << 14];
  private ByteBuffer pending = ByteBuffer.allocate(0);

  Utf8Stream(InputStream in, Charset encoding) {
    reader =
        new InputStreamReader(
            in,
            encoding
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE)));
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (!pending.hasRemaining()) {
      int count = reader.read(chars);
      if (count < 0) {
        return -1;
      }
      String text = new String(chars, 0, count);
      pending = ByteBuffer.wrap(text.getBytes(UTF_8));
      if (text.indexOf(UNDECODABLE) >= 0) {
        spoilMarks(pending.array());
      }
    }
    int count = Math.min(length, pending.remaining());
    pending.get(bytes, offset, count);
    return count;
  }

  /** Spoils every one, since the first may be in a line that is skipped. */
  private static void spoilMarks(byte[] bytes) {
    for (int at = 0; at + MARK.length <= bytes.length; at++) {
      if (Arrays.equals(bytes, at, at + MARK.length, MARK, 0, MARK.length)) {
        bytes[at] = (byte) 0xFF;
      }
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
