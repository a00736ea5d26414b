package org.rollingmatch.files.sas;

import java.io.IOException;
import java.util.List;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/** Reads a SAS transport file that holds one data set. */
public final class XptReader implements TableReader {
  private final SasTable table;

  public XptReader(DataFile file, FileSettings settings) throws IOException {
    XptHeader header = XptHeader.read(file);
    SasText text = SasEncodings.choose(file, settings, SasEncodings.NONE);
    table =
        new SasTable(file, settings, text, header.fields(), new XptRows(file, header), () -> {});
  }

  /** The label of the data set, for which only the header is read. */
  public static String label(DataFile file, FileSettings settings) throws IOException {
    byte[] label = XptHeader.read(file).label();
    return SasEncodings.choose(file, settings, SasEncodings.NONE).tableLabel(label);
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
