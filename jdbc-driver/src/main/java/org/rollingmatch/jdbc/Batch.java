package org.rollingmatch.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.rollingmatch.jdbc.backend.SqlAction;

/** Runs the steps of a batch one by one, and stops at the first that fails. */
record Batch(List<SqlAction<Long>> steps) {
  long[] run() throws BatchUpdateException {
    long[] counts = new long[steps.size()];
    for (int i = 0; i < counts.length; i++) {
      try {
        counts[i] = steps.get(i).run();
      } catch (SQLException e) {
        throw new BatchUpdateException(
            e.getMessage(), e.getSQLState(), e.getErrorCode(), Arrays.copyOf(counts, i), e);
      }
    }
    return counts;
  }

  int[] runSmall() throws BatchUpdateException {
    return LongStream.of(run())
        .mapToInt(count -> (int) Math.min(count, Integer.MAX_VALUE))
        .toArray();
  }
}
