package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.calcite.syntax.ClauseSyntax;
import org.rollingmatch.calcite.syntax.ClauseSyntax.SortItem;
import org.rollingmatch.calcite.syntax.ClauseSyntaxException;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.plan.MatchPlan.NullKeys;

class ClauseSyntaxTest {
  @Test
  void readsEveryPart() throws ClauseSyntaxException {
    ClauseSyntax syntax =
        ClauseSyntax.parse(
            "L LEFT ROLLING MATCH M ON E0 ROLL E1 STRICTLY NEAREST TO E2 WITHIN E3 BACK AND E4"
                + " FORWARD PREFER BACK ENDS BOTH KEEP LAST BY (E5 DESC NULLS FIRST, E6) WITH"
                + " AUDIT");
    assertThat(syntax.options())
        .hasToString("LEFT STRICTLY NEAREST PREFER BACK ENDS BOTH KEEP LAST WITH AUDIT");
    assertThat(syntax.on()).contains("E0");
    assertThat(syntax.leftRoll()).contains("E1");
    assertThat(syntax.masterRoll()).contains("E2");
    assertThat(syntax.backLimit()).contains("E3");
    assertThat(syntax.forwardLimit()).contains("E4");
    assertThat(syntax.keepBy())
        .containsExactly(new SortItem("E5", true, true), new SortItem("E6", false, false));
    assertThat(syntax.asof()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"'', UNSTATED", "NULLS DISTINCT, DISTINCT", "nulls not distinct, MATCH"})
  void usingSaysWhatNullKeysMean(String words, NullKeys nulls) throws ClauseSyntaxException {
    for (String text :
        List.of("L ROLLING MATCH M USING (E0) %s ROLL E1", "L ASOF JOIN M USING (E0, E1) %s")) {
      assertThat(ClauseSyntax.parse(text.formatted(words)).usingNulls()).isEqualTo(nulls);
    }
  }

  @Test
  void aBareLimitSetsBothSides() throws ClauseSyntaxException {
    ClauseSyntax syntax =
        ClauseSyntax.parse("L rolling match M using (E0, E1) roll E2 to E3 through E4 within E5");
    assertThat(syntax.options()).hasToString("LEFT BACK THROUGH");
    assertThat(syntax.using()).containsExactly("E0", "E1");
    assertThat(syntax.masterEnd()).contains("E4");
    assertThat(syntax.backLimit()).contains("E5");
    assertThat(syntax.forwardLimit()).contains("E5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          L ASOF LEFT JOIN M ON E0                        | LEFT  |
          L ASOF LEFT OUTER JOIN M ON E0                  | LEFT  |
          L LEFT ASOF JOIN M MATCH_CONDITION E0 ON E1   | LEFT  | E0
          L ASOF JOIN M MATCH_CONDITION E0                | UNSTATED | E0
          L ASOF JOIN M USING (E0, E1)                    | INNER |
          """)
  void readsOtherEnginesSpellings(String text, Join join, String condition) throws Exception {
    ClauseSyntax syntax = ClauseSyntax.parse(text);
    assertThat(syntax.asof()).isTrue();
    assertThat(syntax.options().join()).isEqualTo(join);
    assertThat(syntax.matchCondition().orElse(null)).isEqualTo(condition);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          L ROLLING MATCH M                            | 17 | ROLL;ON;USING
          L ROLLING MATCH ON E0                        | 16 | a table
          L ROLLING MATCH M ROLL BACK                  | 23 | an expression
          L ROLLING MATCH M ROLL E0 KEEP ?             | 31 | FIRST;LAST;UNIQUE
          L ROLLING MATCH M ROLL E0 CHOOSE BY (E1) BY  | 41 | MEASURES;WITH AUDIT;the end of the match
          L CROSS ROLLING MATCH M ROLL E0              | 2  | ROLLING MATCH;ASOF JOIN;FULL;INNER;LEFT;RIGHT
          """)
  void saysWhereAndWhatWasExpected(String text, int offset, String expected) {
    ClauseSyntaxException error =
        catchThrowableOfType(ClauseSyntaxException.class, () -> ClauseSyntax.parse(text));
    assertThat(error.offset()).isEqualTo(offset);
    assertThat(error.expected()).containsExactly(expected.split(";"));
  }

  @ParameterizedTest
  @CsvSource({"ENDS BOTH TAKE ALL, ENDS", "ENDS NONE CHOOSE BY (E1), ENDS", "PREFER BACK, PREFER"})
  void contradictoryOptionsBlameTheirPart(String tail, Part part) {
    MatchException error =
        catchThrowableOfType(
            MatchException.class, () -> ClauseSyntax.parse("L ROLLING MATCH M ROLL E0 " + tail));
    assertThat(error.part()).contains(part);
  }
}
