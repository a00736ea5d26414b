package org.rollingmatch.files.cell.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.rollingmatch.files.column.SegmentBuilder;

/**
 * Parses numbers without losing a digit. Plain ones that fit a long are parsed without allocating.
 */
final class NumberParser {
  /** Any number of this many digits fits 64 bits, if unsigned. */
  private static final int LONG_DIGITS = 19;

  /** A cell of more bytes than this is not a number. */
  private static final int MAX_LENGTH = 400;

  /**
   * A number with more digits than this on one side of the decimal mark makes its column DECFLOAT.
   */
  private static final int MAX_NUMERIC_DIGITS = 60;

  /** A thousands mark and its three digits. */
  private static final int GROUP_BYTES = 4;

  private static final char MINUS_SIGN = 0x2212;
  private static final Pattern POINT_NUMBER = numberPattern("\\.", ",");
  private static final Pattern COMMA_NUMBER = numberPattern(",", "\\.");

  private final SegmentBuilder out;
  private boolean leadingZeros;

  NumberParser(SegmentBuilder out) {
    this.out = out;
  }

  /**
   * A sign, digits with or without thousands marks, a fraction and an exponent. A no-break space is
   * a thousands mark too.
   */
  private static Pattern numberPattern(String mark, String thousandsMark) {
    return Pattern.compile(
        "[-+]?(?="
            + mark
            + "?\\d)(?:[1-9]\\d{0,2}(?:["
            + thousandsMark
            + "\\xA0\\x{202F}]\\d{3})+|\\d*)"
            + "(?:"
            + mark
            + "\\d*)?(?:[eE][-+]?\\d{1,3})?");
  }

  void allowLeadingZeros(boolean allow) {
    leadingZeros = allow;
  }

  /** If the cell is a number with this decimal mark, adds it to the output and returns true. */
  boolean parse(byte[] bytes, int from, int to, byte mark, ValueTraits traits) {
    // Until a column shows decimals, its cells are likely to be digits alone.
    long whole = traits.scale == 0 && bytes[from] != '0' ? Digits.value(bytes, from, to) : -1;
    if (whole < 0) {
      return parseByBytes(bytes, from, to, mark, traits);
    }
    traits.wholeDigits = Math.max(traits.wholeDigits, to - from);
    out.addDecimal(whole, 0);
    return true;
  }

