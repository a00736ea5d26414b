package org.rollingmatch.files.sas;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.export.ExportColumn;
import org.rollingmatch.files.folder.FileText;

/**
 * A display format of SAS, such as {@code DATE9.}, {@code 8.2} or {@code $20.}. Its name may be
 * empty, and its width and decimals 0.
 */
public record SasFormat(String name, int width, int decimals) {
  static final SasFormat NONE = new SasFormat("", 0, 0);

  private static final Pattern WRITTEN =
      Pattern.compile("(\\$?(?:[A-Z_](?:\\w*[A-Z_])?)?)(\\d{0,5})(?:\\.(\\d{0,2}))?");
  private static final Pattern TIMESTAMP_FORMATS =
      Pattern.compile(
          "DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|WEEKV|YEAR|YYQC)|(E|B|IS)8601(D[TNZX]|LX)"
              + "|NLDATM.*|(EUR|[A-Z]{3})DFDT");
  private static final Pattern TIME_FORMATS =
      Pattern.compile("TIME|TIMEAMPM|TOD|HHMM|MMSS|HOUR|(E|B|IS)8601(T[MZX]|LZ)|NLTIM(E|AP)");

  private static final Set<String> TIME_OF_DAY_FORMATS = Set.of("TOD", "TIMEAMPM");

  private static final Pattern DATE_FORMATS =
      Pattern.compile(
          "DATE|DAY|DOWNAME|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(E|B|IS)8601DA"
              + "|JUL(DAY|IAN)|MON(NAME|TH|YY)|QTRR?|WEEK(DATE|DATX|DAY|[UVW])|WORDDAT[EX]|YEAR"
              + "|YYMON|YYWEEK[UVW]|NLDATE.*|MINGUO|NENGO|[A-Z]{3}DF(DD|DE|DN|DWN|MN|MY|WDX|WKX)");

  /** Empty if the text is no format. The dot may be left out. */
  static Optional<SasFormat> parse(String text) {
    Matcher parts = WRITTEN.matcher(text.strip().toUpperCase(Locale.ROOT));
    return parts.matches() && number(parts.group(2)) <= Short.MAX_VALUE
        ? Optional.of(new SasFormat(parts.group(1), number(parts.group(2)), number(parts.group(3))))
        : Optional.empty();
  }

  private static int number(@Nullable String digits) {
    return digits == null || digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }

  /** A format as a file stores it. Some writers put the width in the name. */
  static SasFormat stored(String name, int width, int decimals) {
    SasFormat named = parse(name).orElse(NONE);
    return named.width > 0
        ? named
        : new SasFormat(named.name, Math.max(0, width), Math.max(0, decimals));
  }

  /**
   * The format to write for a column: SPEC's, or else its source's if that still suits its type.
   */
  public static Optional<SasFormat> of(ExportColumn column) {
    String stated = column.stated().description().format();
    if (stated.isEmpty()) {
      return parse(column.inherited().format())
          .filter(format -> !format.equals(NONE) && format.suits(column.kind()));
    }
    SasFormat format =
        parse(stated)
            .orElseThrow(
                () ->
                    column.unfit(
                        "SPEC gives it "
                            + FileText.quote(stated)
                            + ", which is no format. Write one such as DATE9. or 8.2"));
    if (!format.suits(column.kind())) {
      throw column.unfit(
          "SPEC's format "
              + format
              + " does not suit its type, "
              + column.kind()
              + ". Change the format, or CAST the column");
    }
    return Optional.of(format);
  }

  /** A plain number may be a SAS date, so any format for numbers suits it. */
  private boolean suits(ColumnKind column) {
    return switch (column) {
      case EMPTY -> true;
      case TEXT, DATE, TIME -> kind() == column;
      case TIMESTAMP, ZONED_TIMESTAMP -> kind() == ColumnKind.TIMESTAMP || showsTimeOfDay();
      default -> kind() != ColumnKind.TEXT;
    };
  }

  /** What it takes a variable to hold: TEXT, DATE, TIME, TIMESTAMP, or else DOUBLE. */
  ColumnKind kind() {
    if (name.startsWith("$")) {
      return ColumnKind.TEXT;
    } else if (TIMESTAMP_FORMATS.matcher(name).matches()) {
      return ColumnKind.TIMESTAMP;
    } else if (TIME_FORMATS.matcher(name).matches()) {
      return ColumnKind.TIME;
    }
    return DATE_FORMATS.matcher(name).matches() ? ColumnKind.DATE : ColumnKind.DOUBLE;
  }

  /** Whether it is for times, but can also show the time of day of a datetime. */
  boolean showsTimeOfDay() {
    return TIME_OF_DAY_FORMATS.contains(name);
  }

  /** As SAS writes it; empty for NONE. */
  @Override
  public String toString() {
    return equals(NONE)
        ? ""
        : name + (width > 0 ? width : "") + "." + (decimals > 0 ? decimals : "");
  }
}
