package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.rollingmatch.core.Fault;
import org.rollingmatch.files.export.ExportTable;

/**
 * Writes a SAS transport file of one data set, with its text in UTF-8. {@link XptHeader} describes
 * the layout.
 */
public final class XptWriter {
  private static final int CARD_BYTES = XptHeader.CARD_BYTES;
  private static final int VARIABLE_BYTES = 140;
  private static final int SHORT_LABEL_BYTES = 40;
  private static final int SHORT_NAME_BYTES = 8;
  private static final String NO_NUMBERS = "0".repeat(30);

  /** The release of SAS whose layout this is, and the system, which is left blank. */
  private static final String ORIGIN = "9.4" + " ".repeat(37);

  private final ExportTable table;
  private final XptVersion version;
  private final OutputStream out;
  private final List<XptVariable> variables;
  private long written;

  private XptWriter(ExportTable table, XptVersion version, OutputStream out) {
    this.table = table;
    this.version = version;
    this.out = out;
    this.variables =
        table.columns().stream().map(column -> new XptVariable(table, column, version)).toList();
  }

  public static void write(ExportTable table, XptVersion version, OutputStream out)
      throws IOException {
    byte[] name =
        XptVariable.name(
            table.name(),
            version,
            reason ->
                Fault.INVALID_VALUE.error(
                    "The data set is named as its file, %s: %s.", table.name(), reason));
    byte[] label = table.label().getBytes(UTF_8);
    if (label.length > SHORT_LABEL_BYTES) {
      throw Fault.INVALID_VALUE.error(
          "The data set's label has %d bytes, and XPT holds 40. EXPORT with a shorter LABEL.",
          label.length);
    } else if (table.columns().size() > version.variables()) {
      throw Fault.TOO_LARGE.error(
          "This version of XPT holds %,d columns. Select fewer.", version.variables());
    }
    table.checkNamesDiffer();
    XptWriter writer = new XptWriter(table, version, out);
    writer.writeHeaders(name, label);
    writer.writeVariables();
    writer.writeRows();
  }

  private void writeHeaders(byte[] name, byte[] label) throws IOException {
    String now =
        DateTimeFormatter.ofPattern("ddMMMyy:HH:mm:ss", Locale.US)
            .format(LocalDateTime.now(ZoneId.systemDefault()))
            .toUpperCase(Locale.ROOT);
    header("LIBRARY", "LIBV8", NO_NUMBERS);
    card("SAS     SAS     SASLIB  " + ORIGIN + now);
    card(now);
    header("MEMBER", "MEMBV8", "000000000000000001600000000140");
    header("DSCRPTR", "DSCPTV8", NO_NUMBERS);
    ByteBuffer member = ByteBuffer.allocate(CARD_BYTES).put(ascii("SAS     "));
    putPadded(member, name, version.nameBytes());
    putPadded(member, ascii("SASDATA " + ORIGIN), member.remaining() - now.length());
    write(member.put(ascii(now)));
    ByteBuffer described = ByteBuffer.allocate(CARD_BYTES);
    putPadded(described, ascii(now), 32);
    putPadded(described, label, described.remaining());
    write(described);
  }

  private void writeVariables() throws IOException {
    header(
        "NAMESTR",
        "NAMSTV8",
        String.format(Locale.ROOT, "%010d", variables.size()) + "0".repeat(20));
    int offset = 0;
    for (int i = 0; i < variables.size(); i++) {
      XptVariable variable = variables.get(i);
      ByteBuffer bytes = ByteBuffer.allocate(VARIABLE_BYTES);
      putShorts(bytes, variable.numeric ? 1 : 2, 0, variable.length, i + 1);
      putPadded(bytes, variable.name, SHORT_NAME_BYTES);
      putPadded(bytes, variable.label, SHORT_LABEL_BYTES);
      putPadded(bytes, ascii(variable.format.name()), SHORT_NAME_BYTES);
      putShorts(bytes, variable.format.width(), variable.format.decimals(), 0, 0);
      putPadded(bytes, new byte[0], SHORT_NAME_BYTES);
      bytes.putInt(0).putInt(offset);
      if (version == XptVersion.EIGHT) {
        putPadded(bytes, variable.name, version.nameBytes());
        putShorts(bytes, variable.label.length);
      }
      write(bytes);
      offset += variable.length;
    }
    endCard();
    writeLongTexts();
  }

