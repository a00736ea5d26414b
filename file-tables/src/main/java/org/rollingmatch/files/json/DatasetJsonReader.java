package org.rollingmatch.files.json;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/** Reads a CDISC Dataset-JSON 1.1 file, in either of its forms, on one thread. */
public final class DatasetJsonReader implements TableReader {
  /** The columns of a pass together hold at most about this many values that are not yet added. */
  private static final int PENDING_VALUES = 1 << 18;

  private final JsonSource source;
  private final List<JsonColumn> fields;
  private final List<FileColumn> columns;
  private final int rows;

  public DatasetJsonReader(DataFile file, FileSettings settings, ColumnLoad load)
      throws IOException {
    source = new JsonSource(file, settings);
    Header header = Header.read(source, load::checkCanceled);
    List<JsonColumn> described = header.columns();
    fields = described;
    walk(header.records(), load, (row, column, json) -> described.get(column).observe(row, json));
    rows = file.checkRowCount(header.records());
    columns = described.stream().map(JsonColumn::column).toList();
  }

  /** The data set's label. Other JSON is refused after at most its first 4 MB. */
  public static String label(DataFile file, FileSettings settings) throws IOException {
    return Header.label(new JsonSource(file, settings));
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
    @Nullable SegmentBuilder[] builders = new SegmentBuilder[fields.size()];
    for (int column : wanted) {
      builders[column] = new SegmentBuilder();
    }
    int segmentRows = PENDING_VALUES / Math.max(1, wanted.length);
    walk(
        rows,
        load,
        (row, column, json) -> {
          SegmentBuilder out = builders[column];
          if (out != null) {
            fields.get(column).add(row, json, out);
            if (out.isFull() || row % segmentRows == 0 || row == rows) {
              load.add(column, row, out);
              out.clear();
            }
          }
        });
  }

  private void walk(long records, ColumnLoad load, JsonRows.Visitor visitor) throws IOException {
    JsonRows walker = new JsonRows(source.file(), fields.size(), records, visitor);
    source.parse(bytes -> load.checkCanceled(), walker::read);
  }
}
