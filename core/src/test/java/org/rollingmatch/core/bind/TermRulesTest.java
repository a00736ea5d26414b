package org.rollingmatch.core.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;

/** The rules over a toy language, in which {@code a.} is the left and {@code b.} the master. */
class TermRulesTest {
  private static final TermRules<String, RuntimeException> RULES =
      new TermRules<>() {
        @Override
        public Reads reads(String expression) {
          return Reads.of(expression.contains("a."), expression.contains("b."));
        }

        @Override
        public Optional<Comparison<String>> asComparison(String term) {
          String[] words = term.split(" ", 3);
          return Comparison.Operator.of(words[1])
              .map(operator -> new Comparison<>(words[0], operator, words[2]));
        }
      };

  @ParameterizedTest
  @CsvSource({
    "a.x = b.x, KEY",
    "b.x = a.x, KEY",
    "b.x = 1, MASTER_FILTER",
    "1 = 0, MASTER_FILTER",
    "a.x = a.y, LEFT_CONDITION",
    "a.x < b.x, PAIR_TEST",
    "a.x <> b.x, PAIR_TEST",
    "a.x = a.y+b.x, PAIR_TEST"
  })
  void theSidesThatATermReadsDecideItsRole(String term, TermRole role) {
    assertThat(RULES.roleOf(term)).isEqualTo(role);
  }

  @Test
  void anAsofJoinRollsOnItsMatchConditionWithTheLeftValueFirst() {
    AsofCondition<String> asof =
        AsofCondition.split(RULES, List.of("b.x > 0", "b.t < a.t"), List.of("a.u >= b.u"));
    assertThat(asof.roll()).isEqualTo(new Comparison<>("a.t", Comparison.Operator.GREATER, "b.t"));
    assertThat(asof.options(MatchOptions.of(Join.INNER, Direction.BACK, false)))
        .hasToString("INNER STRICTLY BACK");
    assertThat(asof.otherTerms()).containsExactly("a.u >= b.u", "b.x > 0");
  }

  @Test
  void withoutAMatchConditionOnMustHaveOneInequality() {
    AsofCondition<String> asof =
        AsofCondition.split(RULES, List.of(), List.of("a.t >= b.t", "a.u >= b.u"));
    assertThatThrownBy(asof::roll).hasMessageContaining("but has 2");
  }
}
