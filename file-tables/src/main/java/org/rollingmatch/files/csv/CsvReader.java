package org.rollingmatch.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.column.Workers;
import org.rollingmatch.files.csv.split.BlockReader;
import org.rollingmatch.files.csv.split.CsvBlock;
import org.rollingmatch.files.csv.split.RawBlock;
import org.rollingmatch.files.csv.split.RowRange;
import org.rollingmatch.files.csv.type.CellFormat;
import org.rollingmatch.files.csv.type.CellReader;
import org.rollingmatch.files.csv.type.TypeEvidence;
import org.rollingmatch.files.csv.type.TypeInference;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;

/**
 * Reads a CSV or TSV file. Opening it parses every row, since any row can change a column's type.
 *
 * <pre>
 * BlockReader --+-- CsvBlock -- TypeEvidence of each column --+-- TypeInference
 *  (serial)     +-- CsvBlock -- ...       (on all cores)    --+
 * </pre>
 */
public final class CsvReader implements TableReader {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?(totals?|sum):?");

  /** A wide file gets larger blocks, so that each still holds a fair number of rows. */
  private static final int BLOCK_BYTES_PER_COLUMN = 512;

  private interface BlockWork {
    void accept(RowRange rows, CellReader reader);
  }

  private final DataFile file;
  private final FileSettings settings;
  private final CsvLayout layout;
  private final List<FileColumn> columns = new ArrayList<>();
  private final List<CellFormat> formats = new ArrayList<>();

  /**
   * For each column of the table, the position of its cell in a row. They differ if a column was
   * dropped.
   */
  private final List<Integer> positions = new ArrayList<>();

  private final int rows;

  /**
   * Opens the file, and in the same pass tries to load the columns whose names are {@code wanted}.
   */
  public CsvReader(DataFile file, FileSettings settings, Predicate<String> wanted, ColumnLoad load)
      throws IOException {
    this.file = file;
    this.settings = settings;
    layout = CsvLayout.detect(file, settings);
    int width = layout.headerNames().size();
    TypeInference types =
        new TypeInference(file.name(), settings, layout.columnNames(), layout.delimiter());
    // A column without a name is dropped if it proves empty, so this pass does not load it.
    BitSet toLoad = new BitSet();
    for (int i = 0; i < width; i++) {
      if (!layout.headerNames().get(i).isEmpty() && wanted.test(layout.name(i))) {
        toLoad.set(i);
        load.addColumn(i);
      }
    }
    BlockWork gatherEvidence =
        (range, reader) -> {
          for (int i = 0; i < width; i++) {
            int position = i;
            Consumer<SegmentBuilder> store =
                values -> load.add(position, range.blockNumber(), values);
            types.evidence(i).add(range, reader, toLoad.get(i) ? store : null);
          }
        };
    rows = file.checkRowCount(forEachBlock(load, gatherEvidence));
    for (int i = 0; i < width; i++) {
      TypeEvidence evidence = types.evidence(i);
      if (evidence.hasNonBlankCell() || !layout.headerNames().get(i).isEmpty()) {
        TypeInference.InferredColumn inferred = types.infer(i);
        boolean usable =
            evidence.storedValuesAreIn(inferred.format()) && inferred.column().problem().isEmpty();
        if (usable) {
          load.moveColumn(i, columns.size());
        } else {
          load.dropColumn(i);
        }
        columns.add(inferred.column());
        formats.add(inferred.format());
        positions.add(i);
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
    forEachBlock(
        load,
        (range, reader) -> {
          // The formats are chosen, so a number with leading zeros is in a declared column.
          reader.allowLeadingZeros(true);
          for (int column : wanted) {
            int position = positions.get(column);
            int badRow =
                reader.read(
                    formats.get(column), range.cells(), position, range.first(), range.end());
            if (badRow >= 0) {
              throw file.damaged("it no longer reads as it did");
            }
            load.add(column, range.blockNumber(), reader.values());
          }
        });
  }

  /**
   * Makes one pass: does the work for each block that has rows of data, on all cores. Returns the
   * number of those rows.
   */
  private long forEachBlock(ColumnLoad load, BlockWork work) throws IOException {
    AtomicLong count = new AtomicLong();
    int size =
        Math.max(BlockReader.BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * layout.headerNames().size());
    try (BlockReader blocks = new BlockReader(file, settings, layout.delimiter(), size)) {
      Workers.run(
          Files.size(file.path()) / size + 1,
          load,
          () ->
              new Workers.Worker() {
                private final RawBlock block = new RawBlock();
                private final CsvBlock cells = new CsvBlock(file.name(), layout.delimiter());
                private final CellReader reader = new CellReader(settings.dateFormat);

                @Override
                public boolean work() throws IOException {
                  if (!blocks.next(block)) {
                    return false;
                  }
                  RowRange range = tableRows(block, cells);
                  if (range.first() < range.end()) {
                    count.addAndGet(range.end() - range.first());
                    work.accept(range, reader);
                  }
                  return true;
                }

                @Override
                public int piece() {
                  return block.number();
                }
              });
    }
    return count.get();
  }

  /** Splits a block, finds its rows of data, and checks their width and encoding. */
  private RowRange tableRows(RawBlock block, CsvBlock cells) {
    boolean validUtf8 = block.isValidUtf8();
    cells.split(block, Integer.MAX_VALUE);
    int first = 0;
    while (first < cells.rows() && cells.line(first) < layout.dataLine()) {
      first++;
    }
    int end = block.isLast() && endsWithTotals(cells, first) ? cells.rows() - 1 : cells.rows();
    int width = layout.headerNames().size();
    for (int row = first; row < end; row++) {
      if (cells.width(row) != width) {
        throw wrongWidth(cells, row);
      }
      if (!validUtf8) {
        checkEncoding(cells, row);
      }
    }
    return new RowRange(block.number(), cells, first, end);
  }

  /**
   * Whether the last row is a row of totals that the user asked to skip. Throws if it looks like
   * one and no setting says what to do.
   */
  private boolean endsWithTotals(CsvBlock cells, int first) {
    int row = cells.rows() - 1;
    if (row < first || !TOTAL.matcher(cells.text(row, 0)).matches()) {
      return false;
    }
    if (settings.totalsRow.isPresent()) {
      return settings.totalsRow.get() == FileSettings.TotalsRow.SKIP;
    }
    throw BAD_FILE.error(
        "%s, line %d: this looks like a row of totals. After the folder, add %s or %s.",
        file.name(),
        cells.line(row),
        settings.urlSuffix("totalsRow=skip"),
        settings.urlSuffix("totalsRow=keep"));
  }

  private MatchException wrongWidth(CsvBlock cells, int row) {
    int width = layout.headerNames().size();
    return BAD_FILE.error(
        "%s, line %d: the row that starts with %s has %d cells, but the header has %d. %s",
        file.name(),
        cells.line(row),
        FileText.quote(cells.text(row, 0)),
        cells.width(row),
        width,
        cells.width(row) < width
            ? "The file may be cut short, or the line may be a note; mend or delete it."
            : "Put quotes around a value that holds the delimiter. If the header is further down,"
                + " add "
                + settings.urlSuffix("headerLine=N")
                + " after the folder.");
  }

  private void checkEncoding(CsvBlock cells, int row) {
    for (int i = 0; i < cells.width(row); i++) {
      if (FileText.decode(cells.bytes(), cells.from(row, i), cells.to(row, i), UTF_8) == null) {
        String place = file.name() + ", line " + cells.line(row) + ", column " + layout.name(i);
        throw FileText.wrongEncoding(place, settings.encoding.orElse(UTF_8), settings);
      }
    }
  }
}
