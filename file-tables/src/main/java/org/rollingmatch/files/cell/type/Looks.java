package org.rollingmatch.files.cell.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import org.rollingmatch.files.cell.CellBlock;

/** What a cell looks like by itself, in any of the spellings that need no setting. */
public enum Looks {
  /** Blank, or a missing mark. */
  MISSING,
  NUMBER,
  /** A value that no format reads: $5, 5%, (5), 1 234, or 24:00 and more. */
  DRESSED,
  DATE,
  TIME,
  BOOLEAN,
  TEXT;

  /** The fewest bytes in a date that starts with its month's name, as in May 1 24. */
  private static final int SHORTEST_NAMED_DATE = 8;

  private static final Pattern DRESSED_VALUE =
      Pattern.compile(
          "[-+(]?(\\p{Sc} ?)?-?\\d{1,3}(?:[ '’.,]?\\d{3})*+(?:[.,]\\d++)?(?:[\\h]?[\\p{Sc}%])?[-)]?"
              + "|\\d++(?::[0-5]\\d){1,2}");
  private static final int LONGEST_DRESSED = 32;

  /** Whether this is neither missing nor text. */
  public boolean isValue() {
    return this != MISSING && this != TEXT;
  }

  /** Judges a cell. The reader loses its values. */
  public static Looks of(CellBlock cells, int row, int column, CellReader reader) {
    byte[] bytes = cells.bytes();
    int from = cells.from(row, column);
    int to = cells.to(row, column);
    if (from == to || MissingMarks.traits(bytes, from, to) != 0) {
      return MISSING;
    }
    int first = bytes[from] | ' ';
    if (first < 'a' || first > 'z') {
      return ofDigits(bytes, from, to, reader);
    }
    if ((first == 't' || first == 'f') && reader.fits(CellFormat.BOOLEAN, null, bytes, from, to)) {
      return BOOLEAN;
    }
    return to - from >= SHORTEST_NAMED_DATE
            && reader.fits(CellFormat.DAY_FIRST, null, bytes, from, to)
        ? DATE
        : TEXT;
  }

  private static Looks ofDigits(byte[] bytes, int from, int to, CellReader reader) {
    if (reader.fits(CellFormat.POINT, null, bytes, from, to)
        || reader.fits(CellFormat.COMMA, null, bytes, from, to)) {
      return NUMBER;
    }
    if (reader.fits(CellFormat.DAY_FIRST, null, bytes, from, to)
        || reader.fits(CellFormat.MONTH_FIRST, null, bytes, from, to)) {
      return DATE;
    }
    if (reader.fits(CellFormat.TIME, null, bytes, from, to)) {
      return TIME;
    }
    return mayBeDressed(bytes, from, to)
            && DRESSED_VALUE.matcher(new String(bytes, from, to - from, UTF_8)).matches()
        ? DRESSED
        : TEXT;
  }

  /** Rules out most text without the cost of a regular expression. */
  private static boolean mayBeDressed(byte[] bytes, int from, int to) {
    boolean dress = bytes[to - 1] == '-';
    for (int at = from; at < to; at++) {
      if (bytes[at] > ':') {
        return false;
      }
      // Beyond ASCII a byte is negative.
      dress |= bytes[at] <= ')' || bytes[at] == ':';
    }
    return dress && to - from <= LONGEST_DRESSED;
  }
}
