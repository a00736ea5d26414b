package org.rollingmatch.jdbc.rewrite;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.rollingmatch.core.sql.Token;

/** Changes to a statement. The tokens stay as they are, so every position is the user's. */
final class Edits {
  private record Edit(int to, String text) {}

  private final SqlText text;
  private final Map<Integer, Edit> edits = new HashMap<>();

  private final BitSet internal = new BitSet();

  Edits(SqlText text) {
    this.text = text;
  }

  /** Puts text in the place of a range, and of any edits within it. */
  void replace(Range range, String replacement) {
    edits.put(range.from(), new Edit(range.to(), replacement));
  }

  /** Like {@link #replace}, for text that holds a name which users must not see. */
  void replaceWithInternal(Range range, String replacement) {
    replace(range, replacement);
    internal.set(range.from());
  }

  boolean hasInternal(Range range) {
    return range.tokens().anyMatch(internal::get);
  }

  /** A range as it now stands, with each parameter numbered, so that it can run by itself. */
  String render(Range range) {
    StringBuilder sql = new StringBuilder();
    for (int i = range.from(); i < range.to(); ) {
      Token token = text.get(i);
      if (i > range.from()) {
        sql.append(text.sql(), text.get(i - 1).end(), token.start());
      }
      Edit edit = edits.get(i);
      if (edit != null && edit.to <= range.to()) {
        // Spaces keep the new text from running into a neighbour that the old one touched.
        sql.append(' ').append(edit.text).append(' ');
        i = edit.to;
      } else {
        boolean parameter = token.kind() == Token.Kind.PARAMETER;
        sql.append(parameter ? "?" + text.parameterNumber(i) : token.text());
        i++;
      }
    }
    return sql.toString();
  }
}
