package org.rollingmatch.spark;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.when;
import static org.rollingmatch.core.Fault.INVALID_OPTION;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.rollingmatch.core.function.FunctionArguments;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.MatchPlan.NullKeys;
import org.rollingmatch.spark.Catalyst.Grouped;
import org.rollingmatch.spark.Catalyst.KeyPair;
import org.rollingmatch.spark.Catalyst.KeySide;
import org.slf4j.LoggerFactory;

/**
 * Builds the plan of one call.
 *
 * <pre>
 * left ------------------ add group keys --+-- (split) -- shuffle, sort --+
 *                                          |                              +-- {@link GroupScan}
 * master -- wh -- narrow -- add group keys +-- (split) -- shuffle, sort --+
 * </pre>
 *
 * <p>Columns are renamed by position, to l0.. and m0.., so that no name of the user's can clash.
 */
final class MatchPlanner {
  private final Call call;
  private final FunctionArguments arguments;
  private final Dataset<Row> left;
  private final Dataset<Row> master;

  MatchPlanner(Call whole, Dataset<Row> left, Dataset<Row> master) {
    FunctionArguments given = whole.arguments();
    List<Integer> needed = neededColumns(given);
    Dataset<Row> filtered =
        whole.hidesIneligibleRows()
            ? master
            : given.condition().map(sql -> master.filter(sql)).orElse(master);
    Dataset<Row> all = rename(withDerived(filtered, whole.derivedColumns()), "c");
    List<Integer> derived =
        IntStream.range(master.schema().size(), all.schema().size()).boxed().toList();
    this.call =
        whole.onMasterColumns(
            needed, DataTypes.createStructType(derived.stream().map(all.schema()::apply).toList()));
    this.arguments = call.arguments();
    this.left = rename(left, "l");
    Column[] narrowed =
        Stream.concat(needed.stream(), derived.stream())
            .map(c -> col("c" + c))
            .toArray(Column[]::new);
    this.master = rename(all.select(narrowed), "m");
  }

  private static Dataset<Row> withDerived(Dataset<Row> master, List<Column> derived) {
    if (derived.isEmpty()) {
      return master;
    }
    Dataset<Row> all =
        master.select(Stream.concat(Stream.of(col("*")), derived.stream()).toArray(Column[]::new));
    if (Catalyst.stepsAcrossRows(Catalyst.plan(all))
            > Catalyst.stepsAcrossRows(Catalyst.plan(master))
        || all.schema().size() != master.schema().size() + derived.size()) {
      throw UNSUPPORTED.error(
          "measures and wh take one value of each master row. Compute a generator or window"
              + " function in the master's query first.");
    }
    return all;
  }

  private static List<Integer> neededColumns(FunctionArguments arguments) {
    SortedSet<Integer> columns = new TreeSet<>(arguments.variables());
    columns.add(arguments.masterRoll().index());
    arguments.keys().forEach(key -> columns.add(key.master()));
    arguments.keepBy().forEach(item -> columns.add(item.cell()));
    arguments.chooseBy().forEach(item -> columns.add(item.cell()));
    arguments.end().ifPresent(end -> columns.add(end.index()));
    return List.copyOf(columns);
  }

  private static Dataset<Row> rename(Dataset<Row> rows, String prefix) {
    return rows.toDF(
        IntStream.range(0, rows.schema().size()).mapToObj(c -> prefix + c).toArray(String[]::new));
  }

