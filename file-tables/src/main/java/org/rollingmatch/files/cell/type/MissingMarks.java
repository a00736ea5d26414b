package org.rollingmatch.files.cell.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** What programs write for NULL, such as NA. */
final class MissingMarks {
  /** As programs spell them. SAS also has the special missing values .A to .Z and ._ */
  private static final Set<String> SPELLINGS =
      Set.of(".", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "\\N");

  private static final Set<String> IN_CAPITALS =
      SPELLINGS.stream().map(mark -> mark.toUpperCase(Locale.ROOT)).collect(Collectors.toSet());
  private static final int LONGEST = 4;

  private MissingMarks() {}

  /** The {@link ValueTraits} of a cell if it is a mark in any letter case, and otherwise 0. */
  static int traits(byte[] bytes, int from, int to) {
    if (to - from > LONGEST || !mayStart(bytes[from])) {
      return 0;
    }
    String text = new String(bytes, from, to - from, UTF_8);
    boolean sas =
        text.length() == 2
            && text.charAt(0) == '.'
            && (Character.isLetter(text.charAt(1)) || text.charAt(1) == '_');
    if (sas || SPELLINGS.contains(text)) {
      return ValueTraits.MISSING_MARK | (text.equals("NA") ? ValueTraits.NA_MARK : 0);
    }
    return IN_CAPITALS.contains(text.toUpperCase(Locale.ROOT))
        ? ValueTraits.MISSING_MARK | ValueTraits.ODD_MARK
        : 0;
  }

  private static boolean mayStart(byte first) {
    return first == 'N' || first == 'n' || first == '.' || first == '#' || first == '\\';
  }
}
