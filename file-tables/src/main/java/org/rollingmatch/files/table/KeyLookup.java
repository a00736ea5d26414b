package org.rollingmatch.files.table;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.nio.IntBuffer;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.result.SearchRow;
import org.h2.table.Table;
import org.h2.util.DateTimeUtils;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueNull;
import org.h2.value.ValueTimestampTimeZone;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.source.TableContents;

/**
 * A hash index on some columns of a file, so that a join need not scan the file for each row of its
 * other input. It holds row numbers and no keys, so a bucket may also have rows with other keys,
 * which H2 filters out.
 *
 * <pre>
 * starts  0  2  2  5      bucket b is rows[starts[b]] up to rows[starts[b + 1]]
 * rows    1  4  0  2  3   each bucket is in file order
 * </pre>
 */
final class KeyLookup {
  private static final int MAX_ROWS = 500_000_000;

  /**
   * The row numbers in {@code rows}, from position {@code from} up to but not including {@code to}.
   */
  record Bucket(IntBuffer rows, int from, int to) {}

  private final int[] columns;

  /** For each column, the type to which a value is converted before it is hashed. */
  private final TypeInfo[] types;

  private final int buckets;
  private final IntBuffer starts;
  private final IntBuffer rows;

  KeyLookup(SessionLocal session, Table table, TableContents contents, int[] columns) {
    int count = contents.files().rows();
    if (count > MAX_ROWS) {
      throw TOO_LARGE.error(
          "%s has over %,d rows, too many to look up for a JOIN. Put it first in FROM.",
          contents.name(), MAX_ROWS);
    }
    this.columns = columns;
    types = new TypeInfo[columns.length];
    ColumnValues[] values = new ColumnValues[columns.length];
    for (int i = 0; i < columns.length; i++) {
      values[i] = contents.allValues(columns[i]);
      // 1.0 equals 1.00, but they hash alike only as DECFLOAT.
      int type = table.getColumn(columns[i]).getType().getValueType();
      types[i] = TypeInfo.getTypeInfo(type == Value.NUMERIC ? Value.DECFLOAT : type);
    }
    buckets = Math.max(count, 1);
    starts = contents.memory().allocateInts(buckets + 1);
    rows = contents.memory().allocateInts(count);
    // A counting sort of the row numbers by bucket.
    for (int row = 0; row < count; row++) {
      int bucket = bucket(session, values, row);
      starts.put(bucket, starts.get(bucket) + 1);
    }
    for (int bucket = 1; bucket <= buckets; bucket++) {
      starts.put(bucket, starts.get(bucket) + starts.get(bucket - 1));
    }
    // Each entry is now its bucket's end, and filling backwards brings it to the start.
    for (int row = count - 1; row >= 0; row--) {
      int bucket = bucket(session, values, row);
      starts.put(bucket, starts.get(bucket) - 1);
      rows.put(starts.get(bucket), row);
    }
  }

  /**
   * Every row that may equal the key. Null if the key cannot be converted to the columns' types, so
   * that only a scan can tell.
   */
  @Nullable Bucket find(SessionLocal session, SearchRow key) {
    long hash = 0;
    for (int i = 0; i < columns.length; i++) {
      try {
        hash = mix(hash, session, key.getValue(columns[i]), types[i]);
      } catch (DbException notOfThisType) {
        return null;
      }
    }
    int bucket = bucket(hash);
    return new Bucket(rows, starts.get(bucket), starts.get(bucket + 1));
  }

  private int bucket(SessionLocal session, ColumnValues[] values, int row) {
    if ((row & 0xFFFF) == 0) {
      session.checkCanceled();
    }
    long hash = 0;
    for (int i = 0; i < values.length; i++) {
      hash = mix(hash, session, values[i].get(row), types[i]);
    }
    return bucket(hash);
  }

  /** Scales the high half of the hash to the number of buckets, which avoids a division. */
  private int bucket(long hash) {
    return (int) (((hash >>> 32) * buckets) >>> 32);
  }

  /**
   * Adds a value to a hash. Values that SQL takes to be equal must add the same, so a timestamp
   * with a zone counts as its instant.
   */
  private static long mix(long hash, SessionLocal session, Value value, TypeInfo type) {
    Value converted =
        type.getValueType() == Value.NULL ? ValueNull.INSTANCE : value.convertTo(type, session);
    long code;
    if (converted instanceof ValueTimestampTimeZone zoned) {
      long seconds = DateTimeUtils.absoluteDayFromDateValue(zoned.getDateValue()) * 86_400;
      code = (seconds - zoned.getTimeZoneOffsetSeconds()) * 1_000_000_000 + zoned.getTimeNanos();
    } else {
      code = converted instanceof ValueBigint ? converted.getLong() : converted.hashCode();
    }
    long mixed = (hash + code) * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
  }
}
