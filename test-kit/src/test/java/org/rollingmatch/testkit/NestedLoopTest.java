package org.rollingmatch.testkit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.testkit.Options.Direction;
import org.rollingmatch.testkit.Options.Ends;
import org.rollingmatch.testkit.Options.Keep;
import org.rollingmatch.testkit.Scenario.KeyPair;
import org.rollingmatch.testkit.Scenario.LeftRow;
import org.rollingmatch.testkit.Scenario.MasterRow;

/** The oracle against answers known beforehand, most of them the reference example's. */
class NestedLoopTest {
  private static final int[] LEFT_TIMES = {-1, 2, 5, 10, 2, 5, 10, 16};
  private static final int[] MASTER_TIMES = {4, 1, 6, 10, 2, 5, 10, 10};
  private static final String VALUES = "BACDEFGH";

  @ParameterizedTest
  @CsvSource({
    "BACK,    false,        ,      ,  ,  ,     , -ABDEFGG, 2",
    "FORWARD, false,        ,      ,  ,  ,     , ABCDEFG-, 1",
    "NEAREST, false,        ,      ,  ,  ,     , AABDEFGG, 2",
    "NEAREST, false, FORWARD,      ,  ,  ,     , AACDEFGG, 2",
    "BACK,    false,        ,      , 3,  ,     , -ABDEFG-, 1",
    "NEAREST, false,        ,      , 0, 2,     , ABCDEFG-, 1",
    "BACK,    true,         ,      ,  ,  ,     , -ABC-EFG, 1",
    "BACK,    false,        ,      ,  ,  , LAST, -ABDEFHH, 0",
    "BACK,    false,        , BOTH ,  ,  ,     , AABDEFGG, 2",
    "BACK,    false,        , FIRST,  ,  ,     , AABDEFG-, 1",
    "FORWARD, false,        , LAST ,  ,  ,     , -BCDEFGG, 2",
    "NEAREST, false,        , NONE ,  ,  ,     , -ABDEFG-, 1",
    "BACK,    false,        , BOTH , 1, 1,     , -ABDEFG-, 1"
  })
  void referenceExample(
      Direction direction,
      boolean strictly,
      Direction prefer,
      Ends ends,
      Integer back,
      Integer forward,
      Keep keep,
      ArgumentsAccessor row) {
    Expected expected = reference(options(direction, strictly, prefer, ends, keep), back, forward);
    assertThat(
            expected.answers().stream()
                .map(
                    answer ->
                        answer.masterId() == null ? "-" : "" + VALUES.charAt(answer.masterId()))
                .collect(joining()))
        .isEqualTo(row.getString(7));
    assertThat(expected.warnedRows()).isEqualTo(row.getInteger(8));
    assertThat(expected.fails()).isFalse();
  }

  @Test
  void auditAndUnique() {
    Expected expected = reference(options(Direction.BACK, false, null, null, Keep.UNIQUE), 3, null);
    assertThat(expected.fails()).isTrue();
    assertThat(expected.answers())
        .contains(
            new Answer(0, null, "NO_CANDIDATE", null, null),
            new Answer(1, 1, "MATCHED", -1, 0),
            new Answer(6, 6, "MATCHED", 0, 1),
            new Answer(7, null, "OUT_OF_LIMIT", null, null));
  }

  @Test
  void aMonthBackStopsAtTheMonthsEnd() {
    LocalDate left = LocalDate.of(2024, 3, 31);
    Period month = Period.ofMonths(1);
    assertThat(back(ColumnType.DATE, left, month, LocalDate.of(2024, 2, 29)))
        .isEqualTo(new Answer(0, 0, "MATCHED", -31, 0));
    assertThat(back(ColumnType.DATE, left, month, LocalDate.of(2024, 2, 28)).status())
        .isEqualTo("OUT_OF_LIMIT");
  }

  @Test
  void distancesNeitherOverflowNorBecomeNaN() {
    assertThat(back(ColumnType.BIGINT, Long.MAX_VALUE, null, Long.MIN_VALUE).distance())
        .isEqualTo(new BigDecimal("-18446744073709551615"));
    double infinity = Double.POSITIVE_INFINITY;
    assertThat(back(ColumnType.DOUBLE, infinity, 0, infinity).distance()).isEqualTo(0.0);
    assertThat(back(ColumnType.DOUBLE, 1.0, null, Double.NaN).status()).isEqualTo("NO_MASTER");
  }

  private static Answer back(ColumnType type, Object left, Object limit, Object master) {
    return NestedLoop.solve(
            new Scenario(
                0,
                List.of(),
                type,
                type,
                type,
                List.of(new LeftRow(0, List.of(), left, limit, null, null)),
                List.of(new MasterRow(0, List.of(), master, null, null, null, null)),
                options(Direction.BACK, false, null, null, null),
                true))
        .answers()
        .get(0);
  }

  private static Options options(
      Direction direction, boolean strictly, Direction prefer, Ends ends, Keep keep) {
    return new Options(
        false,
        direction,
        strictly,
        prefer,
        ends,
        false,
        null,
        null,
        keep,
        List.of(),
        Set.of(),
        true,
        Window.NONE);
  }

  private static Expected reference(Options options, Integer back, Integer forward) {
    List<LeftRow> left = new ArrayList<>();
    List<MasterRow> master = new ArrayList<>();
    for (int id = 0; id < 8; id++) {
      left.add(new LeftRow(id, List.of(id / 4), LEFT_TIMES[id], back, forward, null));
      master.add(new MasterRow(id, List.of(id / 4), MASTER_TIMES[id], null, null, null, null));
    }
    ColumnType type = ColumnType.INTEGER;
    List<KeyPair> keys = List.of(new KeyPair(type, type, false));
    return NestedLoop.solve(new Scenario(0, keys, type, type, type, left, master, options, true));
  }
}
