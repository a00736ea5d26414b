package org.rollingmatch.files.sas;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.h2.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;

/** A column of either kind of SAS file. It chooses the SQL type, and converts each value to it. */
final class SasVariable {
  private static final Pattern TIMESTAMP_FORMATS =
      Pattern.compile(
          "DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|WEEKV|YEAR|YYQC)|(E|B|IS)8601(D[TNZX]|LX)"
              + "|NLDATM.*|(EUR|[A-Z]{3})DFDT");
  private static final Pattern TIME_FORMATS =
      Pattern.compile("TIME|TIMEAMPM|TOD|HHMM|MMSS|HOUR|(E|B|IS)8601(T[MZX]|LZ)|NLTIM(E|AP)");
  private static final Pattern DATE_FORMATS =
      Pattern.compile(
          "DATE|DAY|DOWNAME|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(E|B|IS)8601DA"
              + "|JUL(DAY|IAN)|MON(NAME|TH|YY)|QTRR?|WEEK(DATE|DATX|DAY|[UVW])|WORDDAT[EX]|YEAR"
              + "|YYMON|YYWEEK[UVW]|NLDATE.*|MINGUO|NENGO|[A-Z]{3}DF(DD|DE|DN|DWN|MN|MY|WDX|WKX)");

  /** SAS counts days and seconds from 1 January 1960. */
  private static final long EPOCH_DAY = LocalDate.of(1960, 1, 1).toEpochDay();

  /** The years 1 to 9999 are allowed: from this SAS day up to {@link #END_DAY}. */
  private static final double FIRST_DAY = (double) (LocalDate.of(1, 1, 1).toEpochDay() - EPOCH_DAY);

  private static final double END_DAY =
      (double) (LocalDate.of(10_000, 1, 1).toEpochDay() - EPOCH_DAY);
  private static final int DAY_SECONDS = 86_400;

  private final DataFile file;
  private final FileSettings settings;
  private final Charset encoding;
  private final FileColumn column;

  /**
   * The setting {@code types} can change the type of a numeric variable only.
   *
   * @param format the name of the display format without its width, or null for a character
   *     variable
   */
  SasVariable(
      DataFile file,
      FileSettings settings,
      Charset encoding,
      String name,
      String label,
      @Nullable String format) {
    this.file = file;
    this.settings = settings;
    this.encoding = encoding;
    ColumnKind ofFormat = format == null ? ColumnKind.TEXT : kind(format.toUpperCase(Locale.ROOT));
    Set<ColumnKind> numericKinds =
        EnumSet.of(ColumnKind.DOUBLE, ColumnKind.DATE, ColumnKind.TIME, ColumnKind.TIMESTAMP);
    ColumnKind kind =
        settings
            .declaredType(name)
            .filter(k -> format != null && numericKinds.contains(k))
            .orElse(ofFormat);
    column = new FileColumn(name, kind).withLabel(label);
  }

  private static ColumnKind kind(String format) {
    if (TIMESTAMP_FORMATS.matcher(format).matches()) {
      return ColumnKind.TIMESTAMP;
    }
    if (TIME_FORMATS.matcher(format).matches()) {
      return ColumnKind.TIME;
    }
    return DATE_FORMATS.matcher(format).matches() ? ColumnKind.DATE : ColumnKind.DOUBLE;
  }

  FileColumn column() {
    return column;
  }

  /** Adds a number. NaN stands for any of SAS's missing values. Rows count from 0. */
  void addNumber(double value, long row, SegmentBuilder out) {
    ColumnKind kind = column.kind();
    if (Double.isNaN(value)) {
      out.addNull();
    } else if (kind == ColumnKind.DOUBLE) {
      out.addDouble(value);
    } else if (kind == ColumnKind.DATE) {
      checkRange(value >= FIRST_DAY && value < END_DAY, value, row);
      out.addEpochDay((long) Math.floor(value) + EPOCH_DAY, 0);
    } else {
      // A double holds the seconds since 1960 only to about a microsecond, so it is rounded to one.
      long seconds = (long) Math.floor(value);
      long nanos =
          Math.floorMod(seconds, DAY_SECONDS) * DateTimeUtils.NANOS_PER_SECOND
              + Math.round((value - Math.floor(value)) * 1e6) * 1000;
      if (kind == ColumnKind.TIME) {
        checkRange(
            value >= 0 && value < DAY_SECONDS && nanos < DateTimeUtils.NANOS_PER_DAY, value, row);
        out.addLong(nanos);
      } else {
        checkRange(value >= FIRST_DAY * DAY_SECONDS && value < END_DAY * DAY_SECONDS, value, row);
        out.addEpochDay(Math.floorDiv(seconds, DAY_SECONDS) + EPOCH_DAY, nanos);
      }
    }
  }

  private void checkRange(boolean inRange, double value, long row) {
    if (!inRange) {
      throw BAD_FILE.error(
          "%s: %s is out of range for a %s. To read the numbers, add %s after the folder.",
          place(row),
          value,
          column.kind(),
          settings.urlSuffix("types=" + column.name() + " DOUBLE"));
    }
  }

  /** Adds text without the blanks that SAS pads it with. Blank text is NULL. */
  void addText(byte[] bytes, int from, int end, long row, SegmentBuilder out) {
    int to = endWithoutPadding(bytes, from, end);
    if (to == from) {
      out.addNull();
    } else if (FileText.isAscii(bytes, from, to)) {
      out.addText(bytes, from, to);
    } else {
      String text = FileText.decode(bytes, from, to, encoding);
      if (text == null) {
        throw FileText.wrongEncoding(place(row), encoding, settings);
      }
      out.addText(text);
    }
  }

  /** The position after the last byte that is not a space or zero. */
  static int endWithoutPadding(byte[] bytes, int from, int end) {
    int to = end;
    while (to > from && (bytes[to - 1] == ' ' || bytes[to - 1] == 0)) {
      to--;
    }
    return to;
  }

  private String place(long row) {
    return file.name() + ", row " + (row + 1) + ", column " + column.name();
  }
}
