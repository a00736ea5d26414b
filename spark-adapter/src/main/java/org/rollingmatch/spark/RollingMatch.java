package org.rollingmatch.spark;

import java.util.Arrays;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.rollingmatch.core.Fault;

/** The Dataset API. */
public final class RollingMatch {
  /**
   * The session setting that splits a key into ranges of about this many distinct roll values, each
   * matched by a task of its own. Unset or 0, a key is not split.
   */
  public static final String SPLIT_EVERY = "spark.rollingmatch.splitEvery";

  private RollingMatch() {}

  /**
   * Gives each left row the closest master row with its key, as the SQL function {@code
   * rolling_match} does. It runs nothing until the result is used.
   *
   * <pre>{@code
   * RollingMatch.match(trades, quotes, "symbol", "time", "roll_back_limit=5 seconds", "var=bid")
   * }</pre>
   *
   * @param keys column names, separated by spaces or commas; empty for none
   * @param roll the roll column. Like a key, it may be written {@code leftName=masterName}
   * @param options each as {@code name=value}
   * @throws org.rollingmatch.core.MatchException if an argument or a column's type is wrong
   */
  public static Dataset<Row> match(
      Dataset<?> left, Dataset<?> master, String keys, String roll, String... options) {
    if (left.isStreaming() || master.isStreaming()) {
      throw Fault.UNSUPPORTED.error(
          "rolling_match cannot read a stream, since a closer row may yet arrive. Match each batch"
              + " in foreachBatch.");
    }
    boolean ignoreCase =
        !Boolean.parseBoolean(left.sparkSession().conf().get("spark.sql.caseSensitive"));
    Call call =
        new Call(
            left.schema(),
            master.schema(),
            new StructType(),
            keys,
            roll,
            Arrays.asList(options),
            ignoreCase);
    return left.sparkSession()
        .withActive(() -> new MatchPlanner(call, left.toDF(), master.toDF()).plan());
  }
}
