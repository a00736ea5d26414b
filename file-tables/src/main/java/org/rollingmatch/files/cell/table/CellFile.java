package org.rollingmatch.files.cell.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.cell.RowRange;
import org.rollingmatch.files.cell.type.CellFormat;
import org.rollingmatch.files.cell.type.CellReader;
import org.rollingmatch.files.cell.type.ColumnRules;
import org.rollingmatch.files.cell.type.TypeEvidence;
import org.rollingmatch.files.cell.type.TypeInference;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.column.Workers;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;

/**
 * Reads the table in one file of cells. Call {@link #gather} and then {@link #settle} before any
 * other method.
 */
final class CellFile implements TableReader {
  private interface BlockWork {
    void accept(RowRange rows, int blockNumber, CellReader reader);
  }

  /** How to load a column. Its cell's position differs from its own if a column was dropped. */
  private record Cells(int position, CellFormat format, ColumnRules rules) {}

  private final int number;
  private final CellSource source;
  private final FileSettings settings;
  private final Layout layout;
  private final Trailer trailer;
  private final List<TypeEvidence> evidence;
  private final List<FileColumn> columns = new ArrayList<>();
  private final List<Cells> cellsOfColumns = new ArrayList<>();
  private int rows;

  /**
   * Joins the other files of the table, which {@code types} is for, as the one with this number.
   */
  CellFile(
      int number, CellSource source, FileSettings settings, Layout layout, TypeInference types) {
    this.number = number;
    this.source = source;
    this.settings = settings;
    this.layout = layout;
    trailer = new Trailer(source, settings, layout);
    evidence = layout.names().stream().map(types::evidence).toList();
  }

  /** Counts the rows, adds them to the evidence, and tries to load the {@code wanted} columns. */
  void gather(Predicate<String> wanted, ColumnLoad load) {
    // A column without a name is dropped if it proves empty, so this pass does not load it.
    BitSet toLoad = new BitSet();
    for (int i = 0; i < layout.width(); i++) {
      if (!layout.unnamed().get(i) && wanted.test(layout.names().get(i))) {
        toLoad.set(i);
        load.addColumn(i);
      }
    }
    BlockWork work =
        (range, block, reader) -> {
          for (int i = 0; i < layout.width(); i++) {
            int position = i;
            Consumer<SegmentBuilder> store = values -> load.add(position, block, values);
            evidence.get(i).add(range, i, reader, toLoad.get(i) ? store : null);
          }
        };
    rows = source.file().checkRowCount(source.file().read(() -> forEachBlock(load, work)));
  }

  /** Takes the types, once every file is gathered, and drops what was loaded in another. */
  void settle(TypeInference types, ColumnLoad load) {
    for (int i = 0; i < layout.width(); i++) {
      TypeEvidence column = evidence.get(i);
      if (!column.isBlank() || !layout.unnamed().get(i)) {
        TypeInference.InferredColumn inferred = types.infer(column);
        if (column.storedValuesAreIn(inferred.format())) {
          load.moveColumn(i, columns.size());
        } else {
          load.dropColumn(i);
        }
        columns.add(inferred.column());
        cellsOfColumns.add(new Cells(i, inferred.format(), column.rules()));
      }
    }
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public void load(int[] wanted, ColumnLoad load) throws IOException {
    BlockWork work =
        (range, block, reader) -> {
          for (int column : wanted) {
            Cells cells = cellsOfColumns.get(column);
            if (reader.read(
                    cells.format,
                    cells.rules,
                    range.cells(),
                    cells.position,
                    range.first(),
                    range.end())
                >= 0) {
              throw source.file().damaged("it no longer reads as it did");
            }
            load.add(column, block, reader.values());
          }
        };
    forEachBlock(load, work);
  }

  /**
   * Makes one pass: does the work for each block that has rows of data, on all cores. Returns the
   * number of those rows.
   */
  private long forEachBlock(ColumnLoad load, BlockWork work) throws IOException {
    AtomicLong count = new AtomicLong();
    try (CellSource.Blocks blocks = source.open(layout.width())) {
      Workers.run(
          blocks.count(),
          load,
          () ->
              new Workers.Worker() {
                private final CellSource.Feed feed = blocks.feed();
                private final CellReader reader = new CellReader();

                @Override
                public boolean work() throws IOException {
                  if (!feed.next()) {
                    return false;
                  }
                  RowRange range = tableRows(feed.cells(), load);
                  if (range.first() < range.end()) {
                    count.addAndGet(range.end() - range.first());
                    work.accept(range, feed.number(), reader);
                  }
                  return true;
                }

                @Override
                public int piece() {
                  return feed.number();
                }
              });
    }
    return count.get();
  }

  /** Finds a block's rows of data, and checks their width and encoding. */
  private RowRange tableRows(CellBlock cells, ColumnLoad load) throws IOException {
    int first = 0;
    while (first < cells.rows() && cells.line(first) < layout.dataLine()) {
      first++;
    }
    int end = trailer.endOfTable(cells, first, load::checkCanceled);
    int width = layout.width();
    for (int row = first; row < end; row++) {
      if (cells.width(row) != width) {
        throw wrongWidth(cells, row);
      }
      if (!cells.isValidUtf8()) {
        checkEncoding(cells, row);
      }
    }
    return new RowRange(number, source.file().name(), cells, first, end);
  }

  private MatchException wrongWidth(CellBlock cells, int row) {
    String advice;
    if (cells.width(row) < layout.width()) {
      advice =
          "The file may be cut short. If the missing cells are NULL, add "
              + settings.urlSuffix("shortRows=fill");
    } else if (layout.width() == 1) {
      advice =
          "If the file has one column, add "
              + settings.urlSuffix("delimiter=tab")
              + ", or if the header is further down, "
              + settings.urlSuffix("headerLine=N");
    } else {
      advice =
          "Put quotes around a value that holds the delimiter. If the header is further down, add "
              + settings.urlSuffix("headerLine=N");
    }
    return BAD_FILE.error(
        "%s, line %d: the row that starts with %s has %d cells, but the header has %d. %s after the"
            + " folder.",
        source.file().name(),
        cells.line(row),
        FileText.quote(cells.text(row, 0)),
        cells.width(row),
        layout.width(),
        advice);
  }

  private void checkEncoding(CellBlock cells, int row) {
    for (int i = 0; i < cells.width(row); i++) {
      if (FileText.decode(cells.bytes(), cells.from(row, i), cells.to(row, i), UTF_8) == null) {
        String place =
            source.file().name()
                + ", line "
                + cells.line(row)
                + ", column "
                + layout.names().get(i);
        throw FileText.wrongEncoding(place, settings.encoding.orElse(UTF_8), settings);
      }
    }
  }
}
