package org.rollingmatch.calcite;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** A table of (K, T, V) that makes a claim about its order, and counts what is read from it. */
final class CountedTable extends AbstractTable implements ScannableTable {
  final AtomicLong rowsRead = new AtomicLong();
  final AtomicLong open = new AtomicLong();
  private final long size;
  private final LongFunction<Object[]> row;
  private final List<RelCollation> claim;

  /** Column V is unique. */
  CountedTable(long size, LongFunction<Object[]> row, RelCollation... claim) {
    this.size = size;
    this.row = row;
    this.claim = List.of(claim);
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    return types
        .builder()
        .add("K", SqlTypeName.BIGINT)
        .add("T", SqlTypeName.BIGINT)
        .add("V", SqlTypeName.BIGINT)
        .build();
  }

  @Override
  public Statistic getStatistic() {
    return Statistics.of((double) size, List.of(ImmutableBitSet.of(2)), claim);
  }

  @Override
  public Enumerable<Object[]> scan(DataContext context) {
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<Object[]> enumerator() {
        open.incrementAndGet();
        return new Enumerator<>() {
          private long position = -1;

          @Override
          public Object[] current() {
            return row.apply(position);
          }

          @Override
          public boolean moveNext() {
            rowsRead.incrementAndGet();
            return ++position < size;
          }

          @Override
          public void reset() {
            position = -1;
          }

          @Override
          public void close() {
            open.decrementAndGet();
          }
        };
      }
    };
  }
}
