package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;

import com.epam.parso.Column;
import com.epam.parso.ColumnFormat;
import com.epam.parso.SasFileProperties;
import com.epam.parso.SasFileReader;
import com.epam.parso.date.OutputDateType;
import com.epam.parso.impl.SasFileReaderImpl;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/**
 * Reads a SAS data set through the library Parso.
 *
 * <p>Parso logs most damage and reads on, so its counts of pages, columns and rows are checked
 * here. It also replaces bytes that it cannot decode. So it is asked for Latin-1, which keeps every
 * byte, and the text is decoded afterwards.
 */
public final class Sas7bdatReader implements TableReader {
  private static final int MIN_NUMBER_BYTES = 3;

  private final DataFile file;
  private final List<SasVariable> variables = new ArrayList<>();
  private final List<FileColumn> columns = new ArrayList<>();
  private final int rows;

  /** Opens the file. It loads no column, and uses {@code load} only to check for a cancel. */
  public Sas7bdatReader(DataFile file, FileSettings settings, ColumnLoad load) throws IOException {
    this.file = file;
    try (EndTrackingStream in = new EndTrackingStream(file)) {
      SasFileReader reader = openParso(file, in);
      SasFileProperties properties = reader.getSasFileProperties();
      if (reader.getColumns().isEmpty()
          || reader.getColumns().size() != properties.getColumnsCount()) {
        throw file.damaged("its variables cannot be read");
      }
      if (Files.size(file.path())
          < properties.getHeaderLength() + properties.getPageCount() * properties.getPageLength()) {
        throw file.damaged("it has fewer pages than its header says");
      }
      Charset encoding = encoding(settings, properties);
      for (Column column : reader.getColumns()) {
        boolean numeric = column.getType() == Number.class;
        if (numeric && column.getLength() < MIN_NUMBER_BYTES) {
          throw BAD_FILE.error(
              "%s has numbers of two bytes, as on z/OS. Export it as XPT.", file.name());
        }
        SasVariable variable =
            new SasVariable(
                file,
                settings,
                encoding,
                text(column.getName(), encoding),
                text(column.getLabel(), encoding),
                numeric ? column.getFormat().getName() : null);
        variables.add(variable);
        columns.add(variable.column());
      }
      rows = file.checkRowCount(countRows(reader, in, load));
    }
  }

  /** The file's bytes. It notes when Parso reads past their end, which Parso does not report. */
  private static final class EndTrackingStream extends BufferedInputStream {
    private boolean ended;

    EndTrackingStream(DataFile file) throws IOException {
      super(Files.newInputStream(file.path()));
    }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
      int count = super.read(bytes, offset, length);
      ended |= count < 0;
      return count;
    }
  }

  /**
   * Counts the rows by reading them: the header's count includes deleted rows, and Parso's count of
   * those is wrong. A compressed file does not store its deleted rows, so it may end early. Any
   * other file that does is damaged.
   */
  private long countRows(SasFileReader reader, EndTrackingStream in, ColumnLoad load)
      throws IOException {
    SasFileProperties properties = reader.getSasFileProperties();
    long count = 0;
    for (long row = 0;
        row < properties.getRowCount() && !(in.ended && properties.isCompressed());
        row++) {
      if (in.ended) {
        throw file.damaged(
            "its pages hold " + row + " of its " + properties.getRowCount() + " rows");
      }
      count += next(reader, List.of(), row) == null ? 0 : 1;
      load.checkCanceled();
    }
    return count;
  }

  private static SasFileReader openParso(DataFile file, InputStream in) {
    try {
      return new SasFileReaderImpl(in, ISO_8859_1.name(), OutputDateType.SAS_VALUE);
    } catch (RuntimeException e) {
      throw file.damaged("its header cannot be read").causedBy(e);
    }
  }

  private static Charset encoding(FileSettings settings, SasFileProperties properties) {
    String name = properties.getEncoding();
    return settings.encoding.orElse(
        name != null && Charset.isSupported(name) ? Charset.forName(name) : UTF_8);
  }

  /** Decodes a name or label that Parso read as Latin-1. */
  private static String text(@Nullable String latin, Charset encoding) {
    return latin == null ? "" : new String(latin.getBytes(ISO_8859_1), encoding).strip();
  }

  /** The label of the data set, for which no row is read. */
  public static String label(DataFile file, FileSettings settings) throws IOException {
    try (EndTrackingStream in = new EndTrackingStream(file)) {
      SasFileProperties properties = openParso(file, in).getSasFileProperties();
      return text(properties.getFileLabel(), encoding(settings, properties));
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
    SegmentBuilder[] builders = new SegmentBuilder[wanted.length];
    Arrays.setAll(builders, i -> new SegmentBuilder());
    // The more columns, the fewer rows to a segment, which bounds what the builders hold together.
    int segmentRows = Math.max(64, Math.min(1 << 14, (1 << 18) / wanted.length));
    int row = 0;
    try (EndTrackingStream in = new EndTrackingStream(file)) {
      SasFileReader reader = openParso(file, in);
      // Parso rounds a number that is within 1e-14 of an integer, unless it is a date. Calling
      // every column a date gets the exact numbers.
      reader.getColumns().forEach(column -> column.setFormat(new ColumnFormat("DATE")));
      for (long remaining = reader.getSasFileProperties().getRowCount();
          remaining > 0;
          remaining--) {
        Object[] values = next(reader, null, row);
        if (values != null) {
          for (int i = 0; i < wanted.length; i++) {
            add(variables.get(wanted[i]), values[wanted[i]], row, builders[i]);
          }
          if (++row % segmentRows == 0) {
            flush(wanted, builders, row - 1, load);
          }
        }
      }
    }
    if (row != rows) {
      throw file.damaged(row + " of its " + rows + " rows can be read");
    }
    flush(wanted, builders, row, load);
  }

  /**
   * The next row, with all columns unless some are named, or null for one that is deleted or
   * absent.
   */
  private Object @Nullable [] next(SasFileReader reader, @Nullable List<String> names, long row)
      throws IOException {
    try {
      return reader.readNext(names);
    } catch (RuntimeException e) {
      throw file.damaged("row " + (row + 1) + " cannot be read").causedBy(e);
    }
  }

  private static void add(
      SasVariable variable, @Nullable Object value, int row, SegmentBuilder out) {
    if (value instanceof Number number) {
      variable.addNumber(number.doubleValue(), row, out);
    } else if (value instanceof String text) {
      variable.addText(text.getBytes(ISO_8859_1), 0, text.length(), row, out);
    } else {
      out.addNull();
    }
  }

  private static void flush(int[] wanted, SegmentBuilder[] builders, int sortKey, ColumnLoad load) {
    load.checkCanceled();
    for (int i = 0; i < wanted.length; i++) {
      load.add(wanted[i], sortKey, builders[i]);
      builders[i].clear();
    }
  }
}
