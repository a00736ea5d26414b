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
 * What all the cells of one column show of its type. Blocks add to it from any thread.
 *
 * <p>A block is tried under each reading that is still possible, and most fail at its first cell.
 * The values of the first that succeeds are kept, so a column whose blocks agree is loaded by the
 * same pass that finds its type.
 */
public final class TypeEvidence {
  private static final int SAMPLE_ROWS = 40;

  /** A cell to show in a message. */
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
  private final Map<CellFormat, QuotedCell> failures = new EnumMap<>(CellFormat.class);
  private final Map<CellFormat, QuotedCell> ambiguousCells = new EnumMap<>(CellFormat.class);

  /** The readings under which the kept values of every block are right. */
  private final Set<CellFormat> formatsOfStoredValues = EnumSet.allOf(CellFormat.class);

  private boolean hasNonBlankCell;
  private boolean startsWithNumbersOrDates;

  /**
   * Candidates are in the order of {@link CellFormat}, and do not include TEXT. With {@code
   * pointsAreDecimal}, numbers that have points and no commas are not tried as thousands.
   */
  TypeEvidence(
      int column, List<CellFormat> candidates, boolean declared, boolean pointsAreDecimal) {
    this.pointsAreDecimal = pointsAreDecimal;
    this.column = column;
    this.candidates = candidates;
    this.declared = declared;
    candidates.forEach(reading -> traits.put(reading, new ValueTraits()));
  }

  /** Examines the rows of a block, and hands their values to {@code keep} if that is not null. */
  public void add(RowRange rows, CellReader reader, @Nullable Consumer<SegmentBuilder> keep) {
    reader.allowLeadingZeros(declared);
    Set<CellFormat> stored = EnumSet.noneOf(CellFormat.class);
    Set<CellFormat> tried = EnumSet.noneOf(CellFormat.class);
    for (CellFormat reading : candidates) {
      if (tried.contains(reading) || failedBefore(reading, rows.firstLine())) {
        continue;
      }
      int failed = reader.read(reading, rows.cells(), column, rows.first(), rows.end());
      if (failed >= 0) {
        recordFailure(reading, QuotedCell.of(rows.cells(), failed, column));
        continue;
      }
      ValueTraits seen = reader.traits();
      Set<CellFormat> alike = equivalentFormats(reading, seen);
      if (stored.isEmpty()) {
        stored.addAll(alike);
        if (keep != null) {
          keep.accept(reader.values());
        }
      }
      tried.addAll(alike);
      if (reading == CellFormat.POINT && isPlainlyDecimal(seen)) {
        tried.add(CellFormat.COMMA);
        recordFailure(CellFormat.COMMA, QuotedCell.of(rows.cells(), rows.first(), column));
      }
      recordSuccess(alike, seen);
      if (seen.has(ValueTraits.TWIN_DIFFERS | ValueTraits.SHORT_YEAR | ValueTraits.ZONED)) {
        findAmbiguousCell(reading, rows, reader);
      }
    }
    if (stored.isEmpty() && keep != null) {
      reader.read(CellFormat.TEXT, rows.cells(), column, rows.first(), rows.end());
      keep.accept(reader.values());
      stored.add(CellFormat.TEXT);
    }
    finishBlock(rows, stored);
  }

  private boolean isPlainlyDecimal(ValueTraits seen) {
    return pointsAreDecimal && seen.has(ValueTraits.HAS_POINT) && !seen.has(ValueTraits.HAS_COMMA);
  }

  /** The readings that give the same values as one that succeeded. */
  private static Set<CellFormat> equivalentFormats(CellFormat reading, ValueTraits seen) {
    if (!seen.has(ValueTraits.HAS_VALUE)) {
      return EnumSet.range(
          CellFormat.PATTERN,
          seen.has(ValueTraits.MISSING_MARK) ? CellFormat.TIME : CellFormat.TEXT);
    }
    return EnumSet.of(reading, seen.has(ValueTraits.TWIN_DIFFERS) ? reading : reading.twin());
  }

  private void findAmbiguousCell(CellFormat reading, RowRange rows, CellReader reader) {
    for (int row = rows.first();
        row < rows.end() && !ambiguousBefore(reading, rows.firstLine());
        row++) {
      reader.read(reading, rows.cells(), column, row, row + 1);
      if (reader
          .traits()
          .has(ValueTraits.TWIN_DIFFERS | ValueTraits.SHORT_YEAR | ValueTraits.ZONED)) {
        recordAmbiguous(reading, QuotedCell.of(rows.cells(), row, column));
        return;
      }
    }
  }

  private synchronized boolean failedBefore(CellFormat reading, long line) {
    QuotedCell failure = failures.get(reading);
    return failure != null && failure.line < line;
  }

  private synchronized boolean ambiguousBefore(CellFormat reading, long line) {
    QuotedCell doubt = ambiguousCells.get(reading);
    return doubt != null && doubt.line < line;
  }

  private synchronized void recordFailure(CellFormat reading, QuotedCell cell) {
    failures.put(reading, cell.earlier(failures.get(reading)));
  }

  private synchronized void recordAmbiguous(CellFormat reading, QuotedCell cell) {
    ambiguousCells.put(reading, cell.earlier(ambiguousCells.get(reading)));
  }

  private synchronized void recordSuccess(Set<CellFormat> readings, ValueTraits seen) {
    readings.stream().filter(traits::containsKey).forEach(reading -> traits(reading).add(seen));
  }

  private synchronized void finishBlock(RowRange rows, Set<CellFormat> stored) {
    formatsOfStoredValues.retainAll(stored);
    for (int row = rows.first(); row < rows.end() && !hasNonBlankCell; row++) {
      hasNonBlankCell = !rows.cells().isEmpty(row, column);
    }
    if (rows.block() == 0) {
      int lead = 0;
      for (int row = rows.first(); row < Math.min(rows.end(), rows.first() + SAMPLE_ROWS); row++) {
        if (!CellFormat.isMissing(rows.cells(), row, column)) {
          lead += CellFormat.isNumberOrDate(rows.cells(), row, column) ? 1 : -1;
        }
      }
      startsWithNumbersOrDates = lead > 0;
    }
  }

  /** The readings that fit every cell, best first. */
  synchronized List<CellFormat> fittingFormats() {
    return candidates.stream().filter(reading -> !failures.containsKey(reading)).toList();
  }

  synchronized ValueTraits traits(CellFormat reading) {
    return requireNonNull(traits.get(reading));
  }

  /** Whether this reading fits, and some cell rules out its twin. */
  synchronized boolean fitsUnlikeTwin(CellFormat reading) {
    return fittingFormats().contains(reading) && failures.containsKey(reading.twin());
  }

  /** The cell that ended the reading which held longest. */
  synchronized QuotedCell lastFailure() {
    return Collections.max(failures.values(), Comparator.comparingLong(QuotedCell::line));
  }

  /** The first cell that could mean something else. */
  synchronized QuotedCell firstAmbiguousCell(CellFormat reading) {
    return requireNonNull(ambiguousCells.getOrDefault(reading, ambiguousCells.get(reading.twin())));
  }

  public synchronized boolean storedValuesAreIn(CellFormat reading) {
    return formatsOfStoredValues.contains(reading);
  }

  public synchronized boolean hasNonBlankCell() {
    return hasNonBlankCell;
  }

  /** Whether most of the first cells are numbers or dates. */
  synchronized boolean startsWithNumbersOrDates() {
    return startsWithNumbersOrDates;
  }
}