  /** In version 8, the labels and formats that had no room beside their variables. */
  private void writeLongTexts() throws IOException {
    Predicate<XptVariable> hasLongFormat =
        variable -> variable.format.name().length() > SHORT_NAME_BYTES;
    boolean withFormats = variables.stream().anyMatch(hasLongFormat);
    int[] listed =
        IntStream.range(0, variables.size())
            .filter(
                i ->
                    variables.get(i).label.length > SHORT_LABEL_BYTES
                        || hasLongFormat.test(variables.get(i)))
            .toArray();
    if (listed.length == 0) {
      return;
    }
    header("", withFormats ? "LABELV9" : "LABELV8", Integer.toString(listed.length));
    for (int i : listed) {
      XptVariable variable = variables.get(i);
      List<byte[]> texts =
          List.of(variable.name, variable.label, ascii(variable.format.toString()), new byte[0])
              .subList(0, withFormats ? 4 : 2);
      ByteBuffer lengths = ByteBuffer.allocate(Short.BYTES * (1 + texts.size()));
      putShorts(lengths, i + 1);
      texts.forEach(text -> putShorts(lengths, text.length));
      write(lengths);
      for (byte[] text : texts) {
        write(ByteBuffer.wrap(text));
      }
    }
    endCard();
  }

  private void writeRows() throws IOException {
    header(
        "OBS",
        "OBSV8",
        version == XptVersion.FIVE ? NO_NUMBERS : String.format(Locale.ROOT, "%15d", table.rows()));
    ByteBuffer bytes =
        ByteBuffer.allocate(variables.stream().mapToInt(variable -> variable.length).sum());
    for (int row = 0; row < table.rows(); row++) {
      table.poll(row);
      bytes.clear();
      for (XptVariable variable : variables) {
        variable.put(row, bytes);
      }
      write(bytes);
    }
    if (table.rows() > 0
        && IntStream.range(0, bytes.capacity()).allMatch(i -> bytes.get(i) == ' ')) {
      throw table
          .columns()
          .get(0)
          .unfit(
              table.rows() - 1,
              "the last row is all blank, and readers of XPT would take it for padding. Add a"
                  + " column of numbers, or sort another row last");
    }
    endCard();
  }

  private void header(String inFive, String inEight, String numbers) throws IOException {
    card(
        XptHeader.HEADER_PREFIX
            + "%-8s".formatted(version == XptVersion.FIVE ? inFive : inEight)
            + "HEADER RECORD!!!!!!!"
            + numbers);
  }

  private void card(String text) throws IOException {
    write(ByteBuffer.wrap(ascii(text)));
    endCard();
  }

  private void endCard() throws IOException {
    write(ByteBuffer.wrap(ascii(" ".repeat(Math.floorMod(-written, CARD_BYTES)))));
  }

  /** Writes the whole buffer, whatever its position. */
  private void write(ByteBuffer bytes) throws IOException {
    out.write(bytes.array(), bytes.arrayOffset(), bytes.capacity());
    written += bytes.capacity();
  }

  private static byte[] ascii(String text) {
    return text.getBytes(US_ASCII);
  }

  private static void putShorts(ByteBuffer out, int... numbers) {
    for (int number : numbers) {
      out.putShort((short) number);
    }
  }

  /** Fills a field with as many whole characters of some UTF-8 as fit, and then with blanks. */
  static void putPadded(ByteBuffer out, byte[] text, int width) {
    int length = Math.min(text.length, width);
    while (length < text.length && (text[length] & 0xC0) == 0x80) {
      length--;
    }
    out.put(text, 0, length);
    for (int i = length; i < width; i++) {
      out.put((byte) ' ');
    }
  }
}
