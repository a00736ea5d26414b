package org.rollingmatch.files.cell.type;

import org.rollingmatch.files.column.ColumnKind;

/** The ways to parse the cells of a column, in order of preference. */
public enum CellFormat {
  /** Dates and timestamps as the setting dateFormat says. */
  PATTERN,
  /** Numbers with a decimal point, like 1,234.5. */
  POINT,
  /** Numbers with a decimal comma, like 1.234,5. */
  COMMA,
  BOOLEAN,
  /** Dates and timestamps, with 02/03/2024 in March. */
  DAY_FIRST,
  /** Dates and timestamps, with 02/03/2024 in February. */
  MONTH_FIRST,
  TIME,
  TEXT;

  /** The format that may parse the same text to another value, or this format if there is none. */
  CellFormat twin() {
    return switch (this) {
      case POINT -> COMMA;
      case COMMA -> POINT;
      case DAY_FIRST -> MONTH_FIRST;
      case MONTH_FIRST -> DAY_FIRST;
      default -> this;
    };
  }

  boolean isNumber() {
    return this == POINT || this == COMMA;
  }

  boolean isDate() {
    return this == PATTERN || this == DAY_FIRST || this == MONTH_FIRST;
  }

  /** Whether a column of this format can be declared to have a kind. */
  boolean canGive(ColumnKind kind) {
    return switch (this) {
      case POINT, COMMA -> kind.isNumber();
      case PATTERN, DAY_FIRST, MONTH_FIRST ->
          kind == ColumnKind.DATE || kind == ColumnKind.TIMESTAMP;
      case BOOLEAN -> kind == ColumnKind.BOOLEAN;
      case TIME -> kind == ColumnKind.TIME;
      case TEXT -> kind == ColumnKind.TEXT;
    };
  }
}
