package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.h2.util.DateTimeUtils;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.CellCursor;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.export.ExportColumn;
import org.rollingmatch.files.export.ExportTable;

/**
 * A column as a variable of a transport file: its name, length and format, and its bytes in each
 * row.
 */
final class XptVariable {
  private static final Pattern NAME =
      Pattern.compile("(?i)(?!_(N|ERROR|ALL|NUMERIC|CHARACTER)_$)[A-Z_]\\w*");
  private static final int DAY_SECONDS = 86_400;
  private static final long MISSING = (long) '.' << 56;

  final byte[] name;
  final byte[] label;
  final SasFormat format;
  final boolean numeric;
  final int length;
  private final ExportColumn column;
  private final XptVersion version;
  private final CellCursor cell;

  /** Reads the column once, if it has text or times. */
  XptVariable(ExportTable table, ExportColumn column, XptVersion version) {
    this.column = column;
    this.version = version;
    this.cell = column.values().cursor();
    this.name = name(column.name(), version, column::unfit);
    this.label = column.label().getBytes(UTF_8);
    version.check(
        label.length,
        XptVersion::labelBytes,
        "its label",
        "Give it a shorter one in SPEC",
        column::unfit);
    this.format = SasFormat.of(column).orElseGet(() -> usualFormat(table));
    version.check(
        format.name().length(),
        XptVersion::nameBytes,
        "the name of its format",
        "Give it another in SPEC",
        column::unfit);
    this.numeric =
        column.kind() == ColumnKind.EMPTY
            ? !format.equals(SasFormat.NONE) && format.kind() != ColumnKind.TEXT
            : column.kind() != ColumnKind.TEXT;
    this.length = numeric ? column.stated().length().orElse(Long.BYTES) : textLength(table);
    if (numeric && (length < 3 || length > Long.BYTES)) {
      throw column.unfit(
          "SPEC gives it a length of "
              + length
              + ", but a number takes 3 to 8 bytes. Write 8, or leave the cell blank");
    }
  }

  /** A name of a variable or data set. Those of version 5 are in upper case. */
  static byte[] name(String name, XptVersion version, Function<String, MatchException> unfit) {
    if (!NAME.matcher(name).matches()) {
      throw unfit.apply(
          "this is no name in SAS. Rename it with letters, digits and _, and no digit first");
    }
    version.check(name.length(), XptVersion::nameBytes, "its name", "Rename it", unfit);
    return (version == XptVersion.FIVE ? name.toUpperCase(Locale.ROOT) : name).getBytes(US_ASCII);
  }

  private SasFormat usualFormat(ExportTable table) {
    return switch (column.kind()) {
      case DATE -> new SasFormat("DATE", 9, 0);
      case TIME -> hasFractions(table) ? new SasFormat("TIME", 15, 6) : new SasFormat("TIME", 8, 0);
      case TIMESTAMP, ZONED_TIMESTAMP ->
          hasFractions(table) ? new SasFormat("DATETIME", 26, 6) : new SasFormat("DATETIME", 20, 0);
      default -> SasFormat.NONE;
    };
  }

  private boolean hasFractions(ExportTable table) {
    return IntStream.range(0, table.rows())
        .anyMatch(
            row ->
                cell.moveTo(row)
                    && (column.kind() == ColumnKind.TIME ? cell.whole() : cell.nanos())
                            % DateTimeUtils.NANOS_PER_SECOND
                        != 0);
  }

  private int textLength(ExportTable table) {
    int longest = 1;
    for (int row = 0; row < table.rows(); row++) {
      table.poll(row);
      int bytes = cell.moveTo(row) ? checkedLength(cell.bytes(), row) : 0;
      if (bytes > longest) {
        int at = row;
        column.checkLength(bytes, "bytes", row);
        version.check(
            bytes,
            XptVersion::textBytes,
            "the text",
            "Split it over several columns",
            reason -> column.unfit(at, reason));
        longest = bytes;
      }
    }
    int stated = column.stated().length().orElse(longest);
    version.check(stated, XptVersion::textBytes, "its length in SPEC", "Lower that", column::unfit);
    return stated;
  }

  /** Without the blanks at its end, which a reader cannot tell from padding. */
  private int checkedLength(byte[] text, int row) {
    String asBytes = new String(text, ISO_8859_1);
    if (asBytes.indexOf(0) >= 0 || asBytes.contains(XptHeader.HEADER_PREFIX)) {
      throw column.unfit(
          row,
          "the text has a NUL character or a header of XPT, at which readers would stop. REPLACE"
              + " that");
    }
    return SasText.endWithoutPadding(text, 0, text.length);
  }

  /** Puts a row's value at the buffer's position. */
  void put(int row, ByteBuffer out) {
    boolean present = cell.moveTo(row);
    if (numeric) {
      long bits = present ? ibm(number(row), row) : MISSING;
      if (length < Long.BYTES && bits << (Byte.SIZE * length) != 0) {
        throw column.unfit(
            row, "the number needs more than the " + length + " bytes that SPEC gives it. Write 8");
      }
      for (int i = 1; i <= length; i++) {
        out.put((byte) (bits >>> (Long.SIZE - Byte.SIZE * i)));
      }
    } else {
      XptWriter.putPadded(out, present ? cell.bytes() : new byte[0], length);
    }
  }

  private double number(int row) {
    return switch (column.kind()) {
      case DATE -> {
        column.checkYear(cell.day(), row);
        yield (double) (cell.day() - SasVariable.EPOCH_DAY);
      }
      case TIME -> seconds(0, cell.whole());
      case TIMESTAMP, ZONED_TIMESTAMP -> {
        LocalDateTime time = column.inUtc(cell, row);
        yield seconds(
            time.toLocalDate().toEpochDay() - SasVariable.EPOCH_DAY,
            time.toLocalTime().toNanoOfDay());
      }
      case BINARY -> throw column.noBytes(row);
      default -> column.asDouble(cell, row);
    };
  }

  /** To the nearest microsecond that is still in the day. */
  private static double seconds(long day, long nanos) {
    long micros = Math.min((nanos + 500) / 1000, DAY_SECONDS * 1_000_000L - 1);
    double seconds = BigDecimal.valueOf(day * DAY_SECONDS * 1_000_000 + micros, 6).doubleValue();
    return Math.min(seconds, Math.nextDown((double) ((day + 1) * DAY_SECONDS)));
  }

  /** The same number as a sign, a power of 16 and a fraction of 56 bits, which hold it exactly. */
  private long ibm(double value, int row) {
    if (value == 0) {
      return 0;
    }
    int power = Math.floorDiv(Math.getExponent(value), 4) + 1;
    if (power < -64 || power > 63) {
      throw column.unfit(
          row,
          "XPT holds numbers from about 5.4e-79 to 7.2e75, and not "
              + value
              + ". ROUND or scale it, or write Parquet");
    }
    return (value < 0 ? Long.MIN_VALUE : 0)
        | (long) (power + 64) << 56
        | (long) Math.scalb(Math.abs(value), 56 - 4 * power);
  }
}
