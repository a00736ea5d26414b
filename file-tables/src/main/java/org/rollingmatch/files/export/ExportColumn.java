package org.rollingmatch.files.export;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.CellCursor;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.column.Years;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.folder.FileText;

/**
 * A column of a result that is to be written. Its kind is never DECFLOAT: such values are NUMERIC,
 * with NaN and the infinities stored as doubles.
 *
 * @param precision that of a NUMERIC's declared type, or 0 if it has none; likewise the scale
 * @param inherited what the column's source says of it
 * @param stated what SPEC says of it
 */
public record ExportColumn(
    String name,
    ColumnKind kind,
    int precision,
    int scale,
    Description inherited,
    Spec.Entry stated,
    ColumnValues values) {
  /** Up to this, a double holds every whole number. */
  private static final BigDecimal MOST_EXACT = BigDecimal.valueOf(1L << 53);

  public String label() {
    return stated.description().or(inherited).label();
  }

  /** The error for a column that a format cannot hold. The reason ends with the way out. */
  public MatchException unfit(String reason) {
    return Fault.INVALID_VALUE.error("Column %s: %s.", name, reason);
  }

  /** The same for one cell. Rows count from 0. */
  public MatchException unfit(int row, String reason) {
    return unfit(name, row, reason);
  }

  /** The same by the column's name. */
  public static MatchException unfit(String name, long row, String reason) {
    return Fault.INVALID_VALUE.error("Column %s, row %d: %s.", name, row + 1, reason);
  }

  /** Refuses text that has no bytes in UTF-8, which Java would write as a question mark. */
  public static void checkText(String text, String column, long row) {
    if (FileText.hasHalfCharacter(text)) {
      throw unfit(
          column,
          row,
          "the text has half of a character, as when SUBSTRING or LEFT cuts an emoji in two. Cut"
              + " it elsewhere");
    }
  }

  /** The error for binary data in a format that has none. */
  public MatchException noBytes(int row) {
    return unfit(
        row,
        "this format holds no binary data. Turn it into text, as RAWTOHEX does, or write Parquet");
  }

  /** The cursor's number, if it is neither NaN nor infinite. */
  public double finite(CellCursor cell, int row) {
    double value = cell.real();
    if (!Double.isFinite(value)) {
      throw unfit(
          row,
          "this format cannot hold "
              + value
              + ". Make it NULL with CASE, or write a DOUBLE to Parquet");
    }
    return value;
  }

  /** The cursor's number for a format that has only doubles. Only its fraction may change. */
  public double asDouble(CellCursor cell, int row) {
    if (!cell.isFloating() && cell.decimal().abs().compareTo(MOST_EXACT) > 0) {
      throw unfit(
          row,
          cell.decimal()
              + " is beyond 2^53, and this format would change its digits. CAST it to VARCHAR, or"
              + " to DOUBLE if that is no loss; or write Parquet");
    }
    double value = finite(cell, row);
    if (value == 0 && !cell.isFloating() && cell.decimal().signum() != 0) {
      throw unfit(
          row, cell.decimal() + " is too small for this format. ROUND it, or CAST it to VARCHAR");
    }
    return value;
  }

  /** The cursor's date or timestamp in UTC, if its year is from 1 to 9999. */
  public LocalDateTime inUtc(CellCursor cell, int row) {
    LocalDateTime time =
        LocalDate.ofEpochDay(cell.day())
            .atStartOfDay()
            .plusNanos(cell.nanos())
            .minusSeconds(cell.offsetSeconds());
    checkYear(time.toLocalDate().toEpochDay(), row);
    return time;
  }

  /** Refuses a day outside the years 1 to 9999. */
  public void checkYear(long day, int row) {
    if (!Years.include(day)) {
      throw unfit(
          row,
          LocalDate.ofEpochDay(day)
              + " is outside the years 1 to 9999. Make it NULL with CASE, or CAST it to VARCHAR");
    }
  }

  /**
   * Refuses a text that is longer than SPEC allows, both being counted in a unit such as "bytes".
   */
  public void checkLength(int length, String unit, int row) {
    if (length > stated.length().orElse(Integer.MAX_VALUE)) {
      throw unfit(
          row,
          "the text has "
              + length
              + " "
              + unit
              + ", and SPEC gives it a length of "
              + stated.length().getAsInt()
              + ". Raise that, or shorten the text");
    }
  }
}
