package org.rollingmatch.calcite.syntax;

import java.util.List;

/**
 * A masked clause that the grammar does not allow. The caller, which knows the user's text, writes
 * the message.
 */
public final class ClauseSyntaxException extends Exception {
  private final int offset;
  private final List<String> expected;

  ClauseSyntaxException(int offset, List<String> expected) {
    super("Expected " + String.join(", ", expected) + " at offset " + offset);
    this.offset = offset;
    this.expected = List.copyOf(expected);
  }

  /** Where the offending token starts, counting from 0; the text's length if the text ran out. */
  public int offset() {
    return offset;
  }

  /** What could have stood there: key words, {@code (}, or a phrase such as "an expression". */
  public List<String> expected() {
    return expected;
  }
}
