package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.rollingmatch.files.SasFiles.Variable;

/** Writes a SAS data set in any layout. Set the fields, and call {@link #write} once. */
final class Sas7bdatWriter {
  static final int PAGE = 4096;

  /** The bytes in a position or count: 4 or 8. */
  int word = 4;

  ByteOrder order = ByteOrder.LITTLE_ENDIAN;
  int encoding = 29;
  String releaseAndHost = "9.0401M6Linux";

  /** The name of the compression routine, if there is one. */
  String routine = "";

  /** Whether packed rows start on the last page of subheaders. */
  boolean mixed;

  /** Whether those rows start at a multiple of 8 bytes. */
  boolean aligned = true;

  /** Whether names, formats and labels lie on an amendment page. */
  boolean amended;

  /** Rows by their numbers from 0. Only those of a compressed file can be plain or moved. */
  Set<Integer> deleted = Set.of();

  Set<Integer> plain = Set.of();
  Set<Integer> moved = Set.of();

  /** A subheader or a row, with the code of its pointer. A forward pointer has no bytes. */
  private record Entry(int code, ByteBuffer bytes, int movedRow) {
    Entry(int code, ByteBuffer bytes) {
      this(code, bytes, -1);
    }
  }

  private final class Page {
    final List<Entry> entries = new ArrayList<>();
    final List<byte[]> rows = new ArrayList<>();
    final BitSet deletedRows = new BitSet();
    int type;

    Page(int type) {
      this.type = type;
      pages.add(this);
    }

    int free() {
      return PAGE
          - 64
          - entries.stream().mapToInt(entry -> 3 * word + entry.bytes.capacity()).sum()
          - rows.stream().mapToInt(row -> row.length + 1).sum();
    }
  }

  private final List<Page> pages = new ArrayList<>();
  private final List<ByteBuffer> texts = new ArrayList<>();

  byte[] write(String label, List<Variable> variables, List<List<Object>> rows) {
    new Page(0);
    for (ByteBuffer subheader : subheaders(label, variables, rows.size())) {
      add(new Entry(0, subheader), 0);
    }
    List<Entry> movedRows = new ArrayList<>();
    if (routine.isEmpty() && mixed) {
      last().type = 0x200;
    }
    for (int i = 0; i < rows.size(); i++) {
      byte[] row = row(variables, rows.get(i));
      if (routine.isEmpty()) {
        addPacked(row, deleted.contains(i));
        continue;
      }
      int code = plain.contains(i) ? 0 : 4;
      ByteBuffer stored = ByteBuffer.wrap(code == 0 ? row : compress(row));
      if (moved.contains(i)) {
        add(new Entry(3, buffer(0), movedRows.size()), 0x4000);
        movedRows.add(new Entry(code | 2, stored));
      } else {
        add(new Entry(deleted.contains(i) ? code | 1 : code, stored), 0x4000);
      }
    }
    if (!movedRows.isEmpty()) {
      new Page(0).entries.addAll(movedRows);
    }
    int movedPage = pages.size();
    if (!routine.isEmpty()) {
      new Page(0x9000).rows.add("what an index page holds".getBytes(ISO_8859_1));
    }
    if (amended) {
      new Page(0x400);
      texts.stream().skip(1).forEach(text -> add(new Entry(0, textSubheader(text)), 0x400));
    }
    ByteBuffer out = buffer(PAGE * (1 + pages.size()));
    header(out);
    for (int i = 0; i < pages.size(); i++) {
      put(pages.get(i), movedPage, out.slice(PAGE * (i + 1), PAGE).order(order));
    }
    return out.array();
  }

  private Page last() {
    return pages.get(pages.size() - 1);
  }

  private void add(Entry entry, int newPageType) {
    (last().free() < 3 * word + entry.bytes.capacity() ? new Page(newPageType) : last())
        .entries.add(entry);
  }

  private void addPacked(byte[] row, boolean isDeleted) {
    Page page = last().type == 0 || last().free() <= row.length ? new Page(0x100) : last();
    page.deletedRows.set(page.rows.size(), isDeleted);
    page.rows.add(row);
  }

  private void header(ByteBuffer out) {
    out.put(12, HexFormat.of().parseHex("c2ea8160b31411cfbd92080009c7318c181f1011"));
    out.put(32, (byte) (word == 8 ? 0x33 : 0x22));
    boolean shifted = word == 8 || !aligned;
    out.put(35, (byte) (shifted ? 0x33 : 0x22));
    out.put(37, (byte) (order == ByteOrder.LITTLE_ENDIAN ? 1 : 0)).put(70, (byte) encoding);
    int at = shifted ? 200 : 196;
    putWord(out.putInt(at, PAGE).putInt(at + 4, PAGE), at + 8, pages.size());
    out.put(at + 16 + word, releaseAndHost.getBytes(ISO_8859_1));
  }

