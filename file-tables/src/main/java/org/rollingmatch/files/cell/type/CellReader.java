package org.rollingmatch.files.cell.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.folder.DatePattern;

/**
 * Parses one column of a block in a given format. Each thread has one, and each call of {@link
 * #read} replaces the values and traits of the last.
 */
public final class CellReader {
  private final SegmentBuilder out = new SegmentBuilder();
  private final NumberParser numbers = new NumberParser(out);
  private final DateParser dates = new DateParser(out);
  private final PatternParser patternDates = new PatternParser(out, dates);
  private ValueTraits traits = new ValueTraits();

  /** The values of the last {@link #read}. */
  public SegmentBuilder values() {
    return out;
  }

  /** The traits of the cells of the last {@link #read}. */
  ValueTraits traits() {
    return traits;
  }

  /**
   * Parses the rows from {@code first} up to {@code end}. Returns the first that does not fit the
   * format, or -1 if all do.
   */
  public int read(
      CellFormat format, ColumnRules rules, CellBlock cells, int column, int first, int end) {
    out.clear();
    traits = new ValueTraits();
    numbers.allowLeadingZeros(rules.isNamed());
    DatePattern pattern = rules.dateFormat().orElse(null);
    byte[] bytes = cells.bytes();
    for (int row = first; row < end; row++) {
      int from = cells.from(row, column);
      int to = cells.to(row, column);
      if (from == to) {
        out.addNull();
        continue;
      }
      CellBlock.Origin origin = cells.origin(row, column);
      // A workbook's text stays text, unless a setting says otherwise.
      boolean mayParse = origin != CellBlock.Origin.TEXT || rules.isNamed();
      if (origin == CellBlock.Origin.VALUE
          ? parseTypedCell(format, pattern, bytes, from, to)
          : (mayParse || format == CellFormat.TEXT || format == CellFormat.PATTERN)
              && parseCell(format, pattern, bytes, from, to)) {
        traits.values++;
      } else if (!mayParse || !addMissing(bytes, from, to)) {
        return row;
      }
    }
    return -1;
  }

  private boolean addMissing(byte[] bytes, int from, int to) {
    int mark = MissingMarks.traits(bytes, from, to);
    if (mark != 0) {
      traits.flags |= mark;
      out.addNull();
    }
    return mark != 0;
  }

  /** A cell that has a type is spelled as in SQL, whatever the column's other cells are. */
  private boolean parseTypedCell(
      CellFormat format, @Nullable DatePattern pattern, byte[] bytes, int from, int to) {
    int before = traits.flags;
    boolean parsed =
        switch (format) {
          case COMMA -> parseCell(CellFormat.POINT, pattern, bytes, from, to);
          // A number such as 20240131 may fit the pattern.
          case PATTERN ->
              dates.parse(bytes, from, to, CellFormat.DAY_FIRST, traits)
                  || parseCell(format, pattern, bytes, from, to);
          default -> parseCell(format, pattern, bytes, from, to);
        };
    traits.flags = before | (traits.flags & ~ValueTraits.OF_SPELLING);
    return parsed;
  }

  /**
   * Whether a cell's text fits a format, with leading zeros allowed and whatever its origin. The
   * traits are then those of that cell.
   */
  boolean fits(CellFormat format, @Nullable DatePattern pattern, byte[] bytes, int from, int to) {
    out.clear();
    traits.flags = 0;
    numbers.allowLeadingZeros(true);
    return parseCell(format, pattern, bytes, from, to);
  }

  private boolean parseCell(
      CellFormat format, @Nullable DatePattern pattern, byte[] bytes, int from, int to) {
    return switch (format) {
      case POINT -> numbers.parse(bytes, from, to, (byte) '.', traits);
      case COMMA -> numbers.parse(bytes, from, to, (byte) ',', traits);
      case DAY_FIRST, MONTH_FIRST, TIME -> dates.parse(bytes, from, to, format, traits);
      case PATTERN ->
          patternDates.parse(
              requireNonNull(pattern), new String(bytes, from, to - from, UTF_8), traits);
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
