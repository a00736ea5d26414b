package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;

/**
 * Writes small SAS files. A value is a Double, a String, or a Character for a missing number. Each
 * character of a String is one byte of the file.
 */
final class SasFiles {
  /** A variable is text if its format is "$". */
  record Variable(String name, String label, String format, int length) {
    boolean isText() {
      return format.equals("$");
    }
  }

  private SasFiles() {}

  /** The String that puts a text into a file in an encoding. */
  static String encoded(String text, String encoding) {
    return new String(text.getBytes(Charset.forName(encoding)), ISO_8859_1);
  }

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

  static void pad(ByteBuffer out, String text, int length) {
    out.put((text + " ".repeat(length)).getBytes(ISO_8859_1), 0, length);
  }

  /** A 32-bit, little-endian, Latin-1 data set: a header, a page of metadata, pages of rows. */
  static byte[] sas7bdat(String label, List<Variable> variables, List<List<Object>> rows) {
    return new Sas7bdatWriter().write(label, variables, rows);
  }
}