  private void put(Page page, int movedPage, ByteBuffer out) {
    int at = 4 * word + 8;
    out.putShort(at - 8, (short) (page.type | (page.deletedRows.isEmpty() ? 0 : 0x80)));
    out.putShort(at - 6, (short) (page.entries.size() + page.rows.size()));
    out.putShort(at - 4, (short) page.entries.size());
    int end = PAGE;
    for (Entry entry : page.entries) {
      end -= entry.bytes.capacity();
      out.put(end, entry.bytes.array());
      putWord(out, at, entry.code == 3 ? movedPage : end);
      putWord(out, at + word, entry.code == 3 ? entry.movedRow + 1 : entry.bytes.capacity());
      out.put(at + 2 * word, (byte) entry.code).put(at + 2 * word + 1, (byte) 1);
      at += 3 * word;
    }
    out.position(at);
    if (aligned && at % 8 != 0) {
      // SAS does not clear this filler.
      out.putInt(0xAB0);
    }
    page.rows.forEach(out::put);
    int marksAt = end - (page.rows.size() + 7) / 8;
    putWord(out, 3 * word, marksAt - out.position());
    for (int row : page.deletedRows.stream().toArray()) {
      out.put(marksAt + row / 8, (byte) (out.get(marksAt + row / 8) | 0x80 >> (row % 8)));
    }
  }

  private List<ByteBuffer> subheaders(String label, List<Variable> variables, int rows) {
    ByteBuffer sizes = buffer(word == 8 ? 808 : 480).putInt(0, 0xF7F7F7F7);
    putWord(sizes, 5 * word, variables.stream().mapToInt(Variable::length).sum());
    putWord(sizes, 6 * word, rows);
    putWord(sizes, 7 * word, deleted.size());
    // SAS writes a 2 here in compressed files, which does not count deleted rows.
    putWord(sizes, 8 * word, 2);
    newText();
    refer(routine, sizes, sizes.capacity() - 118);
    if (amended) {
      newText();
    }
    refer(label, sizes, sizes.capacity() - 130);
    List<ByteBuffer> lists = new ArrayList<>();
    List<ByteBuffer> formats = new ArrayList<>();
    int offset = 0;
    for (int first = 0; first < variables.size(); first += 100) {
      int count = Math.min(100, variables.size() - first);
      ByteBuffer names = subheader(-1, 8 * count);
      ByteBuffer places = subheader(-4, (word + 8) * count);
      for (int i = 0; i < count; i++) {
        Variable variable = variables.get(first + i);
        refer(variable.name(), names, word + 8 + 8 * i);
        int at = (word + 8) * (i + 1);
        putWord(places, at, offset).putInt(at + word, variable.length());
        places.put(at + word + 6, (byte) (variable.isText() ? 2 : 1));
        offset += variable.length();
        ByteBuffer format = putWord(buffer(3 * word + 40), 0, -1026);
        refer(variable.format(), format, 3 * word + 22);
        refer(variable.label(), format, 3 * word + 28);
        formats.add(format);
      }
      lists.addAll(List.of(names, places));
    }
    ByteBuffer count = putWord(buffer(3 * word).putInt(0, 0xF6F6F6F6), word, variables.size());
    List<ByteBuffer> all = new ArrayList<>(List.of(sizes, count));
    texts.stream().limit(amended ? 1 : texts.size()).forEach(text -> all.add(textSubheader(text)));
    all.addAll(lists);
    all.addAll(formats);
    return all;
  }

  /** A subheader that states its length, with room for its items. */
  private ByteBuffer subheader(int signature, int itemBytes) {
    return putWord(buffer(2 * word + 12 + itemBytes), 0, signature)
        .putShort(word, (short) (8 + itemBytes));
  }

  private ByteBuffer textSubheader(ByteBuffer text) {
    return subheader(-3, text.position()).put(word + 8, text.array(), 0, text.position());
  }

  private void newText() {
    texts.add(buffer(1024));
  }

  /** Adds a text, and writes a reference to it into a subheader. */
  private void refer(String text, ByteBuffer subheader, int at) {
    if (texts.get(texts.size() - 1).remaining() < text.length()) {
      newText();
    }
    ByteBuffer block = texts.get(texts.size() - 1);
    subheader.putShort(at, (short) (texts.size() - 1));
    subheader.putShort(at + 2, (short) (8 + block.position()));
    subheader.putShort(at + 4, (short) text.length());
    block.put(text.getBytes(ISO_8859_1));
  }

  private byte[] row(List<Variable> variables, List<Object> values) {
    ByteBuffer out = buffer(variables.stream().mapToInt(Variable::length).sum());
    for (int i = 0; i < values.size(); i++) {
      int length = variables.get(i).length();
      if (values.get(i) instanceof String text) {
        SasFiles.pad(out, text, length);
      } else {
        long bits =
            values.get(i) instanceof Character mark
                ? 0xFFFFL << 48 | (~mark & 0xFFL) << 40
                : Double.doubleToLongBits((Double) values.get(i));
        int from = order == ByteOrder.BIG_ENDIAN ? 0 : 8 - length;
        out.put(buffer(8).putLong(bits).array(), from, length);
      }
    }
    return out.array();
  }

  private byte[] compress(byte[] row) {
    return routine.equals("SASYZCR2") ? SasCompressor.ross(row) : SasCompressor.runLength(row);
  }

  private ByteBuffer putWord(ByteBuffer out, int at, int value) {
    return word == 8 ? out.putLong(at, value) : out.putInt(at, value);
  }

  private ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(order);
  }
}
