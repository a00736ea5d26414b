package org.rollingmatch.core.row;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The cells of another column at some positions. A negative position gives NULL. */
public final class ColumnView implements ColumnSource {
  private final ColumnSource source;
  private final int[] positions;

  public ColumnView(ColumnSource source, int[] positions) {
    this.source = source;
    this.positions = positions;
  }

  private Batch inSource(Batch batch) {
    if (batch.positions() == null) {
      return new Batch(positions, batch.from(), batch.to(), batch.into(), batch.shift());
    }
    int[] through = new int[batch.to() - batch.from()];
    Arrays.setAll(
        through,
        i ->
            batch.position(batch.from() + i) < 0
                ? -1
                : positions[batch.position(batch.from() + i)]);
    return new Batch(through, 0, through.length, batch.into(), batch.from() + batch.shift());
  }

  @Override
  public @Nullable Object get(int position) {
    return positions[position] < 0 ? null : source.get(positions[position]);
  }

  @Override
  public boolean isShared() {
    return source.isShared();
  }

  @Override
  public boolean pack(Batch batch) {
    return source.pack(inSource(batch));
  }

  @Override
  public OptionalInt scale() {
    return source.scale();
  }

  @Override
  public boolean ticks(Batch batch) {
    return source.ticks(inSource(batch));
  }

  @Override
  public void map(Batch batch, ToLongFunction<Object> function) {
    source.map(inSource(batch), function);
  }

  @Override
  public int heapPerRow() {
    return source.heapPerRow();
  }
}
