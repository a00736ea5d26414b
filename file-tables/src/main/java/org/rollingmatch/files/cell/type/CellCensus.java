package org.rollingmatch.files.cell.type;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.RowRange;
import org.rollingmatch.files.folder.DatePattern;

/**
 * Counts what the cells of a column look like, which tells text from numbers or dates that no one
 * format fits. Blocks are added from any thread.
 */
final class CellCensus {
  /** How many rows of each block are tried against the setting dateFormat, which is slow. */
  private static final int PATTERN_ROWS = 100;

  private final Map<Looks, Long> counts = new EnumMap<>(Looks.class);
  private @Nullable QuotedCell firstText;

  /** The bytes in the first cell that is not missing, or 0 before that. */
  private volatile int width;

  private volatile boolean widthsDiffer;

  /** By how many the sampled cells that the setting dateFormat speaks of outnumber the others. */
  private long dateFormatLead;

  /** Adds a block that fitted a format, with so many values. */
  synchronized void addFitted(CellFormat format, long values) {
    Looks looks =
        switch (format) {
          case POINT, COMMA -> Looks.NUMBER;
          case PATTERN, DAY_FIRST, MONTH_FIRST -> Looks.DATE;
          case TIME -> Looks.TIME;
          case BOOLEAN -> Looks.BOOLEAN;
          case TEXT -> Looks.TEXT;
        };
    counts.merge(looks, values, Long::sum);
  }

  /** Adds a block that fitted none. */
  void addUnfitted(RowRange rows, int column, CellReader reader) {
    Map<Looks, long[]> seen = new EnumMap<>(Looks.class);
    QuotedCell text = null;
    for (int row = rows.first(); row < rows.end(); row++) {
      Looks looks = Looks.of(rows.cells(), row, column, reader);
      seen.computeIfAbsent(looks, first -> new long[1])[0]++;
      if (text == null && (looks == Looks.TEXT || looks == Looks.DRESSED)) {
        text = QuotedCell.of(rows, row, column);
      }
    }
    synchronized (this) {
      seen.forEach((looks, count) -> counts.merge(looks, count[0], Long::sum));
      firstText = text == null ? firstText : text.earlier(firstText);
    }
  }

  /** Adds any block to the evidence on widths. */
  void addWidths(RowRange rows, int column) {
    CellBlock cells = rows.cells();
    int known = width;
    for (int row = rows.first(); row < rows.end() && !widthsDiffer; row++) {
      int from = cells.from(row, column);
      int to = cells.to(row, column);
      if (to - from != known && to > from && MissingMarks.traits(cells.bytes(), from, to) == 0) {
        known = addWidth(to - from);
      }
    }
  }

  private synchronized int addWidth(int bytes) {
    widthsDiffer = widthsDiffer || (width != 0 && width != bytes);
    width = bytes;
    return bytes;
  }

  /** Adds any block to the evidence on the setting dateFormat. */
  void addDates(RowRange rows, int column, DatePattern pattern, CellReader reader) {
    CellBlock cells = rows.cells();
    int lead = 0;
    for (int row = rows.first(); row < Math.min(rows.end(), rows.first() + PATTERN_ROWS); row++) {
      Looks looks = Looks.of(cells, row, column, reader);
      if (looks != Looks.MISSING) {
        boolean ordered =
            pattern.order() != DatePattern.Order.OPEN
                && looks == Looks.DATE
                && (reader.traits().has(ValueTraits.TWIN_DIFFERS)
                    || pattern.order() == DatePattern.Order.UNUSUAL)
                && cells.origin(row, column) != CellBlock.Origin.VALUE;
        lead +=
            ordered
                    || reader.fits(
                        CellFormat.PATTERN,
                        pattern,
                        cells.bytes(),
                        cells.from(row, column),
                        cells.to(row, column))
                ? 1
                : -1;
      }
    }
    synchronized (this) {
      dateFormatLead += lead;
    }
  }

  private long count(Looks looks) {
    return counts.getOrDefault(looks, 0L);
  }

  private long filled() {
    return counts.values().stream().mapToLong(Long::longValue).sum() - count(Looks.MISSING);
  }

  synchronized boolean allAre(Looks looks) {
    return count(looks) == filled();
  }

  synchronized boolean mostAreNumbersDatesOrTimes() {
    return 2 * (filled() - count(Looks.TEXT) - count(Looks.BOOLEAN)) > filled();
  }

  /** Whether most cells fit the setting dateFormat, or are dates whose order it gives. */
  synchronized boolean mostAreUnderDateFormat() {
    return dateFormatLead > 0;
  }

  boolean haveOneWidth() {
    return !widthsDiffer;
  }

  /** The first cell that no format could read. */
  synchronized Optional<QuotedCell> firstText() {
    return Optional.ofNullable(firstText);
  }
}