  Dataset<Row> plan() {
    MatchPlan plan = call.plan();
    List<KeyPair> keys = new ArrayList<>();
    for (MatchPlan.Key key : arguments.keys()) {
      keys.add(Catalyst.key(left, "l" + key.left(), master, "m" + key.master()));
    }
    NullKeys nulls = keys.isEmpty() ? NullKeys.MATCH : plan.keys().get(0).nulls();
    Dataset<Row> leftRows = withKeys(left, keys.stream().map(KeyPair::left).toList(), nulls);
    Dataset<Row> masterRows = withKeys(master, keys.stream().map(KeyPair::master).toList(), nulls);
    Column hasKeys = not(col("key" + keys.size()));
    boolean needsUnusedRows =
        switch (plan.outputRows()) {
          case EACH_LEFT_ROW, SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> false;
          case ALSO_UNUSED_ROWS -> true;
        };
    if (nulls == NullKeys.DISTINCT && !needsUnusedRows) {
      masterRows = masterRows.filter(hasKeys);
    }
    int groupColumns = Math.max(1, 2 * keys.size());
    long splitEvery = splitEvery();
    if (splitEvery > 0
        && RangeSplit.suits(plan)
        && canSplit(left, "left input")
        && canSplit(master, "master")) {
      // Undecided NULL keys must stay in one group, to be noticed.
      Column splittable = nulls == NullKeys.UNDECIDED ? hasKeys : lit(true);
      RangeSplit split =
          new RangeSplit(leftRows, masterRows, arguments, groupColumns, splittable, splitEvery);
      leftRows = split.left();
      masterRows = split.master();
      groupColumns++;
    }
    return named(
        Catalyst.cogroup(
            new Grouped(leftRows, groupColumns, plan.left().roll().index()),
            new Grouped(masterRows, groupColumns, plan.master().roll().index()),
            new GroupScan(call),
            call.output()));
  }

  /**
   * The scan's output as the user gets it. In the rows that RIGHT and FULL add, the keys are the
   * master's.
   */
  private Dataset<Row> named(Dataset<Row> output) {
    int firstKey = call.left().size() + arguments.variables().size();
    int keyCount = call.givenMasterColumns().size() - arguments.variables().size();
    Column[] columns = new Column[arguments.outputNames().size()];
    for (int c = 0; c < columns.length; c++) {
      Column own = col("o" + (c < firstKey ? c : c + keyCount));
      columns[c] =
          arguments
              .mergedKey(c)
              .map(key -> coalesce(own, col("o" + (firstKey + arguments.keys().indexOf(key)))))
              .orElse(own)
              .as(arguments.outputNames().get(c));
    }
    return output.select(columns);
  }

  /**
   * Appends the group columns: the keys as key0, key1 and so on, then as many flags that say which
   * are NULL. Spark's cogroup compares both sides by the left's nullability, so a group column is
   * never NULL itself. Unless NULLs match, all keys count as NULL if one is, which brings such rows
   * together for the check of undecided NULLs.
   */
  private static Dataset<Row> withKeys(Dataset<Row> rows, List<KeySide> keys, NullKeys nulls) {
    if (keys.isEmpty()) {
      return rows.withColumn("key0", lit(0));
    }
    Column anyNull =
        keys.stream().map(key -> key.value().isNull()).reduce(Column::or).orElseThrow();
    List<Column> values = new ArrayList<>(List.of(col("*")));
    List<Column> flags = new ArrayList<>();
    for (int k = 0; k < keys.size(); k++) {
      KeySide key = keys.get(k);
      Column isNull = nulls == NullKeys.MATCH ? key.value().isNull() : anyNull;
      values.add(when(isNull, key.filler()).otherwise(key.value()).as("key" + k));
      flags.add(isNull.as("key" + (keys.size() + k)));
    }
    values.addAll(flags);
    return rows.select(values.toArray(Column[]::new));
  }

  /** A split reads its inputs several times, and must see the same rows each time. */
  private static boolean canSplit(Dataset<Row> input, String name) {
    Optional<String> obstacle = Rereading.obstacle(Catalyst.plan(input));
    obstacle.ifPresent(
        step ->
            LoggerFactory.getLogger(RollingMatch.class)
                .warn(
                    "rolling_match splits no key, because its {} cannot be read several times: it"
                        + " has {}. To split, checkpoint() that input or store it as files.",
                    name,
                    step));
    return obstacle.isEmpty();
  }

  private long splitEvery() {
    String setting = left.sparkSession().conf().get(RollingMatch.SPLIT_EVERY, "0").strip();
    if (!setting.matches("\\d{1,18}")) {
      throw INVALID_OPTION.error(
          "%s is '%s', but must be a whole number such as 1000000, or 0 for no split.",
          RollingMatch.SPLIT_EVERY, setting);
    }
    return Long.parseLong(setting);
  }
}
