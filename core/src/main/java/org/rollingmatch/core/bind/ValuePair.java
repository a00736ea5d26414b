package org.rollingmatch.core.bind;

import java.util.List;
import java.util.function.BiPredicate;
import org.rollingmatch.core.MatchOptions;

/**
 * A left value and the master value that it is compared with: a key, or the roll values.
 *
 * @param <V> a value, in any form by which the front end can tell that two are the same
 */
public record ValuePair<V>(V left, V master) {
  /**
   * Refuses roll values that are also a key, since only equal values could then match. A key that
   * shares just one of the two values is allowed.
   *
   * @param rollName what the message calls the left roll value
   */
  public static <V> void checkRollIsNoKey(
      ValuePair<V> roll, String rollName, List<ValuePair<V>> keys, BiPredicate<V, V> same) {
    for (ValuePair<V> key : keys) {
      if (same.test(key.left, roll.left) && same.test(key.master, roll.master)) {
        throw MatchOptions.rollIsKey(rollName);
      }
    }
  }
}
