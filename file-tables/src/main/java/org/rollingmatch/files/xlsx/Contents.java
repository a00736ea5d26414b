package org.rollingmatch.files.xlsx;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What the sheets of a workbook have in common.
 *
 * @param sheets the part of each sheet that can hold cells, by the sheet's name, in order
 * @param stylesPart empty if the workbook has no styles
 * @param from1904 whether dates count from 1904 rather than 1900
 * @param awaitsCalculation whether the writer asked for all formulas to be calculated on opening
 */
record Contents(
    Archive archive,
    Map<String, String> sheets,
    SharedText sharedText,
    String stylesPart,
    boolean from1904,
    boolean awaitsCalculation) {

  /** A link from one part to another. The type is the last word of its URI. */
  private record Link(String type, String part) {}

  static Contents read(Archive archive) throws IOException {
    String main = partOfType(links(archive, "/"), "officeDocument");
    if (!archive.has("/_rels/.rels") && archive.has("/xl/workbook.xml")) {
      main = "/xl/workbook.xml";
    }
    XmlPart xml = main.isEmpty() || main.endsWith(".bin") ? null : new XmlPart(archive, main);
    if (xml == null || !xml.name().equals("workbook")) {
      throw BAD_FILE.error(
          "%s is not an .xlsx workbook, but another kind of zip file, such as .xlsb or .ods. Open"
              + " it and save it as .xlsx.",
          archive.file().name());
    }
    Map<String, Link> links = links(archive, main);
    Map<String, String> sheets = new LinkedHashMap<>();
    boolean from1904 = false;
    boolean awaitsCalculation = false;
    while (xml.nextChild(XmlPart.ROOT)) {
      switch (xml.name()) {
        case "workbookPr" -> from1904 = xml.flag("date1904");
        case "calcPr" -> awaitsCalculation = xml.flag("fullCalcOnLoad");
        case "sheets" -> readSheets(archive, xml, links, sheets);
        default -> {}
      }
    }
    SharedText sharedText = new SharedText(archive, partOfType(links, "sharedStrings"));
    return new Contents(
        archive, sheets, sharedText, partOfType(links, "styles"), from1904, awaitsCalculation);
  }

  private static void readSheets(
      Archive archive, XmlPart xml, Map<String, Link> links, Map<String, String> sheets)
      throws IOException {
    while (xml.nextChild(XmlPart.ROOT + 1, "sheet")) {
      String name = Spelling.unescape(xml.attribute("name"));
      String id = xml.attribute("id");
      Link link = links.get(id);
      // Excel lists a module of old macros as a sheet without a link.
      if (link == null && !id.isEmpty()) {
        throw archive.file().damaged("its sheet " + name + " is missing");
      }
      if (link != null && link.type.equals("worksheet") && sheets.put(name, link.part) != null) {
        throw archive.file().damaged("it has two sheets named " + name);
      }
    }
  }

  /** The links from a part, by their ids. */
  private static Map<String, Link> links(Archive archive, String from) throws IOException {
    String folder = from.substring(0, from.lastIndexOf('/') + 1);
    String list = folder + "_rels/" + from.substring(folder.length()) + ".rels";
    Map<String, Link> links = new LinkedHashMap<>();
    if (archive.has(list)) {
      XmlPart xml = new XmlPart(archive, list);
      while (xml.nextChild(XmlPart.ROOT, "Relationship")) {
        String type = xml.attribute("Type");
        String part = resolve(folder, xml.attribute("Target"));
        links.put(xml.attribute("Id"), new Link(type.substring(type.lastIndexOf('/') + 1), part));
      }
    }
    return links;
  }

  private static String resolve(String folder, String target) {
    String path = target.replace('\\', '/');
    Deque<String> steps = new ArrayDeque<>();
    for (String step : (path.startsWith("/") ? path : folder + path).split("/", -1)) {
      if (step.equals("..")) {
        steps.pollLast();
      } else if (!step.isEmpty() && !step.equals(".")) {
        steps.add(step);
      }
    }
    return "/" + String.join("/", steps);
  }

  private static String partOfType(Map<String, Link> links, String type) {
    return links.values().stream()
        .filter(link -> link.type.equals(type))
        .map(Link::part)
        .findFirst()
        .orElse("");
  }
}
