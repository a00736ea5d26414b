package org.rollingmatch.files.column;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoadedColumnTest {
  /** A match and an export size their work by it. */
  @ParameterizedTest
  @EnumSource(names = {"TEXT", "BINARY"})
  void theHeapOfARowCountsItsBytes(ColumnKind kind) {
    SegmentBuilder rows = new SegmentBuilder();
    for (int row = 0; row < 10; row++) {
      rows.addText("x".repeat(10_000) + row);
    }
    assertThat(new LoadedColumn(ColumnValues.of(kind, rows), 0).heapPerRow())
        .isBetween(10_000, 30_000);
  }
}
