package org.rollingmatch.jdbc.syntax;

import java.util.Set;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/** Recognises the stars of a select list. */
public final class SelectItems {
  private SelectItems() {}

  /** Whether an item is {@code *} or {@code alias.*}, and not an expression that starts so. */
  public static boolean isStar(TokenList text, TokenRange item) {
    int star = afterQualifiers(text, item);
    return text.is(star, "*")
        && (star + 1 == item.to() || text.get(star + 1).in(Set.of("EXCEPT", "AS")));
  }

  /**
   * The first token of an item after any {@code schema.} and {@code alias.} that it starts with.
   */
  public static int afterQualifiers(TokenList text, TokenRange item) {
    int i = item.from();
    while (text.get(i).isName() && text.is(i + 1, ".")) {
      i += 2;
    }
    return i;
  }
}
