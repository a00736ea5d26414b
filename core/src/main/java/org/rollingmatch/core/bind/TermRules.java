package org.rollingmatch.core.bind;

import java.util.Optional;

/**
 * Decides what each term of ON becomes. A front end answers two questions about its expressions,
 * and the rules follow from those.
 *
 * <pre>
 * b.id = a.id       KEY, as a.id = b.id
 * b.price &gt; 0       MASTER_FILTER
 * a.size &gt; 0        LEFT_CONDITION
 * a.size &lt; b.size   PAIR_TEST
 * </pre>
 *
 * @param <E> the front end's kind of expression
 * @param <X> what resolving a name may throw
 */
public interface TermRules<E, X extends Exception> {
  /** The sides whose columns an expression reads. */
  Reads reads(E expression) throws X;

  /** A term as a comparison, as it is written; empty if it is anything else. */
  Optional<Comparison<E>> asComparison(E term);

  default TermRole roleOf(E term) throws X {
    Reads reads = reads(term);
    return reads == Reads.BOTH && asKey(term).isPresent() ? TermRole.KEY : TermRole.ofNonKey(reads);
  }

  /** The role of a comparison that is not itself an expression, such as one field of two rows. */
  default TermRole roleOfComparison(Comparison<E> comparison) throws X {
    if (comparison.isEquality() && leftFirst(comparison).isPresent()) {
      return TermRole.KEY;
    }
    return TermRole.ofNonKey(reads(comparison.first()).and(reads(comparison.second())));
  }

  /** A term as a key, with the left value first; empty if it is none. */
  default Optional<Comparison<E>> asKey(E term) throws X {
    Optional<Comparison<E>> equality = asComparison(term).filter(Comparison::isEquality);
    return equality.isEmpty() ? equality : leftFirst(equality.get());
  }

  /** A term as an inequality between the sides, with the left value first; empty if it is none. */
  default Optional<Comparison<E>> asInequality(E term) throws X {
    Optional<Comparison<E>> inequality = asAnyInequality(term);
    return inequality.isEmpty() ? inequality : leftFirst(inequality.get());
  }

  /**
   * A term as an inequality between one side and a constant, which stands for the other side's
   * value. The left value comes first.
   */
  default Optional<Comparison<E>> asInequalityWithConstant(E term) throws X {
    Optional<Comparison<E>> inequality = asAnyInequality(term);
    if (inequality.isEmpty()) {
      return inequality;
    }
    Reads first = reads(inequality.get().first());
    Reads second = reads(inequality.get().second());
    if ((first == Reads.NEITHER) == (second == Reads.NEITHER) || first.and(second) == Reads.BOTH) {
      return Optional.empty();
    }
    return first == Reads.LEFT || second == Reads.MASTER
        ? inequality
        : inequality.map(Comparison::reversed);
  }

  /**
   * A comparison turned so that its left value comes first. It is empty unless one operand reads
   * only the left row and the other only the master row.
   */
  default Optional<Comparison<E>> leftFirst(Comparison<E> comparison) throws X {
    Reads first = reads(comparison.first());
    Reads second = reads(comparison.second());
    if (first == Reads.LEFT && second == Reads.MASTER) {
      return Optional.of(comparison);
    } else if (first == Reads.MASTER && second == Reads.LEFT) {
      return Optional.of(comparison.reversed());
    }
    return Optional.empty();
  }

  private Optional<Comparison<E>> asAnyInequality(E term) {
    return asComparison(term).filter(found -> !found.isEquality());
  }
}
