package org.rollingmatch.files.folder;

import java.util.Optional;
import java.util.stream.Stream;

/** The settings that say how to read files. */
public enum Setting {
  ENCODING("encoding"),
  DATE_FORMAT("dateFormat"),
  DECIMAL("decimal"),
  DELIMITER("delimiter"),
  ESCAPE("escape"),
  HEADER_LINE("headerLine"),
  DATA_LINE("dataLine"),
  SHORT_ROWS("shortRows"),
  TOTALS_ROW("totalsRow"),
  NOTES("notes"),
  TYPES("types");

  private final String word;

  Setting(String word) {
    this.word = word;
  }

  static Optional<Setting> named(String word) {
    return Stream.of(values()).filter(setting -> setting.word.equalsIgnoreCase(word)).findFirst();
  }

  public boolean canNameColumn() {
    return this == DATE_FORMAT || this == DECIMAL;
  }

  /** The name as users write it. */
  @Override
  public String toString() {
    return word;
  }
}