  private boolean parseByBytes(byte[] bytes, int from, int to, byte mark, ValueTraits traits) {
    boolean negative = bytes[from] == '-';
    int start = negative || bytes[from] == '+' ? from + 1 : from;
    long value = 0;
    int markAt = to;
    for (int at = start; at < to; at++) {
      int digit = bytes[at] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
      } else if (bytes[at] == mark && markAt == to) {
        markAt = at;
      } else {
        return parseUnusual(bytes, from, to, mark, traits);
      }
    }
    int whole = markAt - start;
    int scale = Math.max(0, to - markAt - 1);
    if (whole + scale == 0 || (whole > 1 && bytes[start] == '0' && !leadingZeros)) {
      return false;
    }
    if (whole + scale > LONG_DIGITS || value < 0) {
      return parseUnusual(bytes, from, to, mark, traits);
    }
    if (markAt < to) {
      noteMark(mark, traits);
      noteScale(scale, traits);
    }
    traits.wholeDigits = Math.max(traits.wholeDigits, whole);
    out.addDecimal(negative ? -value : value, scale);
    return true;
  }

  /**
   * Adds a number like 1,234, or returns false. That is the twin's reading of every number with
   * three decimals, and so too common for a regular expression.
   */
  private boolean parseOneGroup(byte[] bytes, int from, int to, byte mark, ValueTraits traits) {
    int start = bytes[from] == '-' ? from + 1 : from;
    int groupAt = to - GROUP_BYTES;
    if (groupAt <= start
        || groupAt - start >= GROUP_BYTES
        || bytes[start] == '0'
        || bytes[groupAt] != (mark == '.' ? ',' : '.')) {
      return false;
    }
    long value = 0;
    for (int at = start; at < to; at += at + 1 == groupAt ? 2 : 1) {
      if (bytes[at] < '0' || bytes[at] > '9') {
        return false;
      }
      value = value * 10 + bytes[at] - '0';
    }
    noteMark(bytes[groupAt], traits);
    traits.wholeDigits = Math.max(traits.wholeDigits, to - start - 1);
    out.addLong(start > from ? -value : value);
    return true;
  }

  private static void noteMark(int mark, ValueTraits traits) {
    traits.flags |=
        ValueTraits.TWIN_DIFFERS | (mark == '.' ? ValueTraits.HAS_POINT : ValueTraits.HAS_COMMA);
  }

  private static void noteScale(int scale, ValueTraits traits) {
    traits.flags |= scale > 0 ? ValueTraits.NOT_LONG : 0;
    traits.scale = Math.max(traits.scale, scale);
  }

  /** The slow path, for exponents, thousands marks, infinities and long numbers. */
  private boolean parseUnusual(byte[] bytes, int from, int to, byte mark, ValueTraits traits) {
    if (parseOneGroup(bytes, from, to, mark, traits)) {
      return true;
    }
    if (to - from > MAX_LENGTH || !mayBeNumber(bytes, from, to)) {
      return false;
    }
    String text = new String(bytes, from, to - from, UTF_8).replace(MINUS_SIGN, '-');
    String unsigned = text.charAt(0) == '-' || text.charAt(0) == '+' ? text.substring(1) : text;
    if (unsigned.equalsIgnoreCase("inf") || unsigned.equalsIgnoreCase("infinity")) {
      traits.flags |= ValueTraits.NEEDS_DECFLOAT | ValueTraits.NOT_LONG;
      out.addDouble(text.charAt(0) == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
      return true;
    }
    if (!(mark == '.' ? POINT_NUMBER : COMMA_NUMBER).matcher(text).matches()
        || hasForbiddenLeadingZero(unsigned)) {
      return false;
    }
    add(toDecimal(text, mark, traits), traits);
    return true;
  }

  /** Rules out most text without the cost of a string: words, and codes such as 01-701-1015. */
  private static boolean mayBeNumber(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      int letter = bytes[at] | ' ';
      if (letter == 'i') {
        return true;
      }
      boolean lateSign = bytes[at] == '-' && at > from && (bytes[at - 1] | ' ') != 'e';
      if (lateSign || bytes[at] == ':' || bytes[at] == '/' || (bytes[at] > '9' && letter != 'e')) {
        return false;
      }
    }
    return true;
  }

  /** Whether the digits are a code such as 007, whose zeros a number would lose. */
  private boolean hasForbiddenLeadingZero(String digits) {
    return !leadingZeros
        && digits.length() > 1
        && digits.charAt(0) == '0'
        && Character.isDigit(digits.charAt(1));
  }

  /** The value of text that fits {@link #numberPattern}. Thousands marks are dropped. */
  private static BigDecimal toDecimal(String text, byte mark, ValueTraits traits) {
    StringBuilder plain = new StringBuilder();
    boolean exponent = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      exponent |= c == 'e' || c == 'E';
      if (c == '.' || c == ',') {
        noteMark(c, traits);
        plain.append(c == mark ? "." : "");
      } else if (c <= Byte.MAX_VALUE) {
        plain.append(c);
      }
    }
    BigDecimal value = new BigDecimal(plain.toString());
    return exponent ? value.stripTrailingZeros() : value;
  }

  private void add(BigDecimal number, ValueTraits traits) {
    int whole = number.precision() - number.scale();
    if (number.scale() > MAX_NUMERIC_DIGITS || whole > MAX_NUMERIC_DIGITS) {
      traits.flags |= ValueTraits.NEEDS_DECFLOAT;
    }
    BigDecimal value = number.scale() < 0 ? number.setScale(0) : number;
    traits.flags |= value.unscaledValue().bitLength() >= Long.SIZE ? ValueTraits.NOT_LONG : 0;
    traits.wholeDigits = Math.max(traits.wholeDigits, whole);
    noteScale(value.scale(), traits);
    out.addDecimal(value);
  }
}
