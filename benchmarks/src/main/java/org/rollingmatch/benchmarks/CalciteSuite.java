package org.rollingmatch.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.rollingmatch.benchmarks.Workload.Input;
import org.rollingmatch.benchmarks.Workload.Match;
import org.rollingmatch.benchmarks.Workload.Types;

/**
 * Calcite over rows in memory, from the text of the query to its aggregate: the clause ({@code
 * ours}), and {@code calcite}'s stock ASOF JOIN. That compares every pair of rows in a key, so this
 * suite runs at a tenth of the scale.
 */
final class CalciteSuite implements Suite {
  /** With the left value first, Calcite 1.42 takes the farthest row and fails the checksum. */
  private static final String BACK =
      "SELECT l.k, l.t, m.v FROM l LEFT ASOF JOIN m MATCH_CONDITION m.t <= l.t ON l.k = m.k";

  /** Stock Calcite has no NEAREST, so it takes a join in each direction. */
  private static final String NEAR =
      """
      SELECT k, t, CASE WHEN t - bt <= %1$d AND (ft IS NULL OR ft - t > %2$d OR t - bt <= ft - t) THEN bv
                        WHEN ft - t <= %2$d THEN fv END AS v
      FROM (SELECT b.k, b.t, bt, bv, f.t AS ft, f.v AS fv
            FROM (SELECT l.k, l.t, m.t AS bt, m.v AS bv
                  FROM l LEFT ASOF JOIN m MATCH_CONDITION m.t <= l.t ON l.k = m.k) b
            LEFT ASOF JOIN m f MATCH_CONDITION f.t >= b.t ON b.k = f.k)
      """
          .formatted(Workload.BACK_LIMIT, Workload.FORWARD_LIMIT);

  @Override
  public void run(Bench bench) throws Exception {
    bench.warmUpFor(Duration.ofSeconds(4));
    warmThePlanner();
    for (Workload workload : bench.chosen(Workloads.standard(bench.scale() / 10))) {
      Checksum expected = Reference.of(workload).checksum();
      Rows left = new Rows(workload, workload.left(), false);
      Rows master = new Rows(workload, workload.master(), true);
      String asof = workload.match() == Match.NEAR ? NEAR : BACK;
      try (Connection ours = open("jdbc:rollingmatch:calcite:", left, master);
          Connection stock = open("jdbc:calcite:", left, master)) {
        String name = workload.name();
        bench.time(name, Bench.OURS, expected, () -> Checksum.ofAggregate(ours, workload.clause()));
        bench.time(name, "calcite", expected, () -> Checksum.ofAggregate(stock, asof));
      }
    }
  }

  /** Both contenders plan with the same code. Otherwise the first would pay for compiling it. */
  private static void warmThePlanner() throws SQLException {
    Workload small = Workloads.ticks(0.002);
    Rows left = new Rows(small, small.left(), false);
    Rows master = new Rows(small, small.master(), true);
    try (Connection ours = open("jdbc:rollingmatch:calcite:", left, master);
        Connection stock = open("jdbc:calcite:", left, master)) {
      for (int run = 0; run < 50; run++) {
        Checksum.ofAggregate(ours, small.clause());
        Checksum.ofAggregate(stock, BACK);
      }
    }
  }

  private static Connection open(String url, Rows left, Rows master) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
    root.add("L", left);
    root.add("M", master);
    return connection;
  }

  /** One side of a workload, as the arrays that Calcite's adapters deliver. */
  private static final class Rows extends AbstractTable implements ScannableTable {
    private final boolean textKey;
    private final boolean payload;
    private final Object[][] rows;

    Rows(Workload workload, Input input, boolean payload) {
      this.textKey = workload.types() == Types.TEXT_KEY;
      this.payload = payload;
      this.rows =
          IntStream.range(0, input.rows())
              .mapToObj(
                  row -> {
                    Object key = workload.key(input, row);
                    Object time = workload.time(input, row);
                    return payload
                        ? new Object[] {key, time, workload.payload().applyAsLong(row)}
                        : new Object[] {key, time};
                  })
              .toArray(Object[][]::new);
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder();
      row.add("K", textKey ? SqlTypeName.VARCHAR : SqlTypeName.BIGINT).add("T", SqlTypeName.BIGINT);
      return (payload ? row.add("V", SqlTypeName.BIGINT) : row).build();
    }

    @Override
    public Enumerable<Object[]> scan(DataContext context) {
      return Linq4j.asEnumerable(rows);
    }
  }
}
