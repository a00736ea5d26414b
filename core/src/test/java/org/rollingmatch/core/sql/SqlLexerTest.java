package org.rollingmatch.core.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlLexerTest {
  private static SqlDialect dialect(SqlDialect.Family family) {
    return new SqlDialect(family, SqlDialect.Fold.UPPER, false);
  }

  /** Each token as the first letter of its kind, a colon and its text. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '^',
      textBlock =
          """
          H2          ¦ a.b_1$#,"x""y"`z`                ¦ W:a S:. W:b_1$# S:, Q:"x""y" Q:`z`
          H2          ¦ 'it''s' N'n' x'0f' $$'$$ '\\' e    ¦ S:'it''s' S:N'n' S:x'0f' S:$$'$$ S:'\\' W:e
          H2          ¦ 1.5e-3+.5-1e+x 1_0               ¦ N:1.5e-3 S:+ N:.5 S:- N:1e S:+ W:x N:1_0
          H2          ¦ ?,?12 $3 $ a<=b::c||d<>e!=f>=g   ¦ P:? S:, P:?12 P:$3 S:$ W:a S:<= W:b S::: W:c S:|| W:d S:<> W:e S:!= W:f S:>= W:g
          H2          ¦ a/* x /* y */ z */b// c          ¦ W:a W:b
          H2          ¦ a[1]-- b                         ¦ W:a S:[ N:1 S:]
          H2          ¦ 東京 𝒳y 😀 'open                  ¦ W:東京 W:𝒳y S:😀 S:'open
          H2          ¦ 0 9 ?90 1e+9 '' $$$$ ""          ¦ N:0 N:9 P:?90 N:1e+9 S:'' S:$$$$ Q:""
          POSTGRESQL  ¦ +< a*/ b                         ¦ S:+< W:a S:*/ W:b
          H2_BRACKETS ¦ [a b].c [open                    ¦ Q:[a b] S:. W:c Q:[open
          STANDARD    ¦ a//b $$ c#d                      ¦ W:a S:/ S:/ W:b S:$ S:$ W:c S:# W:d
          POSTGRESQL  ¦ E'\\'' '\\' $t$ $$ $t$ $1 `        ¦ S:E'\\'' S:'\\' S:$t$ $$ $t$ S:$ N:1 S:`
          POSTGRESQL  ¦ j->>k ?? ? a<=-1 b</**/c         ¦ W:j S:->> W:k S:?? P:? W:a S:<= S:- N:1 W:b S:< W:c
          """)
  void cuts(SqlDialect.Family family, String sql, String expected) {
    List<Token> tokens = SqlLexer.tokens(sql, dialect(family));
    assertThat(
            tokens.stream()
                .map(t -> t.kind().name().charAt(0) + ":" + t.text())
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
    tokens.forEach(
        token -> assertThat(sql.substring(token.start(), token.end())).isEqualTo(token.text()));
  }

  @Test
  void aLineCommentEndsAtEitherLineBreak() {
    assertThat(SqlLexer.tokens("-- a\nb\u00a0-- c\rd /* open", SqlDialect.STANDARD))
        .map(Token::text)
        .containsExactly("b", "d");
  }

  @Test
  void namesFoldAsTheDatabaseFoldsThem() {
    List<Token> tokens = SqlLexer.tokens("Éa \"a\"\"B\" `a` 'Éa'", dialect(SqlDialect.Family.H2));
    assertThat(tokens)
        .filteredOn(Token::isName)
        .map(t -> t.name(dialect(SqlDialect.Family.H2)))
        .containsExactly("ÉA", "a\"B", "A");
    assertThat(tokens).filteredOn(token -> token.is("éA") && token.in(Set.of("ÉA"))).hasSize(1);
    SqlDialect lower = new SqlDialect(SqlDialect.Family.H2, SqlDialect.Fold.LOWER, true);
    SqlDialect postgres =
        new SqlDialect(SqlDialect.Family.POSTGRESQL, SqlDialect.Fold.LOWER, false);
    assertThat(List.of(lower.fold("ÉA"), postgres.fold("ÉA"), SqlDialect.quote("a\"")))
        .containsExactly("éa", "Éa", "\"a\"\"\"");
    assertThat(
            List.of(
                lower.same("a", "A"),
                lower.same("a", "b"),
                postgres.same("a", "A"),
                postgres.same("a", "a")))
        .containsExactly(true, false, false, true);
  }
}
