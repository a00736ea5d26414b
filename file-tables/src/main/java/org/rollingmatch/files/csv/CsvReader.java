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
 * A CSV or TSV file. Opening it reads every row, since any row can change a column's type.
 *
 * <pre>
 * BlockReader (serial) --+-- Cells -- Evidence for each column --+-- TypeChoice
 *                        +-- Cells -- ...      (on all cores)  --+
 * </pre>
 */
public final class CsvReader implements TableReader {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?(totals?|sum):?");
  private static final int BLOCK_BYTES_PER_COLUMN = 512;

  private interface BlockWork {
    void accept(RowRange rows, CellReader reader);
  }

  private final DataFile file;
  private final FileSettings settings;
  private final CsvLayout layout;
  private final List<FileColumn> columns = new ArrayList<>();
  private final List<CellFormat> formats = new ArrayList<>();

  /** For each column, its position in a row. */
  private final List<Integer> positions = new ArrayList<>();

  private final int rows;

  public CsvReader(DataFile file, FileSettings settings, Predicate<String> wanted, ColumnLoad load)
      throws IOException {
    this.file = file;
    this.settings = settings;
    layout = CsvLayout.detect(file, settings);
    int width = layout.names().size();
    TypeInference types =
        new TypeInference(file.name(), settings, layout.columnNames(), layout.delimiter());
    // Columns without a name vanish if they are empty, so they are not loaded by this pass.
    BitSet keep = new BitSet();
    for (int i = 0; i < width; i++) {
      if (!layout.names().get(i).isEmpty() && wanted.test(layout.name(i))) {
        keep.set(i);
        load.addColumn(i);
      }
    }
    rows =
        file.checkRowCount(
            forEachBlock(
                load,
                (range, reader) -> {
                  for (int i = 0; i < width; i++) {
                    int at = i;
                    Consumer<SegmentBuilder> store = values -> load.add(at, range.block(), values);
                    types.evidence(i).add(range, reader, keep.get(i) ? store : null);
                  }
                }));
    for (int i = 0; i < width; i++) {
      TypeEvidence evidence = types.evidence(i);
      if (evidence.hasNonBlankCell() || !layout.names().get(i).isEmpty()) {
        TypeInference.InferredColumn chosen = types.infer(i);
        boolean usable =
            evidence.storedValuesAreIn(chosen.reading()) && chosen.column().problem().isEmpty();
        load.renumber(i, usable ? columns.size() : -1);
        columns.add(chosen.column());
        formats.add(chosen.reading());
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
          reader.allowLeadingZeros(true);
          for (int column : wanted) {
            int position = positions.get(column);
            if (reader.read(
                    formats.get(column), range.cells(), position, range.first(), range.end())
                >= 0) {
              throw file.damaged("it no longer reads as it did");
            }
            load.add(column, range.block(), reader.values());
          }
        });
  }

  /** Does the work for each block that has rows, and counts them. */
  private long forEachBlock(ColumnLoad load, BlockWork work) throws IOException {
    AtomicLong count = new AtomicLong();
    int size = Math.max(BlockReader.BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * layout.names().size());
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

  private RowRange tableRows(RawBlock block, CsvBlock cells) {
    boolean validUtf8 = block.isValidUtf8();
    cells.split(block, Integer.MAX_VALUE);
    int first = 0;
    while (first < cells.rows() && cells.line(first) < layout.dataLine()) {
      first++;
    }
    int end = block.isLast() && endsWithTotals(cells, first) ? cells.rows() - 1 : cells.rows();
    int width = layout.names().size();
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

  /** Whether the last row is a totals row that the user asked to skip. */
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
    int width = layout.names().size();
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
