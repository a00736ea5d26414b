package org.rollingmatch.spark;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.array_size;
import static org.apache.spark.sql.functions.array_union;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_set;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.filter;
import static org.apache.spark.sql.functions.isnan;
import static org.apache.spark.sql.functions.lag;
import static org.apache.spark.sql.functions.lead;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.sequence;
import static org.apache.spark.sql.functions.sort_array;
import static org.apache.spark.sql.functions.unix_date;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.CoGroup;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.rollingmatch.core.function.FunctionArguments;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.type.ValueKind;

/**
 * Splits large keys into ranges of roll values, and appends the column {@code range} to each input.
 * A left row goes to its own range. A master row goes there too, and wherever else it could win.
 *
 * <pre>
 * range       0     |    1    |      2      |   3
 * master    a  b  c |         |  d   e   f  |
 * carried         d | c     d | c           | f
 * </pre>
 *
 * <p>So each range sees the nearest master value on either side of it, with all its duplicates.
 *
 * <p>Values are compared by their <em>place</em>, a double. Rounding may give neighbours one place,
 * which carries a few rows more but never reverses an order. The cuts are the places whose hash
 * meets a condition: they follow the density of the data, yet depend on no partitioning or chance.
 */
final class RangeSplit {
  /** A cut needs this many sampled places, so ranges come out even and small keys stay whole. */
  private static final int SAMPLES_IN_RANGE = 16;

  private static final double MICROS_IN_DAY = 86_400e6;

  private final Dataset<Row> left;
  private final Dataset<Row> master;
  private final FunctionArguments arguments;
  private final List<String> keys;
  private final Dataset<Row> cuts;

  /** Both inputs end in the columns key0, key1 and so on, which are never NULL. */
  RangeSplit(
      Dataset<Row> left,
      Dataset<Row> master,
      FunctionArguments arguments,
      int keyCount,
      Column splittable,
      long every) {
    this.arguments = arguments;
    this.keys = IntStream.range(0, keyCount).mapToObj(k -> "key" + k).toList();
    this.left = left.withColumn("place", place(left, arguments.leftRoll().index()));
    this.master = master.withColumn("place", place(master, arguments.masterRoll().index()));
    long samples = Math.min(SAMPLES_IN_RANGE, every);
    Column[] keyAndPlace = keysAnd("place");
    Column sorted = sort_array(collect_set("place"));
    this.cuts =
        this.left
            .select(keyAndPlace)
            .union(this.master.select(keyAndPlace))
            .filter(splittable)
            .filter(pmod(xxhash64(keyAndPlace), lit(every / samples)).equalTo(0))
            .groupBy(keysAnd())
            .agg(filter(sorted, (place, i) -> i.mod(samples).equalTo(samples - 1)).as("cuts"))
            .filter(array_size(col("cuts")).gt(0));
  }

  /** Whether the master rows that are carried into each range are all that a match needs there. */
  static boolean suits(MatchPlan plan) {
    boolean givesEachCopy =
        switch (plan.outputRows()) {
          case EACH_LEFT_ROW, SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> false;
          case ALSO_UNUSED_ROWS -> true;
        };
    return switch (plan.contributors()) {
      case NEIGHBOURS, CLOSEST_UNENDED -> !givesEachCopy;
      case CLOSEST_PASSING, WINDOW, PASSING_WINDOW -> false;
    };
  }

  /** Whether a cogroup is a match whose keys were split. */
  static boolean wasSplit(CoGroup cogroup) {
    return cogroup.func() instanceof GroupScan && cogroup.leftGroup().last().name().equals("range");
  }

  /** A DATE end lasts its whole day, so its place is the next midnight. */
  private static Column endPlace(Dataset<Row> rows, int index) {
    if (SparkCell.kindOf(rows.schema().apply(index).dataType()) != ValueKind.DATE) {
      return place(rows, index);
    }
    return unix_date(col(rows.columns()[index])).plus(1.0).multiply(MICROS_IN_DAY);
  }

  /** NULL for a value that is NULL or NaN. */
  private static Column place(Dataset<Row> rows, int index) {
    Column value = col(rows.columns()[index]);
    DataType type = rows.schema().apply(index).dataType();
    Column number =
        switch (SparkCell.kindOf(type)) {
          case DATE -> unix_date(value).multiply(MICROS_IN_DAY);
          case TIME, DAY_INTERVAL -> Catalyst.storedLong(value, type);
          case TIMESTAMP -> micros(value, DataTypes.TimestampNTZType);
          case ZONED_TIMESTAMP -> micros(value, DataTypes.TimestampType);
          default -> value;
        };
    Column place = number.cast(DataTypes.DoubleType);
    return when(not(isnan(place)), place);
  }

