package org.rollingmatch.files.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.rollingmatch.core.Fault;
import org.rollingmatch.files.column.CellCursor;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.export.ExportColumn;
import org.rollingmatch.files.export.ExportTable;

/**
 * Writes a workbook of one sheet: a header row, and then typed cells. Text is inline, so none is
 * held or run.
 */
public final class WorkbookWriter {
  private static final int MOST_ROWS = 1_048_575;
  private static final int MOST_COLUMNS = 16_384;
  private static final int MOST_CHARS = 32_767;
  private static final int SHEET_NAME_CHARS = 31;

  /** Excel does not open a larger part as Java's zip stream writes it. */
  private static final long MOST_BYTES = 4_000_000_000L;

  private static final Pattern CODE_START = Pattern.compile("_x\\p{XDigit}{4}");
  private static final long DAY_MILLIS = 86_400_000;
  private static final String DECLARATION =
      "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
  private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  private static final String MAIN = SCHEMAS + "spreadsheetml/2006/main";
  private static final String RELATIONS = SCHEMAS + "officeDocument/2006/relationships";

  /** The numbers of the cell styles that {@link #STYLES} lists. */
  private static final int HEADER = 1;

  private static final int DATE = 2;
  private static final int TIME = 3;
  private static final int TIMESTAMP = 5;

  /** Added to the style of a time, it shows milliseconds. */
  private static final int WITH_MILLIS = 1;

  private static final String STYLES =
      """
      <styleSheet xmlns="%s"><numFmts count="5">\
      <numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>\
      <numFmt numFmtId="165" formatCode="hh:mm:ss"/>\
      <numFmt numFmtId="166" formatCode="hh:mm:ss.000"/>\
      <numFmt numFmtId="167" formatCode="yyyy-mm-dd hh:mm:ss"/>\
      <numFmt numFmtId="168" formatCode="yyyy-mm-dd hh:mm:ss.000"/></numFmts>\
      <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>\
      <font><b/><sz val="11"/><name val="Calibri"/></font></fonts>\
      <fills count="2"><fill><patternFill patternType="none"/></fill>\
      <fill><patternFill patternType="gray125"/></fill></fills>\
      <borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>\
      <cellXfs count="7"><xf/><xf fontId="1" applyFont="1"/>\
      <xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/>\
      <xf numFmtId="166" applyNumberFormat="1"/><xf numFmtId="167" applyNumberFormat="1"/>\
      <xf numFmtId="168" applyNumberFormat="1"/></cellXfs>\
      <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>\
      </styleSheet>\
      """
          .formatted(MAIN);

  private static final String CONTENT_TYPES =
      """
      <Types xmlns="%1$spackage/2006/content-types">\
      <Default Extension="rels" ContentType="%2$s-package.relationships+xml"/>\
      <Override PartName="/xl/workbook.xml" ContentType="%2$s%3$s.sheet.main+xml"/>\
      <Override PartName="/xl/styles.xml" ContentType="%2$s%3$s.styles+xml"/>\
      <Override PartName="/xl/worksheets/sheet1.xml" ContentType="%2$s%3$s.worksheet+xml"/>\
      </Types>\
      """
          .formatted(SCHEMAS, "application/vnd.openxmlformats", "-officedocument.spreadsheetml");

  private final ExportTable table;
  private final ZipOutputStream zip;
  private final String[] letters;
  private final StringBuilder xml = new StringBuilder();
  private long written;

  private WorkbookWriter(ExportTable table, ZipOutputStream zip) {
    this.table = table;
    this.zip = zip;
    this.letters =
        IntStream.range(0, table.columns().size())
            .mapToObj(SheetCells::letters)
            .toArray(String[]::new);
  }

