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
import org.rollingmatch.files.csv.CsvBlock;
import org.rollingmatch.files.csv.RowRange;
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
  record Cell(long line, String text) {
    static Cell of(CsvBlock cells, int row, int column) {
      return new Cell(cells.line(row), FileText.quote(cells.text(row, column)));
    }

    Cell earlier(@Nullable Cell other) {
      return other != null && other.line < line ? other : this;
    }
  }

  private final int column;
  private final boolean declared;
  private final boolean pointsAreDecimal;
  private final List<CellFormat> candidates;
  private final Map<CellFormat, ValueTraits> traits = new EnumMap<>(CellFormat.class);
  private final Map<CellFormat, Cell> failures = new EnumMap<>(CellFormat.class);
  private final Map<CellFormat, Cell> doubts = new EnumMap<>(CellFormat.class);

  /** The readings under which the kept values of every block are right. */
  private final Set<CellFormat> kept = EnumSet.allOf(CellFormat.class);

  private boolean hasCells;
  private boolean startsTyped;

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
        fail(reading, Cell.of(rows.cells(), failed, column));
        continue;
      }
      ValueTraits seen = reader.traits();
      Set<CellFormat> alike = alike(reading, seen);
      if (stored.isEmpty()) {
        stored.addAll(alike);
        if (keep != null) {
          keep.accept(reader.values());
        }
      }
      tried.addAll(alike);
      if (reading == CellFormat.POINT && isPlainlyDecimal(seen)) {
        tried.add(CellFormat.COMMA);
        fail(CellFormat.COMMA, Cell.of(rows.cells(), rows.first(), column));
      }
      succeed(alike, seen);
      if (seen.has(ValueTraits.TWO_WAY | ValueTraits.SHORT_YEAR | ValueTraits.ZONED)) {
        findDoubt(reading, rows, reader);
      }
    }
    if (stored.isEmpty() && keep != null) {
      reader.read(CellFormat.TEXT, rows.cells(), column, rows.first(), rows.end());
      keep.accept(reader.values());
      stored.add(CellFormat.TEXT);
    }
    finish(rows, stored);
  }

  private boolean isPlainlyDecimal(ValueTraits seen) {
    return pointsAreDecimal && seen.has(ValueTraits.HAS_POINT) && !seen.has(ValueTraits.HAS_COMMA);
  }

  /** The readings that give the same values as one that succeeded. */
  private static Set<CellFormat> alike(CellFormat reading, ValueTraits seen) {
    if (!seen.has(ValueTraits.VALUE)) {
      return EnumSet.range(
          CellFormat.PATTERN,
          seen.has(ValueTraits.MISSING_MARK) ? CellFormat.TIME : CellFormat.TEXT);
    }
    return EnumSet.of(reading, seen.has(ValueTraits.TWO_WAY) ? reading : reading.twin());
  }

  private void findDoubt(CellFormat reading, RowRange rows, CellReader reader) {
    for (int row = rows.first();
        row < rows.end() && !doubtedBefore(reading, rows.firstLine());
        row++) {
      reader.read(reading, rows.cells(), column, row, row + 1);
      if (reader.traits().has(ValueTraits.TWO_WAY | ValueTraits.SHORT_YEAR | ValueTraits.ZONED)) {
        doubt(reading, Cell.of(rows.cells(), row, column));
        return;
      }
    }
  }

  private synchronized boolean failedBefore(CellFormat reading, long line) {
    Cell failure = failures.get(reading);
    return failure != null && failure.line < line;
  }

  private synchronized boolean doubtedBefore(CellFormat reading, long line) {
    Cell doubt = doubts.get(reading);
    return doubt != null && doubt.line < line;
  }

  private synchronized void fail(CellFormat reading, Cell cell) {
    failures.put(reading, cell.earlier(failures.get(reading)));
  }

  private synchronized void doubt(CellFormat reading, Cell cell) {
    doubts.put(reading, cell.earlier(doubts.get(reading)));
  }

  private synchronized void succeed(Set<CellFormat> readings, ValueTraits seen) {
    readings.stream().filter(traits::containsKey).forEach(reading -> traits(reading).add(seen));
  }

  private synchronized void finish(RowRange rows, Set<CellFormat> stored) {
    kept.retainAll(stored);
    for (int row = rows.first(); row < rows.end() && !hasCells; row++) {
      hasCells = !rows.cells().isEmpty(row, column);
    }
    if (rows.block() == 0) {
      int lead = 0;
      for (int row = rows.first(); row < Math.min(rows.end(), rows.first() + SAMPLE_ROWS); row++) {
        if (!CellFormat.isMissing(rows.cells(), row, column)) {
          lead += CellFormat.isValue(rows.cells(), row, column) ? 1 : -1;
        }
      }
      startsTyped = lead > 0;
    }
  }

  /** The readings that fit every cell, best first. */
  synchronized List<CellFormat> possible() {
    return candidates.stream().filter(reading -> !failures.containsKey(reading)).toList();
  }

  synchronized ValueTraits traits(CellFormat reading) {
    return requireNonNull(traits.get(reading));
  }

  /** Whether this reading fits, and some cell rules out its twin. */
  synchronized boolean proves(CellFormat reading) {
    return possible().contains(reading) && failures.containsKey(reading.twin());
  }

  /** The cell that ended the reading which held longest. */
  synchronized Cell lastFailure() {
    return Collections.max(failures.values(), Comparator.comparingLong(Cell::line));
  }

  /** The first cell that could mean something else. */
  synchronized Cell firstDoubt(CellFormat reading) {
    return requireNonNull(doubts.getOrDefault(reading, doubts.get(reading.twin())));
  }

  public synchronized boolean isKept(CellFormat reading) {
    return kept.contains(reading);
  }

  public synchronized boolean hasCells() {
    return hasCells;
  }

  /** Whether most of the first cells are numbers or dates. */
  synchronized boolean startsTyped() {
    return startsTyped;
  }
}