  private static Column micros(Column timestamp, DataType type) {
    return Catalyst.storedLong(timestamp.cast(type), type);
  }

  Dataset<Row> left() {
    return finish(withOwnRange(left), left, coalesce(col("own"), lit(0)));
  }

  Dataset<Row> master() {
    Dataset<Row> rows = withOwnRange(master).withColumn("last", array_size(col("cuts")));
    if (arguments.end().isPresent()) {
      rows =
          rows.withColumn("end_place", endPlace(master, arguments.end().get().index()))
              .withColumn("ending", coalesce(rangeOf("end_place"), col("last").plus(1)));
    }
    rows = rows.drop("cuts");
    Dataset<Row> inSplitKeys = rows.filter(col("own").isNotNull());
    WindowSpec byRange = Window.partitionBy(keysAnd()).orderBy("own");
    Dataset<Row> edges =
        inSplitKeys
            .groupBy(keysAnd("own", "last"))
            .agg(min("place").as("lowest"), max("place").as("highest"))
            .withColumn("previous", coalesce(lag("own", 1).over(byRange), lit(0)))
            .withColumn("next", coalesce(lead("own", 1).over(byRange), col("last")))
            .drop("last");
    rows = lookUp(rows, broadcast(edges), "own");
    Column ranges =
        sequence(
            when(col("place").equalTo(col("lowest")), col("previous")).otherwise(col("own")),
            when(col("place").equalTo(col("highest")), col("next")).otherwise(col("own")));
    if (arguments.end().isPresent()) {
      Dataset<Row> latest =
          inSplitKeys
              .filter(col("ending").gt(col("own")))
              .groupBy(keysAnd("own", "ending"))
              .agg(max("place").as("latest"));
      rows = lookUp(rows, latest, "own", "ending");
      ranges = array_union(ranges, rangesWhileItLasts());
    }
    return finish(rows, master, explode(coalesce(ranges, array(lit(0)))));
  }

  /**
   * Under THROUGH a row can win up to the range in which it ends, or {@code last + 1} if it never
   * does. Of the rows that begin in one range and end in another, all last through the ranges
   * between, where only the latest can win.
   */
  private static Column rangesWhileItLasts() {
    Column ranges =
        when(col("place").equalTo(col("latest")), sequence(col("own"), col("ending")))
            .when(col("latest").isNotNull(), array(col("ending")))
            .otherwise(array(col("own")));
    return filter(ranges, range -> range.leq(col("last")));
  }

  /** Adds {@code cuts} and {@code own}, which are NULL where the key is not split. */
  private Dataset<Row> withOwnRange(Dataset<Row> rows) {
    return lookUp(rows, broadcast(cuts)).withColumn("own", rangeOf("place"));
  }

  private static Column rangeOf(String place) {
    return Catalyst.intCall(Cuts.class, "rangeOf", "cuts", place);
  }

  /** Adds the other columns of a table's one row with the same keys and further columns. */
  private Dataset<Row> lookUp(Dataset<Row> rows, Dataset<Row> table, String... further) {
    Column condition = lit(true);
    Dataset<Row> renamed = table;
    List<String> names = Stream.concat(keys.stream(), Stream.of(further)).toList();
    for (String name : names) {
      renamed = renamed.withColumnRenamed(name, "its_" + name);
      condition = condition.and(col(name).equalTo(col("its_" + name)));
    }
    return rows.join(renamed, condition, "left")
        .drop(names.stream().map(name -> "its_" + name).toArray(String[]::new));
  }

  private static Dataset<Row> finish(Dataset<Row> rows, Dataset<Row> input, Column range) {
    Stream<Column> columns =
        Stream.of(input.columns()).filter(name -> !name.equals("place")).map(name -> col(name));
    return rows.select(Stream.concat(columns, Stream.of(range.as("range"))).toArray(Column[]::new));
  }

  private Column[] keysAnd(String... further) {
    return Stream.concat(keys.stream(), Stream.of(further))
        .map(name -> col(name))
        .toArray(Column[]::new);
  }
}
