package org.rollingmatch.files.csv;

import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileSettings.Delimiter;

/** How a file marks its cells. */
record Dialect(byte delimiter, boolean backslashEscapes) {
  Dialect(Delimiter delimiter, FileSettings settings) {
    this(delimiter.character, settings.escape == FileSettings.Escape.BACKSLASH);
  }

  /** Whether a byte is white space that may stand between a delimiter and a quote. */
  boolean isPadding(byte value) {
    return value == ' ' || (value == '\t' && delimiter != '\t');
  }

  /** Whether, inside quotes, the first of two bytes only says that the second is meant as it is. */
  boolean isEscape(byte value, byte next) {
    return value == '"'
        ? next == '"'
        : value == '\\' && backslashEscapes && (next == '"' || next == '\\');
  }
}
