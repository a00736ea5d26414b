package org.rollingmatch.files.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.CellCursor;
import org.rollingmatch.files.export.ExportTable;

/**
 * The distinct texts of one chunk, and each row's <em>code</em>: the number of its text, or -1 for
 * NULL.
 */
final class TextDictionary {
  private static final int MOST_BYTES = 1 << 20;
  private static final int RECENT_BITS = 13;

  private final List<byte[]> entries = new ArrayList<>();
  private final int firstRow;
  private final int[] codes;

  private TextDictionary(ExportTable.Stretch rows) {
    this.firstRow = rows.from();
    this.codes = new int[rows.to() - rows.from()];
  }

  /** Null if the texts repeat too little for a dictionary to pay. */
  static @Nullable TextDictionary of(CellCursor cell, ExportTable.Stretch rows) {
    TextDictionary dictionary = new TextDictionary(rows);
    return dictionary.fill(cell) && !dictionary.entries.isEmpty() ? dictionary : null;
  }

  private boolean fill(CellCursor cell) {
    Map<ByteBuffer, Integer> known = new HashMap<>();
    long[] recentMarks = new long[1 << RECENT_BITS];
    int[] recentCodes = new int[recentMarks.length];
    long bytes = 0;
    for (int i = 0; i < codes.length; i++) {
      if (!cell.moveTo(firstRow + i)) {
        codes[i] = -1;
        continue;
      }
      long mark = cell.textMark();
      int slot = (int) ((mark * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_BITS));
      if (recentMarks[slot] != mark) {
        byte[] text = cell.bytes();
        recentMarks[slot] = mark;
        recentCodes[slot] = known.computeIfAbsent(ByteBuffer.wrap(text), absent -> entries.size());
        if (recentCodes[slot] == entries.size()) {
          entries.add(text);
          bytes += text.length;
          if (bytes > MOST_BYTES || entries.size() > 1 + codes.length / 4) {
            return false;
          }
        }
      }
      codes[i] = recentCodes[slot];
    }
    return true;
  }

  List<byte[]> entries() {
    return entries;
  }

  /** Puts the width of a code in bits, and then the codes of the rows that are not NULL. */
  void putCodes(int from, int to, ByteBuffer out) throws IOException {
    int width = Math.max(1, BytesUtils.getWidthFromMaxInt(entries.size() - 1));
    try (RunLengthBitPackingHybridEncoder runs =
        new RunLengthBitPackingHybridEncoder(
            width, 1 << 15, 1 << 20, new HeapByteBufferAllocator())) {
      for (int i = from - firstRow; i < to - firstRow; i++) {
        if (codes[i] >= 0) {
          runs.writeInt(codes[i]);
        }
      }
      out.put((byte) width).put(runs.toBytes().toInputStream().readAllBytes());
    }
  }
}
