package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.rollingmatch.calcite.rel.MatchCondition;
import org.rollingmatch.calcite.rel.MatchLimit;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.WindowOptions;
import org.rollingmatch.core.WindowOptions.Take;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;

/** The TAKE, CHOOSE BY and MEASURES of a match that is being built, as columns of its master. */
final class WindowValues {
  private Take take = Take.UNSTATED;
  private Optional<MatchLimit> count = Optional.empty();
  private final List<MatchPlan.SortItem> chooseBy = new ArrayList<>();
  private final List<Measure> measures = new ArrayList<>();
  private final List<Optional<Field>> arguments = new ArrayList<>();

  void takeAll() {
    take = Take.ALL;
    count = Optional.empty();
  }

  void take(MatchLimit rows, boolean withTies) {
    if (!(rows.value() instanceof RexDynamicParam)
        && (!(rows.value() instanceof RexLiteral literal) || literal.isNull())) {
      throw WindowPlan.badCount(rows.name());
    }
    take = withTies ? Take.COUNT_WITH_TIES : Take.COUNT;
    count = Optional.of(rows);
  }

  void chooseBy(MatchPlan.SortItem item) {
    chooseBy.add(item);
  }

  void measure(Measure measure, Optional<Field> argument) {
    measures.add(measure);
    arguments.add(argument);
  }

  WindowOptions options() {
    return new WindowOptions(take, !chooseBy.isEmpty(), measures);
  }

  MatchCondition.Window terms() {
    return new MatchCondition.Window(count, List.copyOf(chooseBy), List.copyOf(arguments));
  }
}
