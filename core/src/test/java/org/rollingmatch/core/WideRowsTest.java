package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.row.ExternalSorter;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowCodec;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.ValueKind;

/** A merge of spilled rows holds no more of them than the budget has granted. */
class WideRowsTest {
  private static final int ROWS = 300;
  private static final long ROW_BYTES = 1 << 20;

  /** A cell that claims a megabyte, and counts those that were read and not yet written again. */
  private static final class WideCell implements CellType {
    private long held;

    @Override
    public ValueKind kind() {
      return ValueKind.OTHER;
    }

    @Override
    public Number number(Object cell) {
      throw new UnsupportedOperationException();
    }

    @Override
    public int compare(Object first, Object second) {
      throw new UnsupportedOperationException();
    }

    @Override
    public byte[] toBytes(Object cell) {
      held--;
      return new byte[0];
    }

    @Override
    public Object fromBytes(byte[] bytes) {
      held++;
      return "";
    }

    @Override
    public long size(Object cell) {
      return ROW_BYTES;
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 64, 1024})
  void theFanInFollowsTheSizeOfRows(long megabytes) {
    MemoryBudget budget = MemoryBudget.of(megabytes << 20);
    WideCell type = new WideCell();
    try (ExternalSorter sorter =
        new ExternalSorter(
            RowCodec.plain(List.of(type)),
            Comparator.comparingLong(row -> row.position() % 7),
            new MatchContext(budget, SpillFile::create, () -> {}))) {
      // Other matches hold the budget while the rows come, so that each row is a run.
      assertThat(budget.tryReserve(budget.limit())).isTrue();
      for (int i = 0; i < ROWS; i++) {
        type.held++;
        sorter.add(new Row(i, new Object[] {""}, null));
      }
      budget.release(budget.limit());
      RowStream sorted = sorter.sorted();
      assertThat(budget.reserved()).isBetween(budget.limit() / 16, budget.limit() / 8);
      long previous = -1;
      for (int i = 0; i < ROWS; i++) {
        assertThat(type.held * ROW_BYTES).isLessThanOrEqualTo(budget.reserved() + 4 * ROW_BYTES);
        long position = sorted.next().position();
        type.held--;
        long place = position % 7 * ROWS + position;
        assertThat(place).isGreaterThan(previous);
        previous = place;
      }
      assertThat(sorted.next()).isNull();
    }
    assertThat(budget.reserved()).isZero();
  }
}
