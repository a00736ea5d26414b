package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes small SAS files. A value is a Double, a String, or a Character for a missing number. */
final class SasFiles {
  /** A variable is text if its format is "$". */
  record Variable(String name, String label, String format, int length) {
    boolean isText() {
      return format.equals("$");
    }
  }

  private SasFiles() {}

  static byte[] xpt(boolean v8, String label, List<Variable> variables, List<List<Object>> rows) {
    ByteBuffer out = ByteBuffer.allocate(1 << 16);
    header(out, v8 ? "LIBV8" : "LIBRARY", "");
    pad(out, "SAS     SAS     SASLIB", 160);
    header(out, v8 ? "MEMBV8" : "MEMBER", "000000000000000001600000000140");
    header(out, v8 ? "DSCPTV8" : "DSCRPTR", "");
    pad(out, "SAS     DATA", 112);
    pad(out, label, 48);
    header(out, v8 ? "NAMSTV8" : "NAMESTR", String.format("%010d", variables.size()));
    for (Variable variable : variables) {
      out.putShort((short) (variable.isText() ? 2 : 1)).putShort((short) 0);
      out.putShort((short) variable.length).putShort((short) (variables.indexOf(variable) + 1));
      pad(out, variable.name, 8);
      pad(out, variable.label, 40);
      pad(out, variable.format, 32);
      pad(out, v8 ? variable.name : "", 52);
    }
    endCard(out);
    if (v8) {
      header(out, "LABELV8", variables.size() + " ".repeat(29));
      for (Variable variable : variables) {
        out.putShort((short) (variables.indexOf(variable) + 1));
        out.putShort((short) variable.name.length()).putShort((short) variable.label.length());
        out.put((variable.name + variable.label).getBytes(ISO_8859_1));
      }
      endCard(out);
    }
    header(out, v8 ? "OBSV8" : "OBS", "");
    for (List<Object> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        int length = variables.get(i).length;
        if (row.get(i) instanceof String text) {
          pad(out, text, length);
        } else {
          long bits =
              row.get(i) instanceof Character mark ? (long) mark << 56 : ibm((Double) row.get(i));
          out.put(ByteBuffer.allocate(8).putLong(bits).array(), 0, length);
        }
      }
    }
    endCard(out);
    return Arrays.copyOf(out.array(), out.position());
  }

  private static long ibm(double value) {
    if (value == 0) {
      return 0;
    }
    double fraction = Math.abs(value);
    long power = 64;
    for (; fraction >= 1; fraction /= 16) {
      power++;
    }
    for (; fraction < 1.0 / 16; fraction *= 16) {
      power--;
    }
    return (value < 0 ? Long.MIN_VALUE : 0) | power << 56 | (long) (fraction * 0x1p56);
  }

  private static void header(ByteBuffer out, String name, String numbers) {
    String zeros = "0".repeat(30 - numbers.length());
    pad(
        out,
        String.format("HEADER RECORD*******%-8sHEADER RECORD!!!!!!!%s%s", name, numbers, zeros),
        80);
  }

  private static void endCard(ByteBuffer out) {
    pad(out, "", Math.floorMod(-out.position(), 80));
  }

  private static void pad(ByteBuffer out, String text, int length) {
    out.put((text + " ".repeat(length)).getBytes(ISO_8859_1), 0, length);
  }

  /** A 32-bit, little-endian, Latin-1 data set: a header, a page of metadata, a page of rows. */
  static byte[] sas7bdat(String label, List<Variable> variables, List<List<Object>> rows) {
    int page = 4096;
    ByteBuffer out = little(3 * page);
    out.put(37, (byte) 1).put(70, (byte) 29).putInt(196, page).putInt(200, page).putInt(204, 2);
    List<ByteBuffer> parts = subheaders(label, variables, rows.size());
    out.putShort(page + 18, (short) parts.size()).putShort(page + 20, (short) parts.size());
    int at = page;
    for (int i = 0; i < parts.size(); i++) {
      byte[] part = parts.get(i).array();
      at -= part.length;
      out.putInt(page + 24 + 12 * i, at)
          .putInt(page + 28 + 12 * i, part.length)
          .put(page + at, part);
    }
    out.putShort(2 * page + 16, (short) 256).putShort(2 * page + 18, (short) rows.size());
    out.position(2 * page + 24);
    for (List<Object> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        int length = variables.get(i).length;
        if (row.get(i) instanceof String text) {
          pad(out, text, length);
        } else {
          long bits =
              row.get(i) instanceof Character mark
                  ? 0xFFFFL << 48 | (~mark & 0xFFL) << 40
                  : Double.doubleToLongBits((Double) row.get(i));
          out.put(little(8).putLong(bits).array(), 8 - length, length);
        }
      }
    }
    return out.array();
  }

  private static List<ByteBuffer> subheaders(String label, List<Variable> variables, int rows) {
    int count = variables.size();
    ByteBuffer sizes = little(480).putInt(0, 0xF7F7F7F7).putInt(24, rows);
    // SAS writes a 2 here, which Parso takes for the number of deleted rows.
    sizes.putInt(32, 2);
    ByteBuffer texts = little(1024).putInt(-3).putShort((short) 1000).position(16);
    ByteBuffer names = little(20 + 8 * count).putInt(0, -1);
    ByteBuffer places = little(20 + 12 * count).putInt(0, -4);
    List<ByteBuffer> parts =
        new ArrayList<>(
            List.of(sizes, little(12).putInt(0xF6F6F6F6).putInt(count), texts, names, places));
    refer(texts, label, sizes, 352);
    int offset = 0;
    for (int i = 0; i < count; i++) {
      Variable variable = variables.get(i);
      refer(texts, variable.name, names, 14 + 8 * i);
      places.putInt(12 + 12 * i, offset).putInt(16 + 12 * i, variable.length);
      places.put(22 + 12 * i, (byte) (variable.isText() ? 2 : 1));
      offset += variable.length;
      ByteBuffer format = little(52).putInt(0, -1026);
      refer(texts, variable.format, format, 36);
      refer(texts, variable.label, format, 42);
      parts.add(format);
    }
    sizes.putInt(20, offset);
    return parts;
  }

  /** Adds a text, and writes its offset and length into a subheader. */
  private static void refer(ByteBuffer texts, String text, ByteBuffer subheader, int at) {
    subheader.putShort(at, (short) (texts.position() - 4)).putShort(at + 2, (short) text.length());
    texts.put(text.getBytes(ISO_8859_1));
  }

  private static ByteBuffer little(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
