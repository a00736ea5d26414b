package org.rollingmatch.files.csv.type;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.csv.split.CsvBlock;
import org.rollingmatch.files.csv.split.RowRange;
import org.rollingmatch.files.folder.FileText;

/**
 * Records which cell formats fit one column, and the traits of its cells in each. Blocks are added
 * from any thread, in any order.
 *
 * <p>A block is tried in each format that no earlier line has ruled out, and most formats fail at
 * its first cell. The values from the first format that fits the block can be stored. If every
 * block was stored in the format that is chosen in the end, the column needs no second pass.
 */
public final class TypeEvidence {
  private static final int SAMPLE_ROWS = 40;

  /** A cell for a message: its line, and its text in quotes. */
  record QuotedCell(long line, String text) {
    static QuotedCell of(CsvBlock cells, int row, int column) {
      return new QuotedCell(cells.line(row), FileText.quote(cells.text(row, column)));
    }

    QuotedCell earlier(@Nullable QuotedCell other) {
      return other != null && other.line < line ? other : this;
    }
  }

  private final int column;
  private final boolean declared;
  private final boolean pointsAreDecimal;
  private final List<CellFormat> candidates;
  private final Map<CellFormat, ValueTraits> traits = new EnumMap<>(CellFormat.class);

  /** For each format that is ruled out, the first cell that does not fit it. */
  private final Map<CellFormat, QuotedCell> failures = new EnumMap<>(CellFormat.class);

  /** For each format, the first cell that is {@link ValueTraits#AMBIGUOUS} in it. */
  private final Map<CellFormat, QuotedCell> ambiguousCells = new EnumMap<>(CellFormat.class);

  /** The formats that give exactly the values that were stored, in every block so far. */
  private final Set<CellFormat> formatsOfStoredValues = EnumSet.allOf(CellFormat.class);

  private boolean hasNonBlankCell;
  private boolean startsWithNumbersOrDates;

  /**
   * Starts with no rows.
   *
   * @param column the position of the column's cell in a row
   * @param candidates the formats to try, in the order of {@link CellFormat} and without TEXT
   * @param declared whether the column's type is given, in which case 007 may be a number
   * @param pointsAreDecimal whether a block of numbers with points and no commas rules out the
   *     decimal comma
   */
  TypeEvidence(
      int column, List<CellFormat> candidates, boolean declared, boolean pointsAreDecimal) {
    this.pointsAreDecimal = pointsAreDecimal;
    this.column = column;
    this.candidates = candidates;
    this.declared = declared;
    candidates.forEach(format -> traits.put(format, new ValueTraits()));
  }

  /** Examines the rows of a block, and hands their values to {@code store} if that is not null. */
  public void add(RowRange rows, CellReader reader, @Nullable Consumer<SegmentBuilder> store) {
    reader.allowLeadingZeros(declared);
    Set<CellFormat> stored = EnumSet.noneOf(CellFormat.class);
    Set<CellFormat> tried = EnumSet.noneOf(CellFormat.class);
    for (CellFormat format : candidates) {
      if (tried.contains(format) || failedBefore(format, rows.firstLine())) {
        continue;
      }
      int failed = reader.read(format, rows.cells(), column, rows.first(), rows.end());
      if (failed >= 0) {
        recordFailure(format, QuotedCell.of(rows.cells(), failed, column));
        continue;
      }
      ValueTraits seen = reader.traits();
      Set<CellFormat> equivalent = equivalentFormats(format, seen);
      if (stored.isEmpty()) {
        stored.addAll(equivalent);
        if (store != null) {
          store.accept(reader.values());
        }
      }
      tried.addAll(equivalent);
      if (format == CellFormat.POINT && isPlainlyDecimal(seen)) {
        tried.add(CellFormat.COMMA);
        recordFailure(CellFormat.COMMA, QuotedCell.of(rows.cells(), rows.first(), column));
      }
      recordSuccess(equivalent, seen);
      if (seen.has(ValueTraits.AMBIGUOUS)) {
        findAmbiguousCell(format, rows, reader);
      }
    }
    if (stored.isEmpty() && store != null) {
      reader.read(CellFormat.TEXT, rows.cells(), column, rows.first(), rows.end());
      store.accept(reader.values());
      stored.add(CellFormat.TEXT);
    }
    finishBlock(rows, stored);
  }

