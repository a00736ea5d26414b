package org.rollingmatch.jdbc.syntax;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import org.rollingmatch.calcite.syntax.ClauseSyntax;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.sql.TokenRange;

/**
 * The words and expressions of one match.
 *
 * @param start the token that begins it
 * @param end the first token after it
 * @param masks for each mask in {@code syntax}, the expression that it stands for
 * @param words where the clause's key words stand
 */
public record ClauseTokens(
    ClauseSyntax syntax,
    int start,
    int end,
    Map<String, TokenRange> masks,
    Map<String, Integer> words) {

  public TokenRange range(String mask) {
    return requireNonNull(masks.get(mask));
  }

  /** The token to point at for a part of the match. */
  public int tokenOf(Part part) {
    Optional<String> mask =
        switch (part) {
          case ROLL -> syntax.leftRoll();
          case TO -> syntax.masterRoll().or(syntax::leftRoll);
          case THROUGH -> syntax.masterEnd();
          case BACK_LIMIT -> syntax.backLimit();
          case FORWARD_LIMIT -> syntax.forwardLimit();
          case TAKE -> syntax.count();
          case PREFER, ENDS, KEEP, CHOOSE, MEASURES -> Optional.empty();
        };
    return mask.map(name -> range(name).from()).orElse(words.getOrDefault(part.name(), start));
  }
}
