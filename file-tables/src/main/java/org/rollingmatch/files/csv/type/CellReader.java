package org.rollingmatch.files.csv.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.csv.split.CsvBlock;
import org.rollingmatch.files.folder.DatePattern;

/**
 * Parses one column of a block in a given format. Each thread has one, and each call of {@link
 * #read} replaces the values and traits of the last.
 */
public final class CellReader {
  private final SegmentBuilder out = new SegmentBuilder();
  private final NumberParser numbers = new NumberParser(out);
  private final DateParser dates = new DateParser(out);
  private final Optional<PatternParser> patternDates;
  private ValueTraits traits = new ValueTraits();

  public CellReader(Optional<DatePattern> dateFormat) {
    patternDates = dateFormat.map(pattern -> new PatternParser(pattern, out));
  }

  /** The values of the last {@link #read}. */
  public SegmentBuilder values() {
    return out;
  }

  /** The traits of the cells of the last {@link #read}. */
  ValueTraits traits() {
    return traits;
  }

  /** Whether 007 is the number 7, as it is in a column that was declared to hold numbers. */
  public void allowLeadingZeros(boolean allow) {
    numbers.allowLeadingZeros(allow);
  }

  /**
   * Parses the rows from {@code firstRow} up to {@code endRow}. Returns the first that does not fit
   * the format, or -1 if all do.
   */
  public int read(CellFormat format, CsvBlock cells, int column, int firstRow, int endRow) {
    out.clear();
    traits = new ValueTraits();
    byte[] bytes = cells.bytes();
    for (int row = firstRow; row < endRow; row++) {
      int from = cells.from(row, column);
      int to = cells.to(row, column);
      if (from == to) {
        out.addNull();
      } else if (parseCell(format, bytes, from, to)) {
        traits.flags |= ValueTraits.HAS_VALUE;
      } else if (CellFormat.isMissing(cells, row, column)) {
        // Of the missing marks of two characters, NA alone starts with a letter.
        boolean isNa = to - from == 2 && bytes[from] != '.' && bytes[from] != '\\';
        traits.flags |= ValueTraits.MISSING_MARK | (isNa ? ValueTraits.NA_MARK : 0);
        out.addNull();
      } else {
        return row;
      }
    }
    return -1;
  }

  private boolean parseCell(CellFormat format, byte[] bytes, int from, int to) {
    return switch (format) {
      case POINT -> numbers.parse(bytes, from, to, (byte) '.', traits);
      case COMMA -> numbers.parse(bytes, from, to, (byte) ',', traits);
      case DAY_FIRST, MONTH_FIRST, TIME -> dates.parse(bytes, from, to, format, traits);
      case PATTERN ->
          patternDates.orElseThrow().parse(new String(bytes, from, to - from, UTF_8), traits);
      case BOOLEAN -> parseBoolean(bytes, from, to);
      case TEXT -> {
        out.addText(bytes, from, to);
        yield true;
      }
    };
  }

  private boolean parseBoolean(byte[] bytes, int from, int to) {
    String word = to - from == "true".length() ? "true" : "false";
    boolean same = to - from == word.length();
    for (int i = 0; same && i < word.length(); i++) {
      // Setting the bit of a space puts an ASCII letter in lower case.
      same = (bytes[from + i] | ' ') == word.charAt(i);
    }
    if (same) {
      out.addLong(word.equals("true") ? 1 : 0);
    }
    return same;
  }
}
