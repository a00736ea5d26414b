package org.rollingmatch.jdbc.folder;

import java.util.Set;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;

/** Checks the text of a view's query, before H2 sees any of it. */
final class ViewQuery {
  private static final Set<String> STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE", "(");
  private static final Set<String> DELTAS = Set.of("OLD", "NEW", "FINAL");

  private ViewQuery() {}

  /** The one query of a text, at its place, without a final semicolon. */
  static String of(TokenList text) {
    int end = text.is(text.size() - 1, ";") ? text.size() - 1 : text.size();
    if (!text.get(0).in(STARTS)) {
      throw text.at(0, Fault.SYNTAX.error("A view must be one query, such as a SELECT."));
    }
    for (int i = 0; i < end; i++) {
      if (text.is(i, ";")) {
        throw text.at(i, Fault.SYNTAX.error("A view must be one query, with nothing after it."));
      } else if (text.get(i).kind() == Token.Kind.PARAMETER) {
        throw text.at(
            i, Fault.UNSUPPORTED.error("A view takes no parameters. Filter it where it is read."));
      } else if (changesData(text, i)) {
        throw text.at(
            i,
            Fault.UNSUPPORTED.error(
                "A view cannot change data. Run that as a statement by itself."));
      }
    }
    return text.sql().substring(0, text.get(end - 1).end());
  }

  private static boolean changesData(TokenList text, int i) {
    return (text.get(i).in(DELTAS) && text.is(i + 1, "TABLE"))
        || text.is(i, "NEXT", "VALUE", "FOR")
        || (text.get(i).isName() && text.name(i).equalsIgnoreCase("NEXTVAL") && text.is(i + 1, "("))
        || text.is(i, "SET", "(")
        || text.is(i, ":", "=");
  }
}
