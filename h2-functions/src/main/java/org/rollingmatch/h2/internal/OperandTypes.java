package org.rollingmatch.h2.internal;

import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueArray;

/**
 * Shows a function the type of an expression while H2 prepares a statement, without evaluating it.
 *
 * <p>H2 folds a concatenation with NULL into a constant that keeps its type, and an array keeps the
 * type of its elements. A deterministic function of constants is called at once; and a CASE on a
 * constant is replaced by one branch, with that branch's own type. So SQL can choose by type.
 */
public final class OperandTypes {
  private OperandTypes() {}

  /** A constant that carries the type of an expression. */
  public static String sample(String expression) {
    return "ARRAY[(ARRAY[" + expression + "] || NULL)[1]]";
  }

  /** The type that the value of a {@link #sample} carries. */
  public static TypeInfo of(Value sample) {
    return ((ValueArray) sample).getComponentType();
  }
}
