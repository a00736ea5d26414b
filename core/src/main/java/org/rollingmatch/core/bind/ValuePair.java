package org.rollingmatch.core.bind;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException.Part;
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
   * @param roll the roll values, or each pair of their fields
   * @param rollName what the message calls the left roll value
   */
  public static <V> void checkRollIsNoKey(
      List<ValuePair<V>> roll, String rollName, List<ValuePair<V>> keys, BiPredicate<V, V> same) {
    if (roll.stream()
        .allMatch(
            field ->
                keys.stream()
                    .anyMatch(
                        key ->
                            same.test(key.left, field.left)
                                && same.test(key.master, field.master)))) {
      throw MatchOptions.rollIsKey(rollName);
    }
  }

  /**
   * Pairs the fields of two roll values, where a plain value is one field.
   *
   * @param names what messages call the two values
   */
  public static <V> List<ValuePair<V>> ofFields(
      List<V> left, List<V> master, ValuePair<String> names) {
    if (left.size() != master.size()) {
      throw Fault.WRONG_TYPE
          .error(
              "Cannot roll %s to %s: they have %d and %d fields. Give both the same number.",
              names.left, names.master, left.size(), master.size())
          .in(Part.TO);
    }
    return IntStream.range(0, left.size())
        .mapToObj(i -> new ValuePair<>(left.get(i), master.get(i)))
        .toList();
  }
}
