package org.rollingmatch.files.cell.table;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.cell.type.CellReader;
import org.rollingmatch.files.cell.type.Looks;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileSettings.LastRows;
import org.rollingmatch.files.folder.FileText;

/**
 * The totals and notes that run from under a table to the end of its file. A block cannot tell
 * whether rows follow it, so if one ends in such a row, the file is read once more to find out.
 */
final class Trailer {
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(grand )?(totals?|sum)( ?\\(.*\\))? ?:?");

  /** A note has at most a label and a value. */
  private static final int NOTE_CELLS = 2;

  /** A row for a message. */
  private record Found(long line, String start, boolean totals) {}

  private final CellSource source;
  private final FileSettings settings;
  private final Layout layout;

  /** The first row of totals and the first note in the trailer, in order; null until needed. */
  private @Nullable List<Found> found;

  Trailer(CellSource source, FileSettings settings, Layout layout) {
    this.source = source;
    this.settings = settings;
    this.layout = layout;
  }

  /**
   * The row of a block before which the table's rows end. Throws if the file has a trailer that no
   * setting skips.
   */
  int endOfTable(CellBlock cells, int first, Runnable checkCanceled) throws IOException {
    int end = cells.rows();
    if (end > first && (isTotals(cells, end - 1) || mayBeNote(cells, end - 1))) {
      long line = firstLine(checkCanceled);
      while (end > first && cells.line(end - 1) >= line) {
        end--;
      }
    }
    return end;
  }

  private synchronized long firstLine(Runnable checkCanceled) throws IOException {
    List<Found> rows = found == null ? find(checkCanceled) : found;
    found = rows;
    for (Found row : rows) {
      if ((row.totals ? settings.totalsRow : settings.notes).isEmpty()) {
        throw doubt(row);
      }
    }
    return rows.isEmpty() ? Long.MAX_VALUE : rows.get(0).line;
  }

  private List<Found> find(Runnable checkCanceled) throws IOException {
    List<Found> run = new ArrayList<>();
    CellReader reader = new CellReader();
    long lastLine = layout.dataLine() - 1;
    try (CellSource.Blocks blocks = source.open(layout.width())) {
      for (CellSource.Feed feed = blocks.feed(); feed.next(); checkCanceled.run()) {
        CellBlock cells = feed.cells();
        for (int row = 0; row < cells.rows(); row++) {
          if (cells.line(row) >= layout.dataLine()) {
            extend(run, cells, row, cells.line(row) > lastLine + 1, reader);
            lastLine = cells.line(row);
          }
        }
      }
    }
    return run;
  }

  /** Adds a row to the run of totals and notes before it, or ends that run. */
  private void extend(
      List<Found> run, CellBlock cells, int row, boolean followsGap, CellReader reader) {
    boolean totals = isTotals(cells, row);
    boolean inNotes = run.stream().anyMatch(each -> !each.totals);
    if (!totals && !(mayBeNote(cells, row) && isNote(cells, row, followsGap || inNotes, reader))) {
      run.clear();
    } else if (run.stream().noneMatch(each -> each.totals == totals)) {
      run.add(new Found(cells.line(row), cells.text(row, cells.firstFilled(row)), totals));
    }
  }

  private boolean isTotals(CellBlock cells, int row) {
    return !settings.totalsRow.equals(Optional.of(LastRows.KEEP))
        && TOTAL.matcher(cells.text(row, cells.firstFilled(row))).matches();
  }

  /** Whether a row has a note's shape: another width than the table's, or few cells. */
  private boolean mayBeNote(CellBlock cells, int row) {
    if (settings.notes.equals(Optional.of(LastRows.KEEP))) {
      return false;
    }
    int filled = cells.filledCells(row);
    return cells.width(row) != layout.width()
        || (filled <= NOTE_CELLS && 2 * filled <= layout.width());
  }

  /** Whether such a row starts with text that is set apart, or unlike the table's first column. */
  private boolean isNote(CellBlock cells, int row, boolean apart, CellReader reader) {
    int first = cells.firstFilled(row);
    long values =
        IntStream.range(0, cells.width(row))
            .filter(column -> Looks.of(cells, row, column, reader).isValue())
            .count();
    if (values > 1 || Looks.of(cells, row, first, reader) != Looks.TEXT) {
      return false;
    }
    boolean unlike =
        layout.unnamed().nextClearBit(0) >= first
            && switch (layout.firstColumn()) {
              case VALUES -> true;
              case SINGLE_WORDS -> cells.text(row, first).contains(" ");
              case ANY_TEXT -> false;
            };
    return unlike || (apart && (cells.width(row) != layout.width() || cells.filledCells(row) == 1));
  }

  private MatchException doubt(Found row) {
    String setting = row.totals ? "totalsRow" : "notes";
    return BAD_FILE.error(
        "%s, line %d: this looks like %s. It starts with %s. After the folder, add %s or %s.",
        source.file().name(),
        row.line,
        row.totals ? "a row of totals" : "a note under the table",
        FileText.quote(row.start),
        settings.urlSuffix(setting + "=skip"),
        settings.urlSuffix(setting + "=keep"));
  }
}