  public static void write(ExportTable table, OutputStream out) throws IOException {
    if (table.rows() > MOST_ROWS || table.columns().size() > MOST_COLUMNS) {
      throw Fault.TOO_LARGE.error(
          "There are %,d rows of %,d columns, and a sheet holds %,d of %,d below its header. Write"
              + " fewer, or write CSV or Parquet.",
          table.rows(), table.columns().size(), MOST_ROWS, MOST_COLUMNS);
    }
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      zip.setLevel(3);
      WorkbookWriter writer = new WorkbookWriter(table, zip);
      writer.part("[Content_Types].xml", CONTENT_TYPES);
      writer.part("_rels/.rels", relations(relation(1, "officeDocument", "xl/workbook.xml")));
      writer.part("xl/workbook.xml", writer.workbook());
      writer.part(
          "xl/_rels/workbook.xml.rels",
          relations(
              relation(1, "worksheet", "worksheets/sheet1.xml")
                  + relation(2, "styles", "styles.xml")));
      writer.part("xl/styles.xml", STYLES);
      writer.writeSheet();
    }
  }

  private static String relations(String each) {
    return "<Relationships xmlns=\""
        + SCHEMAS
        + "package/2006/relationships\">"
        + each
        + "</Relationships>";
  }

  private static String relation(int id, String type, String target) {
    return "<Relationship Id=\"rId"
        + id
        + "\" Type=\""
        + RELATIONS
        + "/"
        + type
        + "\" Target=\""
        + target
        + "\"/>";
  }

  /** The sheet has the file's name, as far as Excel allows. */
  private String workbook() {
    String name = table.name().replaceAll("[^\\p{L}\\p{N}_. -]|[^\\x00-\\uFFFF]", "_");
    name =
        name.isBlank() || name.equalsIgnoreCase("History")
            ? "Sheet1"
            : name.substring(0, Math.min(name.length(), SHEET_NAME_CHARS));
    return "<workbook xmlns=\"%s\" xmlns:r=\"%s\"><sheets><sheet name=\"%s\" sheetId=\"1\" r:id=\"rId1\"/></sheets></workbook>"
        .formatted(MAIN, RELATIONS, name);
  }

  /** Begins a part of the archive. */
  private void part(String name, String start) throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    xml.append(DECLARATION).append(start);
    flush();
  }

  private void flush() throws IOException {
    byte[] bytes = xml.toString().getBytes(UTF_8);
    written += bytes.length;
    if (written > MOST_BYTES) {
      throw Fault.TOO_LARGE.error(
          "The sheet has over 4 GB of XML. Write fewer rows or columns, or write CSV or Parquet.");
    }
    zip.write(bytes);
    xml.setLength(0);
  }

  private void writeSheet() throws IOException {
    part("xl/worksheets/sheet1.xml", "<worksheet xmlns=\"" + MAIN + "\">");
    xml.append("<dimension ref=\"A1:")
        .append(letters[letters.length - 1])
        .append(table.rows() + 1)
        .append("\"/><cols>");
    for (int i = 1; i <= letters.length; i++) {
      xml.append(
          "<col min=\""
              + i
              + "\" max=\""
              + i
              + "\" width=\""
              + width(table.columns().get(i - 1))
              + "\" customWidth=\"1\"/>");
    }
    xml.append("</cols><sheetData><row r=\"1\">");
    for (int i = 0; i < letters.length; i++) {
      startCell(i, -1, HEADER);
      addText(table.columns().get(i).name());
    }
    CellCursor[] cells = table.cursors();
    for (int row = 0; row < table.rows(); row++) {
      table.poll(row);
      xml.append("</row><row r=\"").append(row + 2).append("\">");
      for (int i = 0; i < cells.length; i++) {
        if (cells[i].moveTo(row)) {
          addCell(i, row, cells[i]);
        }
      }
      if (xml.length() > 1 << 15) {
        flush();
      }
    }
    xml.append("</row></sheetData></worksheet>");
    flush();
  }

  /** In characters. Excel shows a date that has no room as ####. */
  private static int width(ExportColumn column) {
    int ofValues =
        column.kind() == ColumnKind.TIMESTAMP || column.kind() == ColumnKind.ZONED_TIMESTAMP
            ? 24
            : 14;
    return Math.min(60, Math.max(ofValues, column.name().length() + 2));
  }

  private void startCell(int column, int row, int style) {
    xml.append("<c r=\"").append(letters[column]).append(row + 2).append('"');
    if (style > 0) {
      xml.append(" s=\"").append(style).append('"');
    }
  }

  private void addCell(int position, int row, CellCursor cell) {
    ExportColumn column = table.columns().get(position);
    switch (column.kind()) {
      case BINARY -> throw column.noBytes(row);
      case BOOLEAN -> {
        startCell(position, row, 0);
        xml.append(" t=\"b\"><v>").append(cell.whole()).append("</v></c>");
      }
      case TEXT -> {
        String text = new String(cell.bytes(), UTF_8);
        if (text.length() > MOST_CHARS) {
          throw column.unfit(
              row,
              "the text has "
                  + text.length()
                  + " characters, and a cell holds "
                  + MOST_CHARS
                  + ". Split it over several columns, or write Parquet");
        }
        startCell(position, row, 0);
        addText(text);
      }
      case TIME -> addTime(position, row, TIME, 0, cell.whole());
      case DATE, TIMESTAMP, ZONED_TIMESTAMP -> {
        LocalDateTime time = column.inUtc(cell, row);
        if (time.getYear() < 1900) {
          throw column.unfit(
              row,
              "Excel has no dates before 1900, such as "
                  + time.toLocalDate()
                  + ". CAST it to VARCHAR");
        }
        long day = time.toLocalDate().toEpochDay() - Spelling.DAY_ZERO_1900;
        addTime(
            position,
            row,
            column.kind() == ColumnKind.DATE ? DATE : TIMESTAMP,
            day <= Spelling.FALSE_LEAP_DAY ? day - 1 : day,
            time.toLocalTime().toNanoOfDay());
      }
      default -> addNumber(position, row, 0, column.asDouble(cell, row));
    }
  }

  /** To the nearest millisecond that is still in the day. */
  private void addTime(int position, int row, int style, long day, long nanos) {
    long millis = Math.min((nanos + 500_000) / 1_000_000, DAY_MILLIS - 1);
    addNumber(
        position,
        row,
        style + (millis % 1000 == 0 ? 0 : WITH_MILLIS),
        day + (double) millis / DAY_MILLIS);
  }

  private void addNumber(int position, int row, int style, double number) {
    startCell(position, row, style);
    boolean whole = Math.abs(number) <= 0x1p53 && number == Math.rint(number);
    xml.append("><v>")
        .append(whole ? Long.toString((long) number) : Double.toString(number))
        .append("</v></c>");
  }

  /**
   * What XML cannot hold is written as {@code _x0001_} is, and so is a "_" that would start such a
   * code.
   */
  private void addText(String text) {
    xml.append(" t=\"inlineStr\"><is><t xml:space=\"preserve\">");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '<' || c == '>' || c == '&' || c == '\r') {
        xml.append("&#").append((int) c).append(';');
      } else if ((c < ' ' && c != '\t' && c != '\n')
          || c >= 0xFFFE
          || (c == '_' && CODE_START.matcher(text).region(i, text.length()).lookingAt())) {
        xml.append(String.format(Locale.ROOT, "_x%04X_", (int) c));
      } else {
        xml.append(c);
      }
    }
    xml.append("</t></is></c>");
  }
}
