package org.rollingmatch.files.xlsx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** What a cell's format shows. Nothing else tells a date or a time from a number. */
enum NumberFormat {
  NUMBER,
  DATE,
  DATE_TIME,
  TIME,
  /** Hours, minutes or seconds that go on counting past a day. */
  ELAPSED,
  /** A built-in format that is a date in some East Asian locales and a time in others. */
  DATE_OR_TIME;

  /** Excel allows a code 255 characters. */
  private static final int MAX_CODE_LENGTH = 1024;

  /** Quoted text, escapes, padding, words, and brackets other than [h], [m] and [s]. */
  private static final Pattern IGNORED =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?!(?:h+|m+|s+)\\])[^\\]]*\\]|general|standard");

  private static final Pattern SECOND_FRACTION = Pattern.compile("(s\\]?)[.,]0+");
  private static final Pattern DIGIT = Pattern.compile("[0#?]");
  private static final Pattern HALF_DAY = Pattern.compile("am/pm|a/p");

  /** The format of each of the workbook's cell styles, by the style's number. */
  static List<NumberFormat> ofStyles(Contents contents) throws IOException {
    if (contents.stylesPart().isEmpty()) {
      return List.of();
    }
    if (!contents.archive().has(contents.stylesPart())) {
      // The styles were lost, so only a number in the default style is known not to be a date.
      return List.of(NUMBER);
    }
    XmlPart xml = new XmlPart(contents.archive(), contents.stylesPart());
    Map<Integer, NumberFormat> custom = new HashMap<>();
    List<Integer> ids = new ArrayList<>();
    while (xml.nextChild(XmlPart.ROOT)) {
      if (xml.name().equals("numFmts")) {
        while (xml.nextChild(XmlPart.ROOT + 1, "numFmt")) {
          String code = xml.attribute("formatCode");
          if (code.length() > MAX_CODE_LENGTH) {
            throw contents.archive().file().damaged("one of its number formats is too long");
          }
          custom.put(xml.number("numFmtId", 0), ofCode(code));
        }
      } else if (xml.name().equals("cellXfs")) {
        while (xml.nextChild(XmlPart.ROOT + 1, "xf")) {
          ids.add(xml.number("numFmtId", 0));
        }
      }
    }
    return ids.stream().map(id -> custom.getOrDefault(id, builtIn(id))).toList();
  }

  private static NumberFormat builtIn(int id) {
    return switch (id) {
      case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 81 -> DATE;
      case 22, 77 -> DATE_TIME;
      case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> TIME;
      case 46, 79 -> ELAPSED;
      case 34, 35, 52, 53, 55, 56 -> DATE_OR_TIME;
      default -> NUMBER;
    };
  }

  /** A code has a section for each range of values; the first that shows any value decides. */
  private static NumberFormat ofCode(String code) {
    String bare = IGNORED.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
    for (String section : SECOND_FRACTION.matcher(bare).replaceAll("$1").split(";", -1)) {
      if (DIGIT.matcher(section).find()) {
        return NUMBER;
      }
      if (section.contains("[")) {
        return ELAPSED;
      }
      String letters = HALF_DAY.matcher(section).replaceAll("h");
      boolean time = letters.contains("h") || letters.contains("s");
      // One or two m's are minutes beside hours or seconds, and otherwise the month.
      if (letters.contains("y") || letters.contains("d") || letters.contains(time ? "mmm" : "m")) {
        return time ? DATE_TIME : DATE;
      }
      if (time) {
        return TIME;
      }
    }
    return NUMBER;
  }
}
