package org.rollingmatch.jdbc.bind;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * Changes to a statement, which are applied only when a range is rendered. The tokens stay as they
 * are, so every position is still one in the user's text. Where edits start at the same token, the
 * widest wins.
 */
public final class Edits {
  /**
   * One change: a range becomes {@code before} and {@code after}.
   *
   * @param keepsRange whether the range itself stays, between the two texts
   */
  private record Edit(TokenRange range, String before, boolean keepsRange, String after) {}

  private final TokenList text;

  /** By the token at which they start, in the order in which they were made. */
  private final Map<Integer, List<Edit>> edits = new HashMap<>();

  /** The tokens at which a replacement with one of our {@link InternalNames} starts. */
  private final BitSet internal = new BitSet();

  /** The tokens of the matches that have a stand-in. */
  private final BitSet replaced = new BitSet();

  public Edits(TokenList text) {
    this.text = text;
  }

  /** Puts text in the place of a range, and of any edits within it. */
  public void replace(TokenRange range, String replacement) {
    add(new Edit(range, replacement, false, ""));
  }

  /** Like {@link #replace}, for text that holds a name which users must not see. */
  void replaceWithInternal(TokenRange range, String replacement) {
    replace(range, replacement);
    internal.set(range.from());
  }

  /** Puts a match's stand-in in its place. */
  public void replaceMatch(TokenRange range, String replacement) {
    replaceWithInternal(range, replacement);
    replaced.set(range.from(), range.to());
  }

  /** Puts texts around a range, within which later edits still count. */
  public void surround(TokenRange range, String before, String after) {
    add(new Edit(range, before, true, after));
  }

  private void add(Edit edit) {
    edits.computeIfAbsent(edit.range.from(), start -> new ArrayList<>()).add(edit);
  }

  public boolean isEmpty() {
    return edits.isEmpty();
  }

  /** Whether a range now holds a name that users must not see. */
  public boolean hasInternal(TokenRange range) {
    return range.tokens().anyMatch(internal::get);
  }

  /** Whether a token is in a match that has been replaced by its stand-in. */
  boolean isInReplacedMatch(int token) {
    return replaced.get(token);
  }

  /** The whole text as it now stands, with whatever precedes its first token. */
  public String renderAll() {
    return text.sql().substring(0, text.get(0).start()) + render(new TokenRange(0, text.size()));
  }

  /** A range as it now stands, with each parameter numbered, so that it can run by itself. */
  public String render(TokenRange range) {
    return render(range, Integer.MAX_VALUE);
  }

  /**
   * Renders a range, perhaps from within an edit that surrounds it.
   *
   * @param editLimit of the edits that cover exactly this range, only the first so many apply
   */
  private String render(TokenRange range, int editLimit) {
    StringBuilder sql = new StringBuilder();
    for (int i = range.from(); i < range.to(); ) {
      Token token = text.get(i);
      if (i > range.from()) {
        sql.append(text.sql(), text.get(i - 1).end(), token.start());
      }
      List<Edit> here = edits.getOrDefault(i, List.of());
      int widest = widest(here, range, editLimit);
      if (widest >= 0) {
        Edit edit = here.get(widest);
        // Spaces keep the new text from running into a neighbour that the old one touched.
        sql.append(' ')
            .append(edit.before)
            .append(edit.keepsRange ? render(edit.range, widest) : "");
        sql.append(edit.after).append(' ');
        i = edit.range.to();
      } else {
        boolean parameter = token.kind() == Token.Kind.PARAMETER;
        sql.append(parameter ? "?" + text.parameterNumber(i) : token.text());
        i++;
      }
    }
    return sql.toString();
  }

  /** The index of the widest edit that lies within a range, the latest among equals; or -1. */
  private static int widest(List<Edit> edits, TokenRange range, int editLimit) {
    int found = -1;
    for (int e = 0; e < edits.size(); e++) {
      TokenRange edited = edits.get(e).range;
      boolean counts = edited.to() <= range.to() && (e < editLimit || !edited.equals(range));
      if (counts && (found < 0 || edited.to() >= edits.get(found).range.to())) {
        found = e;
      }
    }
    return found;
  }
}
