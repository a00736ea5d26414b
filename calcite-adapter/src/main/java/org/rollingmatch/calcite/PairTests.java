package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;

/** The terms of ON that need both rows, in a match that is being built. */
final class PairTests {
  private final List<RexNode> terms = new ArrayList<>();

  void add(RexNode term) {
    terms.add(term);
  }

  /**
   * All pair tests as one, over the final numbering of both inputs. Nothing may add a left column
   * after this, because the master's are numbered after the left's.
   *
   * @param leftCount the columns that the left had when the terms were written
   */
  Optional<RexNode> asOne(RexBuilder rex, MatchInput left, int leftCount) {
    if (terms.isEmpty()) {
      return Optional.empty();
    }
    RexNode test = RexUtil.composeConjunction(rex, terms);
    if (MatchInput.holdsSubquery(test)) {
      throw Fault.UNSUPPORTED.error(
          "A term of ON that reads both sides cannot hold a subquery. Select the subquery's value"
              + " in the left input or the master.");
    }
    // An outer query's columns go in the left input, where Calcite's decorrelator can see them.
    Map<RexNode, Integer> outer = new HashMap<>();
    test.accept(
        new RexVisitorImpl<Void>(true) {
          @Override
          public @Nullable Void visitFieldAccess(RexFieldAccess access) {
            if (access.getReferenceExpr() instanceof RexCorrelVariable) {
              outer.put(access, left.column(access));
            }
            return super.visitFieldAccess(access);
          }
        });
    return Optional.of(
        test.accept(
            new RexShuttle() {
              @Override
              public RexNode visitFieldAccess(RexFieldAccess access) {
                Integer column = outer.get(access);
                return column == null
                    ? super.visitFieldAccess(access)
                    : new RexInputRef(column, access.getType());
              }

              @Override
              public RexNode visitInputRef(RexInputRef column) {
                int shift = column.getIndex() < leftCount ? 0 : left.width() - leftCount;
                return new RexInputRef(column.getIndex() + shift, column.getType());
              }
            }));
  }
}
