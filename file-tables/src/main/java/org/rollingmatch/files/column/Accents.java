package org.rollingmatch.files.column;

import java.text.Normalizer;

/**
 * Gives accented text one spelling. Unicode can write an accented letter as one character, or as
 * the letter followed by its accent. H2 compares characters, so two keys that look alike would not
 * match.
 */
public final class Accents {
  private static final char FIRST_COMBINING_MARK = 0x300;

  private Accents() {}

  /** The text in Unicode normal form C if it has a separate accent, and otherwise unchanged. */
  public static String compose(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= FIRST_COMBINING_MARK
          && Character.getType(text.charAt(i)) == Character.NON_SPACING_MARK) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }
}
