package org.rollingmatch.files.csv.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.csv.split.CsvBlock;
import org.rollingmatch.files.folder.DatePattern;

/** Reads a column of a block in one way. One thread uses it again and again. */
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

  /** What the last {@link #read} saw. */
  ValueTraits traits() {
    return traits;
  }

  /** Whether 007 is the number 7, as it is in a column that was declared to hold numbers. */
  public void allowLeadingZeros(boolean allow) {
    numbers.allowLeadingZeros(allow);
  }

  /** Returns the first row that cannot be read in this way, or -1. */
  public int read(CellFormat reading, CsvBlock cells, int column, int firstRow, int endRow) {
    out.clear();
    traits = new ValueTraits();
    byte[] bytes = cells.bytes();
    for (int row = firstRow; row < endRow; row++) {
      int from = cells.from(row, column);
      int to = cells.to(row, column);
      if (from == to) {
        out.addNull();
      } else if (read(reading, bytes, from, to)) {
        traits.flags |= ValueTraits.HAS_VALUE;
      } else if (CellFormat.isMissing(cells, row, column)) {
        boolean word = to - from == 2 && bytes[from] != '.' && bytes[from] != '\\';
        traits.flags |= ValueTraits.MISSING_MARK | (word ? ValueTraits.NA_MARK : 0);
        out.addNull();
      } else {
        return row;
      }
    }
    return -1;
  }

  private boolean read(CellFormat reading, byte[] bytes, int from, int to) {
    return switch (reading) {
      case POINT -> numbers.parse(bytes, from, to, (byte) '.', traits);
      case COMMA -> numbers.parse(bytes, from, to, (byte) ',', traits);
      case DAY_FIRST, MONTH_FIRST, TIME -> dates.parse(bytes, from, to, reading, traits);
      case PATTERN ->
          patternDates.orElseThrow().parse(new String(bytes, from, to - from, UTF_8), traits);
      case BOOLEAN -> readBoolean(bytes, from, to);
      case TEXT -> {
        out.addText(bytes, from, to);
        yield true;
      }
    };
  }

  private boolean readBoolean(byte[] bytes, int from, int to) {
    String word = to - from == "true".length() ? "true" : "false";
    boolean same = to - from == word.length();
    for (int i = 0; same && i < word.length(); i++) {
      same = (bytes[from + i] | ' ') == word.charAt(i);
    }
    if (same) {
      out.addLong(word.equals("true") ? 1 : 0);
    }
    return same;
  }
}
