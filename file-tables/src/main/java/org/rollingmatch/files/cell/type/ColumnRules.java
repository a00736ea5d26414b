package org.rollingmatch.files.cell.type;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.folder.DatePattern;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileSettings.DecimalMark;
import org.rollingmatch.files.folder.Setting;

/**
 * What the settings say about one column.
 *
 * @param declared the kind that it must have, if any
 * @param isNamed whether some setting is given for this very column, so that each cell must obey it
 * @param candidates the formats to try, in order of preference and without TEXT
 */
public record ColumnRules(
    String name,
    Optional<ColumnKind> declared,
    Optional<DatePattern> dateFormat,
    Optional<DecimalMark> decimal,
    boolean isNamed,
    List<CellFormat> candidates) {

  static ColumnRules of(String name, FileSettings settings) {
    boolean ownDates = settings.namesColumn(Setting.DATE_FORMAT, name);
    boolean ownNumbers = settings.namesColumn(Setting.DECIMAL, name);
    // In SDTM, the standard for clinical data, a *DTC column holds dates that may be partial.
    boolean dtc = name.toUpperCase(Locale.ROOT).endsWith("DTC") && !ownDates && !ownNumbers;
    Optional<ColumnKind> declared =
        settings.declaredType(name).or(() -> dtc ? Optional.of(ColumnKind.TEXT) : Optional.empty());
    Optional<DatePattern> dateFormat = settings.dateFormat(name);
    Optional<DecimalMark> decimal = settings.decimal(name);
    List<CellFormat> candidates =
        Stream.of(CellFormat.values())
            .filter(format -> declared.map(format::canGive).orElse(true))
            .filter(format -> (!ownDates || format.isDate()) && (!ownNumbers || format.isNumber()))
            .filter(format -> obeys(format, dateFormat, decimal, ownDates))
            .toList();
    if (candidates.isEmpty() && (ownDates || ownNumbers)) {
      throw BAD_FILE.error(
          "The setting %s cannot apply, since another gives the column a different type. Remove"
              + " one.",
          settings.urlSuffix(name, (ownDates ? Setting.DATE_FORMAT : Setting.DECIMAL).toString()));
    }
    return new ColumnRules(
        name,
        declared,
        dateFormat,
        decimal,
        declared.isPresent() || ownDates || ownNumbers,
        candidates);
  }

  private static boolean obeys(
      CellFormat format,
      Optional<DatePattern> dateFormat,
      Optional<DecimalMark> decimal,
      boolean ownDates) {
    return switch (format) {
      case PATTERN -> dateFormat.isPresent();
      case DAY_FIRST, MONTH_FIRST ->
          dateFormat.map(pattern -> allows(pattern, format, ownDates)).orElse(true);
      case POINT -> decimal.orElse(DecimalMark.POINT) == DecimalMark.POINT;
      case COMMA -> decimal.orElse(DecimalMark.COMMA) == DecimalMark.COMMA;
      case BOOLEAN, TIME -> true;
      case TEXT -> false;
    };
  }

  /** Whether dates may be read in a format without the pattern, and still as the user meant. */
  private static boolean allows(DatePattern pattern, CellFormat format, boolean ownDates) {
    return switch (pattern.order()) {
      case DAY_FIRST -> format == CellFormat.DAY_FIRST;
      case MONTH_FIRST -> format == CellFormat.MONTH_FIRST;
      case OPEN -> !ownDates;
      case UNUSUAL -> false;
    };
  }

  boolean isDeclaredText() {
    return declared.equals(Optional.of(ColumnKind.TEXT));
  }
}
