package org.rollingmatch.files.xlsx;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/**
 * The cells of a sheet, as a grid of the columns that hold any. Finding those takes a read of its
 * own, since a sheet does not reliably say.
 */
public final class SheetSource implements CellSource {
  private static final int BLOCK_BYTES = 1 << 18;

  private final DataFile workbook;
  private final DataFile named;
  private final String sheet;
  private final FileSettings settings;
  private final int[] columns;
  private final long blocks;

  /** Opens a sheet, or without one, the only sheet that has cells. */
  public SheetSource(
      DataFile file, Optional<String> sheet, FileSettings settings, Runnable checkCanceled)
      throws IOException {
    Workbook.checkSize(file, checkCanceled);
    this.workbook = file;
    this.sheet = sheet.isPresent() ? sheet.get() : onlySheet(file);
    this.named =
        sheet
            .map(name -> new DataFile(file.path(), file.name() + ", sheet " + name, ""))
            .orElse(file);
    this.settings = settings;
    BitSet used = new BitSet();
    long count = 0;
    try (SheetRows rows = new SheetRows(file, this.sheet)) {
      for (; rows.next(); count++) {
        checkCanceled.run();
        for (int column = used.nextClearBit(0);
            column < rows.width();
            column = used.nextClearBit(column + 1)) {
          used.set(column, !rows.text(column).isEmpty());
        }
      }
    }
    columns = used.stream().toArray();
    blocks = count * columns.length * Long.BYTES / BLOCK_BYTES + 1;
  }

  private static String onlySheet(DataFile file) throws IOException {
    List<String> sheets = Workbook.sheetsWithCells(file);
    if (sheets.isEmpty()) {
      throw BAD_FILE.error("%s is empty. It needs at least a row of column names.", file.name());
    }
    if (sheets.size() > 1) {
      throw BAD_FILE.error(
          "%s has the sheets %s, but a workbook in a subfolder may have only one with cells.",
          file.name(), String.join(", ", sheets));
    }
    return sheets.get(0);
  }

  @Override
  public DataFile file() {
    return named;
  }

  @Override
  public CellBlock firstRows() throws IOException {
    long wanted =
        (long) Math.max(settings.headerLine.orElse(0), settings.dataLine.orElse(0)) + FIRST_ROWS;
    CellBlock cells = new CellBlock();
    try (SheetRows rows = new SheetRows(workbook, sheet)) {
      fill(cells, rows, () -> cells.rows() >= wanted);
    }
    return cells;
  }

  /** Returns false if the sheet ended before the block was full. */
  private boolean fill(CellBlock cells, SheetRows rows, BooleanSupplier isFull) throws IOException {
    cells.start();
    while (!isFull.getAsBoolean()) {
      if (!rows.next()) {
        return false;
      }
      boolean blank = true;
      for (int column : columns) {
        blank &=
            cells.addCell(
                    rows.text(column),
                    rows.isTyped(column) ? CellBlock.Origin.VALUE : CellBlock.Origin.TEXT)
                == 0;
      }
      if (blank) {
        cells.dropRow();
      } else {
        cells.endRow(rows.line());
      }
    }
    return true;
  }

  @Override
  public Blocks open(int width) throws IOException {
    return new SheetBlocks(new SheetRows(workbook, sheet));
  }

  /** One thread at a time parses the sheet, while the others parse the cells that they took. */
  private final class SheetBlocks implements Blocks {
    private final SheetRows rows;
    private int nextNumber;
    private boolean ended;

    SheetBlocks(SheetRows rows) {
      this.rows = rows;
    }

    @Override
    public long count() {
      return blocks;
    }

    @Override
    public Feed feed() {
      return new Feed() {
        private final CellBlock cells = new CellBlock();
        private int number;

        @Override
        public boolean next() throws IOException {
          synchronized (SheetBlocks.this) {
            if (ended) {
              return false;
            }
            number = nextNumber++;
            // This stays set if the read fails, which stops the other threads.
            ended = true;
            ended = !fill(cells, rows, () -> cells.sizeInBytes() >= BLOCK_BYTES);
            return true;
          }
        }

        @Override
        public CellBlock cells() {
          return cells;
        }

        @Override
        public int number() {
          return number;
        }
      };
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