  private boolean isPlainlyDecimal(ValueTraits seen) {
    return pointsAreDecimal && seen.has(ValueTraits.HAS_POINT) && !seen.has(ValueTraits.HAS_COMMA);
  }

  /**
   * The formats that give a block the same values as one that fits it, and so need not be tried.
   */
  private static Set<CellFormat> equivalentFormats(CellFormat format, ValueTraits seen) {
    if (!seen.has(ValueTraits.HAS_VALUE)) {
      // Blanks are NULL in every format, and missing marks in all but TEXT.
      return EnumSet.range(
          CellFormat.PATTERN,
          seen.has(ValueTraits.MISSING_MARK) ? CellFormat.TIME : CellFormat.TEXT);
    }
    return EnumSet.of(format, seen.has(ValueTraits.TWIN_DIFFERS) ? format : format.twin());
  }

  private void findAmbiguousCell(CellFormat format, RowRange rows, CellReader reader) {
    for (int row = rows.first();
        row < rows.end() && !ambiguousBefore(format, rows.firstLine());
        row++) {
      reader.read(format, rows.cells(), column, row, row + 1);
      if (reader.traits().has(ValueTraits.AMBIGUOUS)) {
        recordAmbiguous(format, QuotedCell.of(rows.cells(), row, column));
        return;
      }
    }
  }

  private synchronized boolean failedBefore(CellFormat format, long line) {
    QuotedCell failure = failures.get(format);
    return failure != null && failure.line < line;
  }

  private synchronized boolean ambiguousBefore(CellFormat format, long line) {
    QuotedCell doubt = ambiguousCells.get(format);
    return doubt != null && doubt.line < line;
  }

  private synchronized void recordFailure(CellFormat format, QuotedCell cell) {
    failures.put(format, cell.earlier(failures.get(format)));
  }

  private synchronized void recordAmbiguous(CellFormat format, QuotedCell cell) {
    ambiguousCells.put(format, cell.earlier(ambiguousCells.get(format)));
  }

  private synchronized void recordSuccess(Set<CellFormat> formats, ValueTraits seen) {
    formats.stream().filter(traits::containsKey).forEach(format -> traits(format).add(seen));
  }

  private synchronized void finishBlock(RowRange rows, Set<CellFormat> stored) {
    formatsOfStoredValues.retainAll(stored);
    for (int row = rows.first(); row < rows.end() && !hasNonBlankCell; row++) {
      hasNonBlankCell = !rows.cells().isEmpty(row, column);
    }
    if (rows.blockNumber() == 0) {
      // By how many the numbers and dates outnumber the other values.
      int majority = 0;
      for (int row = rows.first(); row < Math.min(rows.end(), rows.first() + SAMPLE_ROWS); row++) {
        if (!CellFormat.isMissing(rows.cells(), row, column)) {
          majority += CellFormat.isNumberOrDate(rows.cells(), row, column) ? 1 : -1;
        }
      }
      startsWithNumbersOrDates = majority > 0;
    }
  }

  /** The formats that fit every cell, in order of preference. */
  synchronized List<CellFormat> fittingFormats() {
    return candidates.stream().filter(format -> !failures.containsKey(format)).toList();
  }

  synchronized ValueTraits traits(CellFormat format) {
    return requireNonNull(traits.get(format));
  }

  /** Whether this format fits, and some cell rules out its twin. */
  synchronized boolean fitsButNotTwin(CellFormat format) {
    return fittingFormats().contains(format) && failures.containsKey(format.twin());
  }

  /** The cell that ruled out the format which fitted furthest into the file. */
  synchronized QuotedCell lastFailure() {
    return Collections.max(failures.values(), Comparator.comparingLong(QuotedCell::line));
  }

  /** The first cell that is {@link ValueTraits#AMBIGUOUS} in this format, or else in its twin. */
  synchronized QuotedCell firstAmbiguousCell(CellFormat format) {
    return requireNonNull(ambiguousCells.getOrDefault(format, ambiguousCells.get(format.twin())));
  }

  /** Whether the values that {@link #add} stored are those that this format gives. */
  public synchronized boolean storedValuesAreIn(CellFormat format) {
    return formatsOfStoredValues.contains(format);
  }

  public synchronized boolean hasNonBlankCell() {
    return hasNonBlankCell;
  }

  /** Whether most of the first cells are numbers or dates. */
  synchronized boolean startsWithNumbersOrDates() {
    return startsWithNumbersOrDates;
  }
}
