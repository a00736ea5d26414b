package org.rollingmatch.core.row;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A row on its way through a sort or a {@code RowScan}.
 *
 * @param position its place in stored order
 * @param roll its roll value on the plan's scale; null if that is NULL or NaN
 */
public record Row(long position, @Nullable Object[] cells, @Nullable Number roll) {
  public @Nullable Object cell(int index) {
    return cells[index];
  }

  /** The roll value of a row that is known to have one. */
  public Number value() {
    return requireNonNull(roll);
  }
}
