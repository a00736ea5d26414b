package org.rollingmatch.files.xlsx;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The texts that cells name by number, read only as far as the highest number asked for. They are
 * joined in blocks, since a String of its own would cost each of them some 45 bytes more.
 */
final class SharedText {
  private static final int BLOCK_TEXTS = 256;
  private static final long MAX_SIZE = Runtime.getRuntime().maxMemory() / 8;

  /** Text {@code i} of a block lies from {@code bounds[i]} to {@code bounds[i + 1]}. */
  private record Block(String joined, int[] bounds) {}

  private final Archive archive;
  private final String part;
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable XmlPart xml;
  private int count;
  private long size;

  /** The part is empty if the workbook shares no text. */
  SharedText(Archive archive, String part) {
    this.archive = archive;
    this.part = part;
  }

  String get(int index) throws IOException {
    while (index >= count) {
      if (!readBlock()) {
        throw archive.file().damaged("a cell names shared text " + index + ", which is missing");
      }
    }
    Block block = blocks.get(index / BLOCK_TEXTS);
    int i = index % BLOCK_TEXTS;
    return block.joined.substring(block.bounds[i], block.bounds[i + 1]);
  }

  /** Throws if all the texts together would take too much memory. Keeps none of them. */
  void checkSize() throws IOException {
    while (readBlock()) {
      blocks.clear();
    }
  }

  private boolean readBlock() throws IOException {
    if (!archive.has(part)) {
      return false;
    }
    xml = xml == null ? new XmlPart(archive, part) : xml;
    StringBuilder joined = new StringBuilder();
    int[] bounds = new int[BLOCK_TEXTS + 1];
    int texts = 0;
    while (texts < BLOCK_TEXTS && xml.nextChild(XmlPart.ROOT, "si")) {
      String text = xml.richText();
      size += text.length() + Integer.BYTES;
      if (size > MAX_SIZE) {
        throw TOO_LARGE.error(
            "%s has over %,d MB of shared text, an eighth of Java's memory. Give Java more with"
                + " -Xmx, or save the sheet as CSV.",
            archive.file().name(), MAX_SIZE >> 20);
      }
      bounds[++texts] = joined.append(text).length();
    }
    if (texts > 0) {
      blocks.add(new Block(joined.toString(), bounds));
      count += texts;
    }
    return texts > 0;
  }
}
