package org.rollingmatch.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.rollingmatch.files.folder.FileText;

/**
 * The bytes of a block before they are split into cells: whole rows in UTF-8, the last with its
 * line end. Each thread has one, which {@link BlockReader#next} fills again and again.
 */
final class RawBlock {
  byte[] bytes = new byte[ByteSearch.SPARE_BYTES];
  int length;

  /** The block's position in the file, counted from 0. */
  int number;

  long firstLine;
  boolean last;

  boolean isValidUtf8() {
    return ByteSearch.isAscii(bytes, length) || FileText.decode(bytes, 0, length, UTF_8) != null;
  }

  /** Whether the block starts as a zip archive does, and so as an Excel workbook does. */
  boolean startsLikeZip() {
    return bytes[0] == 'P' && bytes[1] == 'K' && bytes[2] == 3;
  }

  /** Whether one of the first eight bytes is zero, as in UTF-16 and never in UTF-8 text. */
  boolean hasEarlyZeroByte() {
    int end = Math.min(length, Long.BYTES);
    return ByteSearch.indexOf(bytes, 0, end, 0) < end;
  }
}
