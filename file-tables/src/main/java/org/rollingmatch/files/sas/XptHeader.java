package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileText;

/**
 * The header of a SAS transport file, version 5 or 8. The file is a run of 80-byte records, called
 * <em>cards</em>. They hold the headers of the library and of its first data set, 140 or 136 bytes
 * that describe each variable, in version 8 any long labels, and then the rows, end to end.
 *
 * @param label the description of the data set, not yet decoded
 * @param dataAt the position in the file of the first row
 * @param statedRows the row count that version 8 may give, or 0
 */
@SuppressWarnings("ArrayRecordComponent") // Headers are never compared or changed.
record XptHeader(byte[] label, List<SasField> fields, long dataAt, long statedRows) {
  static final int CARD_BYTES = 80;
  static final String HEADER_PREFIX = "HEADER RECORD*******";

  /** The longest label of version 8. */
  private static final int LABEL_BYTES = 256;

  static XptHeader read(DataFile file) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file.path()))) {
      return new Parser(file, in).header();
    }
  }

  int rowLength() {
    return fields.stream().mapToInt(SasField::length).sum();
  }

  private static final class Parser {
    private final DataFile file;
    private final InputStream in;
    private long position;

    Parser(DataFile file, InputStream in) {
      this.file = file;
      this.in = in;
    }

    XptHeader header() throws IOException {
      String library = card();
      if (library.startsWith("**COMPRESSED**")) {
        throw BAD_FILE.error(
            "%s was written by PROC CPORT, which only SAS reads. Export it with the XPORT engine.",
            file.name());
      }
      boolean longNames = library.startsWith(HEADER_PREFIX + "LIBV8");
      if (!longNames && !library.startsWith(HEADER_PREFIX + "LIBRARY")) {
        throw file.damaged("it does not start as a SAS transport file does");
      }
      read(2 * CARD_BYTES);
      int descriptionBytes = (int) number(expect(card(), "MEMB"), 74, 78);
      read(2 * CARD_BYTES);
      byte[] label = Arrays.copyOfRange(read(CARD_BYTES), 32, 72);
      int count = (int) number(expect(card(), "NAM"), 48, 58);
      if (count < 1
          || count > TableReader.MAX_COLUMNS
          || (descriptionBytes != 140 && descriptionBytes != 136)) {
        throw file.damaged(
            "it has " + count + " variables, described in " + descriptionBytes + " bytes each");
      }
      List<byte[]> variables = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        variables.add(read(descriptionBytes));
      }
      Map<Integer, byte[][]> longTexts = new HashMap<>();
      String next = card();
      if (next.startsWith(HEADER_PREFIX + "LABELV")) {
        longTexts = longTexts(next);
        next = card();
      }
      List<SasField> fields = new ArrayList<>();
      int offset = 0;
      for (byte[] variable : variables) {
        SasField field = field(variable, longNames, longTexts.get(fields.size() + 1), offset);
        fields.add(field);
        offset += field.length();
      }
      expect(next, "OBS");
      return new XptHeader(label, fields, position, longNames ? number(next, 48, 63) : 0);
    }

    /**
     * Parses the description of one variable.
     *
     * @param longTexts the variable's entry in {@link #longTexts}, if it has one, which overrides
     *     the description
     */
    private SasField field(
        byte[] bytes, boolean longNames, byte @Nullable [][] longTexts, int offset) {
      ByteBuffer variable = ByteBuffer.wrap(bytes);
      int type = variable.getShort(0);
      boolean numeric = type == 1;
      int length = variable.getShort(4);
      byte[] name = Arrays.copyOfRange(bytes, 8, 16);
      byte[] label = Arrays.copyOfRange(bytes, 16, 56);
      byte[] format = Arrays.copyOfRange(bytes, 56, 64);
      if (longNames) {
        name = unlessBlank(Arrays.copyOfRange(bytes, 88, 120), name);
      }
      if (longTexts != null) {
        byte[] padded = Arrays.copyOf(longTexts[1], Math.max(longTexts[1].length, LABEL_BYTES));
        label = unlessBlank(padded, label);
        format = longTexts.length > 2 ? unlessBlank(longTexts[2], format) : format;
      }
      if (numeric ? length < 2 || length > Long.BYTES : type != 2 || length < 1) {
        throw file.damaged(
            String.format(
                Locale.ROOT,
                "the variable %s has type %d and a length of %d",
                FileText.quote(SasText.keyword(name)),
                type,
                length));
      }
      return new SasField(
          name,
          label,
          SasFormat.stored(SasText.keyword(format), variable.getShort(64), variable.getShort(66)),
          numeric,
          offset,
          length);
    }

    private static byte[] unlessBlank(byte[] text, byte[] otherwise) {
      return SasText.keyword(text).isEmpty() ? otherwise : text;
    }

    /**
     * Reads the texts that are too long for the descriptions. For each variable, by its number from
     * 1: its name and label, and after a LABELV9 header also its display format and input format.
     */
    private Map<Integer, byte[][]> longTexts(String header) throws IOException {
      int parts = header.startsWith(HEADER_PREFIX + "LABELV9") ? 4 : 2;
      Map<Integer, byte[][]> texts = new HashMap<>();
      Matcher count =
          Pattern.compile("\\d{1,5}").matcher(header.substring(48).replaceFirst("^[ 0]+", ""));
      for (int remaining = count.lookingAt() ? Integer.parseInt(count.group()) : 0;
          remaining > 0;
          remaining--) {
        ByteBuffer lengths = ByteBuffer.wrap(read(Short.BYTES * (1 + parts)));
        byte[][] entry = new byte[parts][];
        texts.put((int) lengths.getShort(), entry);
        for (int i = 0; i < parts; i++) {
          int length = Short.toUnsignedInt(lengths.getShort());
          entry[i] = read(length);
        }
      }
      return texts;
    }

    /** Skips to the start of the next card, and reads it. */
    private String card() throws IOException {
      read(Math.floorMod(-position, CARD_BYTES));
      return new String(read(CARD_BYTES), ISO_8859_1);
    }

    private String expect(String card, String name) {
      if (!card.startsWith(HEADER_PREFIX + name)) {
        throw file.damaged("a header is missing at byte " + (position - CARD_BYTES));
      }
      return card;
    }

    private static long number(String card, int from, int to) {
      String digits = card.substring(from, to).strip();
      return digits.matches("[0-9]+") ? Long.parseLong(digits) : 0;
    }

    private byte[] read(int length) throws IOException {
      byte[] bytes = in.readNBytes(length);
      position += length;
      if (bytes.length < length) {
        throw file.damaged("it ends inside its header");
      }
      return bytes;
    }
  }
}
