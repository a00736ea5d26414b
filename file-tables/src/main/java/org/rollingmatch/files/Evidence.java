package org.rollingmatch.files;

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

/**
 * What all the cells of one column show of its type. Blocks add to it from any thread.
 *
 * <p>A block is tried under each reading that is still possible, and most fail at its first cell.
 * The values of the first that succeeds are kept, so a column whose blocks agree is loaded by the
 * same pass that finds its type.
 */
final class Evidence {
  private static final int SAMPLE_ROWS = 40;

  /** A cell to show in a message. */
  record Cell(long line, String text) {
    static Cell of(Cells cells, int row, int column) {
      return new Cell(cells.line(row), Text.quote(cells.text(row, column)));
    }

    Cell earlier(@Nullable Cell other) {
      return other != null && other.line < line ? other : this;
    }
  }

  private final int column;
  private final boolean declared;
  private final boolean pointsAreDecimal;
  private final List<Reading> candidates;
  private final Map<Reading, Traits> traits = new EnumMap<>(Reading.class);
  private final Map<Reading, Cell> failures = new EnumMap<>(Reading.class);
  private final Map<Reading, Cell> doubts = new EnumMap<>(Reading.class);

  /** The readings under which the kept values of every block are right. */
  private final Set<Reading> kept = EnumSet.allOf(Reading.class);

  private boolean hasCells;
  private boolean startsTyped;

  /**
   * Candidates are in the order of {@link Reading}, and do not include TEXT. With {@code
   * pointsAreDecimal}, numbers that have points and no commas are not tried as thousands.
   */
  Evidence(int column, List<Reading> candidates, boolean declared, boolean pointsAreDecimal) {
    this.pointsAreDecimal = pointsAreDecimal;
    this.column = column;
    this.candidates = candidates;
    this.declared = declared;
    candidates.forEach(reading -> traits.put(reading, new Traits()));
  }

  /** Examines the rows of a block, and hands their values to {@code keep} if that is not null. */
  void add(RowRange rows, CellReader reader, @Nullable Consumer<SegmentBuilder> keep) {
    reader.allowLeadingZeros(declared);
    Set<Reading> stored = EnumSet.noneOf(Reading.class);
    Set<Reading> tried = EnumSet.noneOf(Reading.class);
    for (Reading reading : candidates) {
      if (tried.contains(reading) || failedBefore(reading, rows.firstLine())) {
        continue;
      }
      int failed = reader.read(reading, rows.cells(), column, rows.first(), rows.end());
      if (failed >= 0) {
        fail(reading, Cell.of(rows.cells(), failed, column));
        continue;
      }
      Traits seen = reader.traits();
      Set<Reading> alike = alike(reading, seen);
      if (stored.isEmpty()) {
        stored.addAll(alike);
        if (keep != null) {
          keep.accept(reader.values());
        }
      }
      tried.addAll(alike);
      if (reading == Reading.POINT && isPlainlyDecimal(seen)) {
        tried.add(Reading.COMMA);
        fail(Reading.COMMA, Cell.of(rows.cells(), rows.first(), column));
      }
      succeed(alike, seen);
      if (seen.has(Traits.TWO_WAY | Traits.SHORT_YEAR | Traits.ZONED)) {
        findDoubt(reading, rows, reader);
      }
    }
    if (stored.isEmpty() && keep != null) {
      reader.read(Reading.TEXT, rows.cells(), column, rows.first(), rows.end());
      keep.accept(reader.values());
      stored.add(Reading.TEXT);
    }
    finish(rows, stored);
  }

  private boolean isPlainlyDecimal(Traits seen) {
    return pointsAreDecimal && seen.has(Traits.HAS_POINT) && !seen.has(Traits.HAS_COMMA);
  }

  /** The readings that give the same values as one that succeeded. */
  private static Set<Reading> alike(Reading reading, Traits seen) {
    if (!seen.has(Traits.VALUE)) {
      return EnumSet.range(
          Reading.PATTERN, seen.has(Traits.MISSING_MARK) ? Reading.TIME : Reading.TEXT);
    }
    return EnumSet.of(reading, seen.has(Traits.TWO_WAY) ? reading : reading.twin());
  }

  private void findDoubt(Reading reading, RowRange rows, CellReader reader) {
    for (int row = rows.first();
        row < rows.end() && !doubtedBefore(reading, rows.firstLine());
        row++) {
      reader.read(reading, rows.cells(), column, row, row + 1);
      if (reader.traits().has(Traits.TWO_WAY | Traits.SHORT_YEAR | Traits.ZONED)) {
        doubt(reading, Cell.of(rows.cells(), row, column));
        return;
      }
    }
  }

  private synchronized boolean failedBefore(Reading reading, long line) {
    Cell failure = failures.get(reading);
    return failure != null && failure.line < line;
  }

  private synchronized boolean doubtedBefore(Reading reading, long line) {
    Cell doubt = doubts.get(reading);
    return doubt != null && doubt.line < line;
  }

  private synchronized void fail(Reading reading, Cell cell) {
    failures.put(reading, cell.earlier(failures.get(reading)));
  }

  private synchronized void doubt(Reading reading, Cell cell) {
    doubts.put(reading, cell.earlier(doubts.get(reading)));
  }

  private synchronized void succeed(Set<Reading> readings, Traits seen) {
    readings.stream().filter(traits::containsKey).forEach(reading -> traits(reading).add(seen));
  }

  private synchronized void finish(RowRange rows, Set<Reading> stored) {
    kept.retainAll(stored);
    for (int row = rows.first(); row < rows.end() && !hasCells; row++) {
      hasCells = !rows.cells().isEmpty(row, column);
    }
    if (rows.block() == 0) {
      int lead = 0;
      for (int row = rows.first(); row < Math.min(rows.end(), rows.first() + SAMPLE_ROWS); row++) {
        if (!Reading.isMissing(rows.cells(), row, column)) {
          lead += Reading.isValue(rows.cells(), row, column) ? 1 : -1;
        }
      }
      startsTyped = lead > 0;
    }
  }

  /** The readings that fit every cell, best first. */
  synchronized List<Reading> possible() {
    return candidates.stream().filter(reading -> !failures.containsKey(reading)).toList();
  }

  synchronized Traits traits(Reading reading) {
    return requireNonNull(traits.get(reading));
  }

  /** Whether this reading fits, and some cell rules out its twin. */
  synchronized boolean proves(Reading reading) {
    return possible().contains(reading) && failures.containsKey(reading.twin());
  }

  /** The cell that ended the reading which held longest. */
  synchronized Cell lastFailure() {
    return Collections.max(failures.values(), Comparator.comparingLong(Cell::line));
  }

  /** The first cell that could mean something else. */
  synchronized Cell firstDoubt(Reading reading) {
    return requireNonNull(doubts.getOrDefault(reading, doubts.get(reading.twin())));
  }

  synchronized boolean isKept(Reading reading) {
    return kept.contains(reading);
  }

  synchronized boolean hasCells() {
    return hasCells;
  }

  /** Whether most of the first cells are numbers or dates. */
  synchronized boolean startsTyped() {
    return startsTyped;
  }
}
