package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.core.function.FunctionArguments;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.sql.SqlDialect;

class FunctionArgumentsTest {
  private static final FunctionArguments.Inputs INPUTS =
      new FunctionArguments.Inputs(
          List.of("ID", "T", "GAP", "MATCH_STATUS"),
          List.of("v", "V", "KEY ID", "T", "GAP", "a`\"b"),
          SqlDialect.STANDARD);

  private static FunctionArguments parse(String... options) {
    return FunctionArguments.parse(INPUTS, "id = \"KEY ID\",", "t", Arrays.asList(options));
  }

  @Test
  void defaults() {
    FunctionArguments arguments = parse(null, " ", "rolltype=", "nearest_tie_dir=FORWARD");
    assertThat(arguments.options()).isEqualTo(Plans.BACK);
    assertThat(arguments.keys())
        .containsExactly(new MatchPlan.Key(0, 2, MatchPlan.NullKeys.UNDECIDED, "KEY ID"));
    assertThat(List.of(arguments.leftRoll(), arguments.masterRoll()))
        .containsExactly(new Field(1, "T"), new Field(3, "T"));
    assertThat(arguments.outputNames())
        .containsExactly("ID", "T", "GAP", "MATCH_STATUS", "v", "V", "GAP_MASTER", "a`\"b");
    assertThat(arguments.warns()).isTrue();
  }

  @Test
  void theRollColumnsCannotAlsoBeAKey() {
    assertThatThrownBy(() -> FunctionArguments.parse(INPUTS, "gap t", "t", List.of()))
        .hasMessageStartingWith("T is both a key and the roll value");
    assertThat(FunctionArguments.parse(INPUTS, "t=gap", "t", List.of()).keys()).hasSize(1);
  }

  @Test
  void everyOption() {
    FunctionArguments arguments =
        parse(
            " RollType = nearest",
            "nearest_tie_dir=forward",
            "roll_back_limit=gap",
            "roll_forward_limit=2",
            "var=v, \"v\" `a``\"b` t t",
            "wh=a = b",
            "dupwarn=n",
            "strict=y",
            "audit=Y",
            "ends=none",
            "join=inner",
            "null_keys=match",
            "keep_by=gap desc nulls first, v asc \"a`\"\"b\" NULLS LAST");
    assertThat(arguments.options())
        .hasToString("INNER STRICTLY NEAREST PREFER FORWARD ENDS NONE KEEP FIRST WITH AUDIT");
    assertThat(arguments.backLimit()).isEqualTo(new Limit.PerRow(new Field(2, "GAP")));
    assertThat(arguments.forwardLimit()).isEqualTo(Limit.parse("2").orElseThrow());
    assertThat(arguments.variables()).containsExactly(1, 0, 5, 3, 3);
    assertThat(arguments.outputNames())
        .endsWith(
            "T_MASTER", "T_MASTER2", "MATCH_STATUS_MASTER", "MATCH_DISTANCE", "MATCH_DUPLICATES");
    assertThat(arguments.keepBy())
        .containsExactly(
            new MatchPlan.SortItem(4, true, true),
            new MatchPlan.SortItem(1, false, false),
            new MatchPlan.SortItem(5, false, false));
    assertThat(arguments.condition()).contains("a = b");
    assertThat(arguments.warns()).isFalse();
    assertThat(parse("through=gap").end()).contains(new Field(4, "GAP"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BACK                | Unknown option 'BACK'. Write name=value, where the name is one of rolltype,
          keep=UNIQUE         | given twice
          strict=maybe        | one of [Y, N]
          var=nosuch          | The master has no column nosuch. Its columns are v, V,
          var=t + 1           | no column name at character 3
          through=t gap       | through must name one column
          keep_by=t NULLS     | FIRST or LAST
          keep_by=t           | Drop keep or keep_by
          roll_back_limit=v   | The left input has no column v
          """)
  void mistakes(String option, String message) {
    assertThatThrownBy(() -> parse("keep=UNIQUE", option)).hasMessageContaining(message);
  }

  @Test
  void aNameThatCouldMeanTwoColumnsIsRefused() {
    FunctionArguments.Inputs inputs =
        new FunctionArguments.Inputs(
            List.of("t"),
            List.of("Ab", "aB", "t"),
            new SqlDialect(SqlDialect.Family.STANDARD, SqlDialect.Fold.NONE, true));
    assertThatThrownBy(() -> FunctionArguments.parse(inputs, "", "t=ab", List.of()))
        .hasMessageContaining("several columns named ab");
    assertThat(FunctionArguments.parse(inputs, "", "t", List.of()).outputNames())
        .containsExactly("t", "Ab", "aB_MASTER");
  }
}
