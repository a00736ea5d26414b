package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes small workbooks.
 *
 * <pre>
 * new Workbooks().sheet("ae", row("id", "day"), row(1, LocalDate.of(2024, 1, 5))).write(path);
 * </pre>
 */
public final class Workbooks {
  private static final String MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
  private static final String LINKS =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  /** The cells of a row, from column A. */
  public record Row(List<@Nullable Object> cells) {}

  private final List<String> names = new ArrayList<>();
  private final List<String> sheets = new ArrayList<>();
  private final StringBuilder shared = new StringBuilder();
  private final StringBuilder codes = new StringBuilder();
  private final List<Integer> styles = new ArrayList<>(List.of(0, 14, 22, 21));
  private int sharedCount;
  private String flags = "";

  /** Each cell is a String, Number, Boolean, LocalDate, LocalDateTime, LocalTime or null. */
  public static Row row(@Nullable Object... cells) {
    return new Row(Arrays.<@Nullable Object>asList(cells));
  }

  public Workbooks sheet(String name, Row... rows) {
    return sheet(name, List.of(rows));
  }

  /** Adds a sheet whose rows start at row 1. Dates must be from March 1900 on. */
  public Workbooks sheet(String name, List<Row> rows) {
    StringBuilder xml = new StringBuilder();
    for (int i = 0; i < rows.size(); i++) {
      xml.append("<row r='").append(i + 1).append("'>");
      rows.get(i).cells().forEach(value -> xml.append(cell(value)));
      xml.append("</row>");
    }
    return sheetOfXml(name, xml.toString());
  }

  /** Adds a sheet with these {@code row} elements. */
  public Workbooks sheetOfXml(String name, String rows) {
    names.add(name);
    sheets.add("<worksheet xmlns='" + MAIN + "'><sheetData>" + rows + "</sheetData></worksheet>");
    return this;
  }

  /** Adds elements such as {@code workbookPr} to the workbook. */
  public Workbooks flags(String xml) {
    flags = xml;
    return this;
  }

  /** Adds a style with a built-in format, and returns its number. */
  public int style(int format) {
    styles.add(format);
    return styles.size() - 1;
  }

  /** Adds a style with a custom format, and returns its number. */
  public int style(String code) {
    int id = 164 + styles.size();
    codes.append("<numFmt numFmtId='" + id + "' formatCode='" + escape(code) + "'/>");
    return style(id);
  }

  /** Adds a shared text with these elements, and returns its number. */
  public int share(String xml) {
    shared.append("<si>").append(xml).append("</si>");
    return sharedCount++;
  }

  private String cell(@Nullable Object value) {
    if (value == null) {
      return "<c/>";
    } else if (value instanceof String text) {
      return cell("t='s'", share("<t xml:space='preserve'>" + escape(text) + "</t>"));
    } else if (value instanceof Boolean flag) {
      return cell("t='b'", flag ? 1 : 0);
    } else if (value instanceof LocalDate date) {
      return cell("s='1'", days(date));
    } else if (value instanceof LocalDateTime time) {
      return cell("s='2'", days(time.toLocalDate()) + days(time.toLocalTime()));
    } else if (value instanceof LocalTime time) {
      return cell("s='3'", days(time));
    }
    return cell("", (Number) value);
  }

  private static String cell(String attributes, Number value) {
    return "<c " + attributes + "><v>" + value + "</v></c>";
  }

  private static int days(LocalDate date) {
    return (int) ChronoUnit.DAYS.between(LocalDate.of(1899, 12, 30), date);
  }

  private static double days(LocalTime time) {
    return time.toNanoOfDay() / 86_400e9;
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("'", "&apos;");
  }

  /** The XML of each part by its name, for a test to change before {@link #zip}. */
  public Map<String, String> parts() {
    Map<String, String> parts = new LinkedHashMap<>();
    StringBuilder list = new StringBuilder();
    StringBuilder links = new StringBuilder();
    for (int i = 1; i <= names.size(); i++) {
      list.append(
          "<sheet name='%s' sheetId='%s' r:id='s%s'/>".formatted(escape(names.get(i - 1)), i, i));
      links.append(link("s" + i, "worksheet", "worksheets/sheet" + i + ".xml"));
      parts.put("xl/worksheets/sheet" + i + ".xml", sheets.get(i - 1));
    }
    links.append(link("a", "styles", "styles.xml"));
    links.append(link("b", "sharedStrings", "sharedStrings.xml"));
    StringBuilder formats = new StringBuilder();
    styles.forEach(id -> formats.append("<xf numFmtId='").append(id).append("'/>"));
    parts.put("_rels/.rels", links(link("w", "officeDocument", "xl/workbook.xml")));
    parts.put("xl/_rels/workbook.xml.rels", links(links.toString()));
    parts.put(
        "xl/workbook.xml",
        "<workbook xmlns='%s' xmlns:r='%s'>%s<sheets>%s</sheets></workbook>"
            .formatted(MAIN, LINKS, flags, list));
    parts.put(
        "xl/styles.xml",
        "<styleSheet xmlns='%s'><numFmts>%s</numFmts><cellXfs>%s</cellXfs></styleSheet>"
            .formatted(MAIN, codes, formats));
    parts.put("xl/sharedStrings.xml", "<sst xmlns='" + MAIN + "'>" + shared + "</sst>");
    return parts;
  }

  private static String link(String id, String type, String target) {
    return "<Relationship Id='%s' Type='%s/%s' Target='%s'/>".formatted(id, LINKS, type, target);
  }

  private static String links(String xml) {
    return "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>"
        + xml
        + "</Relationships>";
  }

  public void write(Path path) throws IOException {
    zip(parts(), path);
  }

  public static void zip(Map<String, String> parts, Path path) throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
  }
}
