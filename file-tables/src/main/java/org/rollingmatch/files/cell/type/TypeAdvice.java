package org.rollingmatch.files.cell.type;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.folder.DeclaredType;
import org.rollingmatch.files.folder.FileSettings;

/**
 * Words the warnings and problems of one column. Each names a cell, and a setting that gives the
 * right values.
 */
record TypeAdvice(TypeEvidence evidence, FileSettings settings) {
  /** A date with a year of two digits: the day and the month or their reverse, then the year. */
  private static final Pattern SHORT_DATE =
      Pattern.compile("(\\d+|\\p{Alpha}+)([ ,./-]*)(\\d+|\\p{Alpha}+)([ ,./-]*)\\d\\d");

  private String name() {
    return evidence.rules().name();
  }

  private String as(DeclaredType type) {
    return settings.urlSuffix(name(), type);
  }

  private String own(String setting) {
    return settings.urlSuffix(name(), setting);
  }

  private FileColumn text() {
    return new FileColumn(name(), ColumnKind.TEXT);
  }

  FileColumn onlyNa() {
    return new FileColumn(name(), ColumnKind.EMPTY)
        .withWarning(
            "%s is a missing mark, as is all of the column, which is therefore NULL. If it is a"
                + " code, add %s after the folder.",
            evidence.firstFilled().orElseThrow().describe(name()), as(DeclaredType.VARCHAR));
  }

  /** A cell does not fit the type or the format that is given for its own column. */
  FileColumn defiesOwnSetting(QuotedCell cell) {
    ColumnRules rules = evidence.rules();
    if (rules.declared().isPresent()) {
      ColumnKind kind = rules.declared().get();
      return new FileColumn(name(), kind)
          .withProblem(
              "%s is not a %s, as the setting types declares. Mend the cell or the setting.%s",
              cell.describe(name()),
              kind,
              CellFormat.PATTERN.canGive(kind)
                  ? " The setting dateFormat says how dates are written."
                  : "");
    }
    return rules.candidates().get(0).isDate() ? defiesDateFormat(cell) : defiesDecimal(cell);
  }

  FileColumn defiesDateFormat(QuotedCell cell) {
    return text()
        .withProblem(
            "%s is not a date like %s, as the setting dateFormat says. Mend the cell, or after the"
                + " folder add the column's own format as %s, or %s.",
            cell.describe(name()),
            evidence.rules().dateFormat().orElseThrow(),
            own("dateFormat=..."),
            as(DeclaredType.VARCHAR));
  }

  FileColumn defiesDecimal(QuotedCell cell) {
    boolean point = evidence.rules().decimal().orElseThrow() == FileSettings.DecimalMark.POINT;
    return text()
        .withProblem(
            "%s is not a number with a decimal %s, as the setting decimal says. Mend the cell, or"
                + " after the folder add %s or %s.",
            cell.describe(name()),
            point ? "point" : "comma",
            own(point ? "decimal=comma" : "decimal=point"),
            as(DeclaredType.VARCHAR));
  }

  /**
   * Text that is mostly numbers, dates or times, with the cell that keeps it from being read so.
   */
  FileColumn mostlyValues(QuotedCell cell, String cause, String remedy) {
    return text()
        .withWarning(
            "%s %s, so the whole column is text, in which 9 is greater than 10. %s, or add %s after"
                + " the folder if text is right.",
            cell.describe(name()), cause, remedy, as(DeclaredType.VARCHAR));
  }

  FileColumn unlikeOthers(QuotedCell cell) {
    return mostlyValues(
        cell, "is not a plain number, date or time like most of its column", "Mend the cell");
  }

  FileColumn readableAs(DeclaredType type, QuotedCell cell, String cause) {
    return mostlyValues(cell, cause, "Add " + as(type) + " to read values");
  }

  FileColumn mayBeCodes(QuotedCell cell) {
    return mostlyValues(
        cell,
        "could be a code or a date",
        "Add " + shortYearFormats(cell) + " to read dates from 2000 to 2099");
  }

  FileColumn shortYear(FileColumn column, QuotedCell cell) {
    return column.withProblem(
        "%s has a year of two digits. After the folder, add %s for 2000 to 2099, or else %s.",
        cell.describe(name()), shortYearFormats(cell), as(DeclaredType.VARCHAR));
  }

  /**
   * The settings that read a cell with a short year in each order that all of its column allows.
   */
  private String shortYearFormats(QuotedCell cell) {
    Matcher date = SHORT_DATE.matcher(cell.text());
    if (!date.lookingAt()) {
      return own("dateFormat=...");
    }
    boolean monthFirst = Character.isLetter(date.group(1).charAt(0));
    String month = date.group(monthFirst ? 1 : 3);
    Stream<String> patterns =
        Character.isLetter(month.charAt(0))
            ? Stream.of(pattern(date, monthFirst, month.length() > "Jan".length() ? "MMMM" : "MMM"))
            : evidence.fittingFormats().stream()
                .filter(CellFormat::isDate)
                .map(format -> pattern(date, format == CellFormat.MONTH_FIRST, "M"))
                .distinct();
    return patterns
        .map(pattern -> own("dateFormat=" + pattern))
        .collect(Collectors.joining(" or "));
  }

  private static String pattern(Matcher date, boolean monthFirst, String month) {
    return (monthFirst ? month : "d")
        + date.group(2)
        + (monthFirst ? "d" : month)
        + date.group(4)
        + "yy";
  }

  FileColumn twins(FileColumn column, CellFormat format) {
    boolean number = format.isNumber();
    return column.withProblem(
        "%s could have %s, and no other row tells. After the folder, add %s or %s. Without the"
            + " column's name, a setting is for all columns.",
        evidence.firstAmbiguousCell(format).describe(name()),
        number ? "a decimal mark or a thousands mark" : "the day or the month first",
        own(number ? "decimal=point" : "dateFormat=dd/MM/yyyy"),
        own(number ? "decimal=comma" : "dateFormat=MM/dd/yyyy"));
  }

  FileColumn someZones(FileColumn column, CellFormat format) {
    return column.withProblem(
        "%s is in a column where some times have a zone and others none. Give each a zone, or add"
            + " %s after the folder.",
        evidence.firstAmbiguousCell(format).describe(name()), as(DeclaredType.VARCHAR));
  }
}
