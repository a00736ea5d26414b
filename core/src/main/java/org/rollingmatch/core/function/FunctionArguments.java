package org.rollingmatch.core.function;

import static org.rollingmatch.core.Fault.INVALID_OPTION;
import static org.rollingmatch.core.Fault.SYNTAX;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Ends;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.OutputNames;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;

/**
 * The arguments of the table function after its two inputs, resolved against their columns. H2 and
 * Spark read theirs here. A column is given by its index in its input.
 *
 * @param variables the master columns of the output
 * @param outputNames the left's columns, then the variables, then the computed columns
 * @param condition {@code wh}, which is the engine's own SQL
 * @param warns {@code dupwarn}
 */
public record FunctionArguments(
    MatchOptions options,
    List<MatchPlan.Key> keys,
    Field leftRoll,
    Field masterRoll,
    Limit backLimit,
    Limit forwardLimit,
    Optional<Field> end,
    List<MatchPlan.SortItem> keepBy,
    List<MatchPlan.SortItem> chooseBy,
    WindowArguments window,
    List<Integer> variables,
    List<String> outputNames,
    Optional<String> condition,
    boolean warns) {

  /** The columns of the two inputs, and how the engine reads names and SQL. */
  public record Inputs(List<String> left, List<String> master, SqlDialect dialect) {
    Field onLeft(ColumnName name) {
      int index = name.find(left, "left input", dialect::fold);
      return new Field(index, left.get(index));
    }

    Field inMaster(ColumnName name) {
      int index = name.find(master, "master", dialect::fold);
      return new Field(index, master.get(index));
    }
  }

  /**
   * Reads the arguments.
   *
   * @throws MatchException if one is malformed, or names no column
   */
  public static FunctionArguments parse(
      Inputs inputs, String keyNames, String rollName, List<? extends @Nullable String> arguments) {
    FunctionOptions given = new FunctionOptions(arguments);
    List<MatchPlan.Key> keys = keys(inputs, keyNames, given);
    NameList.Pair roll =
        NameList.one(NameList.pairs(rollName, "The roll argument"), rollName, "The roll argument");
    Field masterRoll = inputs.inMaster(roll.master());
    Field leftRoll = inputs.onLeft(roll.left());
    if (keys.stream()
        .anyMatch(key -> key.left() == leftRoll.index() && key.master() == masterRoll.index())) {
      throw MatchOptions.rollIsKey(leftRoll.name());
    }
    List<MatchPlan.SortItem> keepBy = sortItems(inputs, given, "keep_by");
    List<MatchPlan.SortItem> chooseBy = sortItems(inputs, given, "choose_by");
    WindowArguments window = WindowArguments.parse(given, !chooseBy.isEmpty(), inputs.dialect());
    MatchOptions options = options(given, !keepBy.isEmpty()).withWindow(window.options());
    List<Integer> variables = variables(inputs, given, keys, masterRoll, options);
    return new FunctionArguments(
        options,
        keys,
        leftRoll,
        masterRoll,
        limit(inputs, given, "roll_back_limit"),
        limit(inputs, given, "roll_forward_limit"),
        given.text("through").map(text -> inputs.inMaster(oneName(text, "through"))),
        keepBy,
        chooseBy,
        window,
        variables,
        outputNames(inputs, variables, options),
        given.text("wh"),
        given.flag("dupwarn", true));
  }

  /** The key whose master value a left column takes in the rows that RIGHT and FULL add. */
  public Optional<MatchPlan.Key> mergedKey(int leftColumn) {
    return keys.stream()
        .filter(key -> key.left() == leftColumn && options.join().addsUnusedRows())
        .findFirst();
  }

  /** As in the SAS macro, a tie direction or a limit that the direction cannot use is ignored. */
  private static MatchOptions options(FunctionOptions given, boolean hasKeepBy) {
    Direction direction =
        given.word("rolltype", List.of(Direction.values())).orElse(Direction.BACK);
    Keep keep =
        given
            .word("keep", List.of(Keep.FIRST, Keep.LAST, Keep.UNIQUE))
            .orElse(hasKeepBy ? Keep.FIRST : Keep.UNSTATED);
    if (keep == Keep.UNIQUE && hasKeepBy) {
      throw INVALID_OPTION.error(
          "keep=UNIQUE allows no duplicates to order. Drop keep or keep_by.");
    }
    return new MatchOptions(
        given.word("join", List.of(Join.LEFT, Join.INNER, Join.RIGHT, Join.FULL)).orElse(Join.LEFT),
        direction,
        given.flag("strict", false),
        given
            .word("nearest_tie_dir", List.of(Side.values()))
            .filter(side -> direction == Direction.NEAREST),
        given.word("ends", List.of(Ends.values())),
        given.text("through").isPresent(),
        keep,
        given.flag("audit", false));
  }

  private static List<MatchPlan.Key> keys(Inputs inputs, String text, FunctionOptions given) {
    MatchPlan.NullKeys nulls =
        given
            .word("null_keys", List.of(MatchPlan.NullKeys.MATCH, MatchPlan.NullKeys.DISTINCT))
            .orElse(MatchPlan.NullKeys.UNDECIDED);
    List<MatchPlan.Key> keys = new ArrayList<>();
    for (NameList.Pair pair : NameList.pairs(text, "The key argument")) {
      Field master = inputs.inMaster(pair.master());
      int left = inputs.onLeft(pair.left()).index();
      keys.add(new MatchPlan.Key(left, master.index(), nulls, master.name()));
    }
    return List.copyOf(keys);
  }

  private static Limit limit(Inputs inputs, FunctionOptions given, String name) {
    return given
        .text(name)
        .map(
            text ->
                Limit.parse(text)
                    .orElseGet(() -> new Limit.PerRow(inputs.onLeft(oneName(text, name)))))
        .orElse(Limit.NONE);
  }

  private static ColumnName oneName(String text, String option) {
    return NameList.one(NameList.names(text, option), text, option);
  }

  private static List<MatchPlan.SortItem> sortItems(
      Inputs inputs, FunctionOptions given, String option) {
    String text = given.text(option).orElse("");
    Deque<ColumnName> words = new ArrayDeque<>(NameList.names(text, option));
    List<MatchPlan.SortItem> items = new ArrayList<>();
    while (!words.isEmpty()) {
      int column = inputs.inMaster(words.pop()).index();
      boolean descending = !take(words, "ASC") && take(words, "DESC");
      boolean nullsFirst = false;
      if (take(words, "NULLS")) {
        nullsFirst = take(words, "FIRST");
        if (!nullsFirst && !take(words, "LAST")) {
          throw SYNTAX.error(
              "%s is '%s', but NULLS must be followed by FIRST or LAST.", option, text);
        }
      }
      items.add(new MatchPlan.SortItem(column, descending, nullsFirst));
    }
    return List.copyOf(items);
  }

  private static boolean take(Deque<ColumnName> words, String word) {
    boolean found = !words.isEmpty() && words.element().is(word);
    if (found) {
      words.pop();
    }
    return found;
  }

  private static List<Integer> variables(
      Inputs inputs,
      FunctionOptions given,
      List<MatchPlan.Key> keys,
      Field roll,
      MatchOptions options) {
    Optional<String> listed = given.text("var");
    if (!options.givesMasterColumns()) {
      return List.of();
    } else if (listed.isPresent()) {
      return NameList.names(listed.get(), "var").stream()
          .map(name -> inputs.inMaster(name).index())
          .toList();
    }
    return IntStream.range(0, inputs.master().size())
        .filter(
            i ->
                i == roll.index()
                    ? options.join().addsUnusedRows()
                    : keys.stream().noneMatch(key -> key.master() == i))
        .boxed()
        .toList();
  }

  private static List<String> outputNames(
      Inputs inputs, List<Integer> variables, MatchOptions options) {
    OutputNames names = new OutputNames(inputs.dialect().ignoreCase(), inputs.dialect()::fold);
    List<String> output = new ArrayList<>();
    inputs.left().forEach(name -> output.add(names.left(name)));
    variables.forEach(i -> output.add(names.master(inputs.master().get(i))));
    ComputedColumn.of(options)
        .forEach(column -> output.add(names.master(column.storedName(inputs.dialect()::fold))));
    return List.copyOf(output);
  }
}
