package org.rollingmatch.files.cell.type;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.cell.RowRange;
import org.rollingmatch.files.column.SegmentBuilder;

/**
 * Records which cell formats fit one column, and the traits of its cells in each. Blocks are added
 * from any thread, in any order.
 *
 * <p>A block is tried in each format that no earlier line has ruled out, and most formats fail at
 * its first cell. The values from the first format that fits the block can be stored. If every
 * block was stored in the format that is chosen in the end, the column needs no second pass.
 */
public final class TypeEvidence {
  private final ColumnRules rules;
  private final CellCensus census = new CellCensus();
  private final Map<CellFormat, ValueTraits> traits = new EnumMap<>(CellFormat.class);

  /** For each format that is ruled out, the first cell that does not fit it. */
  private final Map<CellFormat, QuotedCell> failures = new EnumMap<>(CellFormat.class);

  /** For each format, the first cell that is {@link ValueTraits#AMBIGUOUS} in it. */
  private final Map<CellFormat, QuotedCell> ambiguousCells = new EnumMap<>(CellFormat.class);

  /** The formats that give exactly the values that were stored, in every block so far. */
  private final Set<CellFormat> formatsOfStoredValues = EnumSet.allOf(CellFormat.class);

  private @Nullable QuotedCell firstFilled;

  TypeEvidence(ColumnRules rules) {
    this.rules = rules;
    rules.candidates().forEach(format -> traits.put(format, new ValueTraits()));
  }

  /**
   * Examines the rows of a block, and hands their values to {@code store} if that is not null.
   *
   * @param column the position of the column's cell in these rows
   */
  public void add(
      RowRange rows, int column, CellReader reader, @Nullable Consumer<SegmentBuilder> store) {
    Set<CellFormat> stored = EnumSet.noneOf(CellFormat.class);
    Set<CellFormat> tried = EnumSet.noneOf(CellFormat.class);
    for (CellFormat format : rules.candidates()) {
      if (tried.contains(format) || standsBefore(failures, format, rows)) {
        continue;
      }
      int failed = reader.read(format, rules, rows.cells(), column, rows.first(), rows.end());
      if (failed >= 0) {
        keepFirst(failures, format, QuotedCell.of(rows, failed, column));
        continue;
      }
      ValueTraits seen = reader.traits();
      Set<CellFormat> equivalent = equivalentFormats(format, seen);
      if (stored.isEmpty()) {
        stored.addAll(equivalent);
        census.addFitted(format, seen.values);
        if (store != null) {
          store.accept(reader.values());
        }
      }
      tried.addAll(equivalent);
      recordSuccess(equivalent, seen);
      if (seen.has(ValueTraits.AMBIGUOUS)) {
        findAmbiguousCell(format, rows, column, reader);
      }
    }
    if (!rules.isNamed()) {
      count(rows, column, reader, !stored.isEmpty());
    }
    if (stored.isEmpty() && store != null) {
      reader.read(CellFormat.TEXT, rules, rows.cells(), column, rows.first(), rows.end());
      store.accept(reader.values());
      stored.add(CellFormat.TEXT);
    }
    finishBlock(rows, column, stored);
  }

  private void count(RowRange rows, int column, CellReader reader, boolean fitted) {
    if (!fitted) {
      census.addUnfitted(rows, column, reader);
    }
    census.addWidths(rows, column);
    rules.dateFormat().ifPresent(pattern -> census.addDates(rows, column, pattern, reader));
  }

  /**
   * The formats that give a block the same values as one that fits it, and so need not be tried.
   */
  private static Set<CellFormat> equivalentFormats(CellFormat format, ValueTraits seen) {
    if (seen.values == 0) {
      // Blanks are NULL in every format, and missing marks in all but TEXT.
      return EnumSet.range(
          CellFormat.PATTERN,
          seen.has(ValueTraits.MISSING_MARK) ? CellFormat.TIME : CellFormat.TEXT);
    }
    return EnumSet.of(format, seen.has(ValueTraits.TWIN_DIFFERS) ? format : format.twin());
  }

  private void findAmbiguousCell(CellFormat format, RowRange rows, int column, CellReader reader) {
    for (int row = rows.first();
        row < rows.end() && !standsBefore(ambiguousCells, format, rows);
        row++) {
      reader.read(format, rules, rows.cells(), column, row, row + 1);
      if (reader.traits().has(ValueTraits.AMBIGUOUS)) {
        keepFirst(ambiguousCells, format, QuotedCell.of(rows, row, column));
        return;
      }
    }
  }

  private synchronized boolean standsBefore(
      Map<CellFormat, QuotedCell> cells, CellFormat format, RowRange rows) {
    QuotedCell cell = cells.get(format);
    return cell != null && cell.position() < rows.position(rows.first());
  }

  private synchronized void keepFirst(
      Map<CellFormat, QuotedCell> cells, CellFormat format, QuotedCell cell) {
    cells.merge(format, cell, QuotedCell::earlier);
  }

  private synchronized void recordSuccess(Set<CellFormat> formats, ValueTraits seen) {
    formats.stream().filter(traits::containsKey).forEach(format -> traits(format).add(seen));
  }

  private synchronized void finishBlock(RowRange rows, int column, Set<CellFormat> stored) {
    formatsOfStoredValues.retainAll(stored);
    for (int row = rows.first();
        row < rows.end() && (firstFilled == null || rows.position(row) < firstFilled.position());
        row++) {
      firstFilled =
          rows.cells().isEmpty(row, column) ? firstFilled : QuotedCell.of(rows, row, column);
    }
  }

  public ColumnRules rules() {
    return rules;
  }

  CellCensus census() {
    return census;
  }

  /** The formats that fit every cell, in order of preference. */
  synchronized List<CellFormat> fittingFormats() {
    return rules.candidates().stream().filter(format -> !failures.containsKey(format)).toList();
  }

  synchronized ValueTraits traits(CellFormat format) {
    return requireNonNull(traits.get(format));
  }

  /** Whether this format fits for certain, and some cell rules out its twin. */
  synchronized boolean fitsButNotTwin(CellFormat format) {
    return fittingFormats().contains(format)
        && failures.containsKey(format.twin())
        && (format.isNumber() || traits(format).has(ValueTraits.CERTAIN));
  }

  /** The cell that ruled out the format which fitted furthest into the table, among some. */
  synchronized Optional<QuotedCell> lastFailure(Predicate<CellFormat> among) {
    return failures.keySet().stream()
        .filter(among)
        .map(failures::get)
        .max(Comparator.comparingLong(QuotedCell::position));
  }

  /** The first cell that is {@link ValueTraits#AMBIGUOUS} in this format, or else in its twin. */
  synchronized QuotedCell firstAmbiguousCell(CellFormat format) {
    return requireNonNull(ambiguousCells.getOrDefault(format, ambiguousCells.get(format.twin())));
  }

  /** Whether the values that {@link #add} stored are those that this format gives. */
  public synchronized boolean storedValuesAreIn(CellFormat format) {
    return formatsOfStoredValues.contains(format);
  }

  synchronized Optional<QuotedCell> firstFilled() {
    return Optional.ofNullable(firstFilled);
  }

  public boolean isBlank() {
    return firstFilled().isEmpty();
  }
}
