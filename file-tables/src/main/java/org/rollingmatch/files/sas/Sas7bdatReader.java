package org.rollingmatch.files.sas;

import java.io.IOException;
import java.util.List;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/** Reads a SAS data set: of 32 or 64 bits, in either byte order, compressed or not. */
public final class Sas7bdatReader implements TableReader {
  private final SasTable table;

  /** Opens the file. It loads no column, and uses {@code load} only to check for a cancel. */
  public Sas7bdatReader(DataFile file, FileSettings settings, ColumnLoad load) throws IOException {
    Sas7bdatHeader header = Sas7bdatHeader.read(file);
    Sas7bdatSubheaders subheaders = new Sas7bdatSubheaders(file, header);
    SasRows rows = new Sas7bdatRows(file, header, subheaders, load::checkCanceled);
    SasText text = SasEncodings.choose(file, settings, header.encoding());
    table = new SasTable(file, settings, text, subheaders.fields(), rows, load::checkCanceled);
  }

  /** The label of the data set. Pages are read only until it is found. */
  public static String label(DataFile file, FileSettings settings) throws IOException {
    Sas7bdatHeader header = Sas7bdatHeader.read(file);
    Sas7bdatSubheaders subheaders = new Sas7bdatSubheaders(file, header);
    try (Sas7bdatPage page = new Sas7bdatPage(file, header)) {
      for (long number = 0; number < header.pages() && !subheaders.hasTableLabel(); number++) {
        page.skim(number);
        for (int pointer = 0; pointer < page.pointers(); pointer++) {
          if (page.entry(pointer) == Sas7bdatPage.Entry.PLAIN) {
            subheaders.take(page, pointer);
          }
        }
      }
    }
    return SasEncodings.choose(file, settings, header.encoding())
        .tableLabel(subheaders.tableLabel());
  }

  @Override
  public List<FileColumn> columns() {
    return table.columns();
  }

  @Override
  public int rows() {
    return table.rows();
  }

  @Override
  public void load(int[] wanted, ColumnLoad load) throws IOException {
    table.load(wanted, load);
  }
}
