package org.rollingmatch.testkit;

import static org.rollingmatch.testkit.ColumnType.BIGINT;
import static org.rollingmatch.testkit.ColumnType.DECIMAL;
import static org.rollingmatch.testkit.ColumnType.DOUBLE;
import static org.rollingmatch.testkit.ColumnType.INTEGER;
import static org.rollingmatch.testkit.ColumnType.TEXT;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.Options.Direction;
import org.rollingmatch.testkit.Options.Ends;
import org.rollingmatch.testkit.Options.Keep;
import org.rollingmatch.testkit.Options.Limit;
import org.rollingmatch.testkit.Options.SortColumn;
import org.rollingmatch.testkit.Options.SortItem;
import org.rollingmatch.testkit.Options.Source;
import org.rollingmatch.testkit.Options.Term;
import org.rollingmatch.testkit.Scenario.KeyPair;
import org.rollingmatch.testkit.Scenario.LeftRow;
import org.rollingmatch.testkit.Scenario.MasterRow;

/** Draws one scenario. */
final class ScenarioGenerator {
  /** "Aa" and "BB" share a hash code. */
  private static final List<String> TEXTS = List.of("Aa", "BB", "aa", "", "o'é", "Aa ");

  /** The order in which both tables are stored. */
  private enum Layout {
    SHUFFLED,
    BY_TIME,
    BY_TIME_REVERSED,
    BY_KEY,
    BY_KEY_AND_TIME
  }

  /** What both sides have. */
  private record Point(List<@Nullable Object> keys, @Nullable Object roll) {}

  private final long seed;
  private final Dice dice;
  private final int maxRows;
  private final int keyValues;
  private final boolean nulls;
  private final RollValues rolls;

  ScenarioGenerator(long seed, Set<Feature> features) {
    this.seed = seed;
    dice = new Dice(seed, features);
    maxRows = dice.oneIn(25, Feature.LARGE_TABLES) ? 400 : dice.pick(List.of(4, 12, 30, 30));
    keyValues = dice.between(1, maxRows > 30 ? 20 : 4);
    nulls = !dice.oneIn(3);
    rolls = new RollValues(dice, dice.pick(List.of(3, 6, maxRows)));
  }

  Scenario generate() {
    List<KeyPair> keys = keys();
    Options options = options();
    Layout layout = dice.oneIn(2) ? Layout.SHUFFLED : dice.pick(List.of(Layout.values()));
    List<LeftRow> left = new ArrayList<>();
    Layout leftLayout = dice.oneIn(5) ? Layout.SHUFFLED : layout;
    List<Point> leftPoints = points(keys, KeyPair::leftType, rolls.leftType, leftLayout);
    if (dice.oneIn(6)) {
      // Where left rows are dense, one's master rows hide that another's are missing.
      Set<List<@Nullable Object>> seen = new HashSet<>();
      leftPoints.removeIf(point -> !seen.add(point.keys()));
    }
    for (Point point : leftPoints) {
      left.add(
          new LeftRow(
              left.size(),
              point.keys(),
              point.roll(),
              valueOf(options.backLimit()),
              valueOf(options.forwardLimit()),
              smallInteger()));
    }
    List<MasterRow> master = new ArrayList<>();
    for (Point point : points(keys, KeyPair::masterType, rolls.masterType, layout)) {
      master.add(
          new MasterRow(
              master.size(),
              point.keys(),
              point.roll(),
              dice.oneIn(6) ? null : rolls.orderedValue(rolls.endType),
              smallInteger(),
              dice.oneIn(5) ? null : dice.pick(List.of("p", "q", "r")),
              smallInteger()));
    }
    boolean storedOrder = dice.has(Feature.STORED_ORDER);
    return new Scenario(
        seed,
        keys,
        rolls.leftType,
        rolls.masterType,
        rolls.endType,
        left,
        master,
        options,
        storedOrder);
  }

  private List<KeyPair> keys() {
    List<KeyPair> keys = new ArrayList<>();
    boolean nullSafe = dice.oneIn(3);
    List<ColumnType> numbers = List.of(INTEGER, BIGINT, DECIMAL, DOUBLE);
    for (int count = dice.pick(List.of(0, 1, 1, 1, 2)); count > 0; count--) {
      ColumnType type = dice.pick(List.of(INTEGER, BIGINT, TEXT));
      keys.add(
          dice.oneIn(4, Feature.MIXED_KEY_TYPES)
              ? new KeyPair(dice.pick(numbers), dice.pick(numbers), nullSafe)
              : new KeyPair(type, type, nullSafe));
      nullSafe ^= dice.oneIn(2, Feature.MIXED_KEY_EQUALITY);
    }
    return keys;
  }

  private Options options() {
    boolean through = dice.oneIn(7, Feature.THROUGH);
    Direction direction = through ? Direction.BACK : direction();
    Direction prefer = prefer(direction);
    Window window =
        dice.oneIn(2, Feature.WINDOWS)
            ? Window.random(dice, direction, rolls.endType)
            : Window.NONE;
    Ends ends =
        !through && !window.isUsed() && dice.oneIn(3) ? dice.pick(List.of(Ends.values())) : null;
    boolean reachesBack = direction != Direction.FORWARD || includes(ends, Ends.LAST);
    boolean reachesForward = direction != Direction.BACK || includes(ends, Ends.FIRST);
    Limit back = reachesBack && dice.oneIn(2, Feature.DISTANCES) ? limit() : null;
    Limit forward = reachesForward && dice.oneIn(2, Feature.DISTANCES) ? limit() : null;
    if (reachesForward && back != null && back.source() != Source.LEFT_COLUMN && dice.oneIn(3)) {
      forward = back;
    }
    Keep keep = keep();
    return new Options(
        dice.oneIn(5),
        direction,
        dice.oneIn(4),
        prefer,
        ends,
        through,
        back,
        forward,
        keep,
        keepBy(keep),
        terms(),
        dice.oneIn(2),
        window);
  }

  private Direction direction() {
    return dice.pick(
        dice.has(Feature.DISTANCES)
            ? List.of(Direction.values())
            : List.of(Direction.BACK, Direction.FORWARD));
  }

  private @Nullable Direction prefer(Direction direction) {
    return direction == Direction.NEAREST && dice.oneIn(2)
        ? dice.pick(List.of(Direction.BACK, Direction.FORWARD, Direction.FORWARD))
        : null;
  }

  private static boolean includes(@Nullable Ends ends, Ends end) {
    return ends == end || ends == Ends.BOTH;
  }

  private @Nullable Keep keep() {
    if (dice.oneIn(dice.has(Feature.STORED_ORDER) ? 3 : 8)) {
      return null;
    }
    return dice.oneIn(8) ? Keep.UNIQUE : dice.pick(List.of(Keep.FIRST, Keep.LAST));
  }

  private List<SortItem> keepBy(@Nullable Keep keep) {
    List<SortItem> items = new ArrayList<>();
    if (keep == null || keep == Keep.UNIQUE) {
      return items;
    }
    for (SortColumn column : List.of(SortColumn.GRADE, SortColumn.TAG, SortColumn.MID)) {
      boolean settle = column == SortColumn.MID && !dice.has(Feature.STORED_ORDER);
      if (settle ? !dice.oneIn(5) : dice.oneIn(column == SortColumn.MID ? 10 : 3)) {
        items.add(new SortItem(column, dice.oneIn(2), dice.oneIn(3, Feature.NULLS_FIRST)));
      }
    }
    return items;
  }

  private Set<Term> terms() {
    Set<Term> terms = EnumSet.noneOf(Term.class);
    if (dice.oneIn(7, Feature.LEFT_TERMS)) {
      terms.add(Term.LEFT_ONLY);
    }
    if (dice.oneIn(7, Feature.MASTER_TERMS)) {
      terms.add(Term.MASTER_ONLY);
    }
    if (dice.oneIn(7, Feature.TWO_SIDED_TERMS)) {
      terms.add(Term.TWO_SIDED);
    }
    if (dice.oneIn(2, Feature.TWO_SIDED_TERMS) && rolls.addExactly()) {
      terms.add(dice.pick(List.of(Term.BOUND_BACK, Term.BOUND_FORWARD)));
      terms.add(dice.pick(List.of(Term.BOUND_BACK, Term.BOUND_FORWARD)));
    }
    return terms;
  }

  private Limit limit() {
    ColumnType type = rolls.limitType();
    if (dice.oneIn(3, Feature.ROW_LIMITS)) {
      return new Limit(Source.LEFT_COLUMN, type, null);
    }
    Source source = dice.oneIn(4, Feature.PARAMETER_LIMITS) ? Source.PARAMETER : Source.CONSTANT;
    return new Limit(source, type, dice.oneIn(12) ? null : rolls.limit(type));
  }

  private @Nullable Object valueOf(@Nullable Limit limit) {
    if (limit == null) {
      return null;
    }
    if (limit.source() != Source.LEFT_COLUMN) {
      return limit.value();
    }
    return dice.oneIn(6) ? null : rolls.limit(limit.type());
  }

  private List<Point> points(
      List<KeyPair> keys,
      Function<KeyPair, ColumnType> keyType,
      ColumnType rollType,
      Layout layout) {
    List<Point> points = new ArrayList<>();
    for (int rows = dice.between(0, maxRows); rows > 0; rows--) {
      List<@Nullable Object> values = new ArrayList<>();
      keys.forEach(key -> values.add(nulls && dice.oneIn(8) ? null : key(keyType.apply(key))));
      points.add(new Point(values, nulls && dice.oneIn(10) ? null : rolls.value(rollType)));
    }
    Comparator<Point> byKey = Comparator.comparing(point -> point.keys().toString());
    Comparator<Point> byTime = (a, b) -> compareRolls(a.roll(), b.roll());
    points.sort(
        switch (layout) {
          case SHUFFLED -> Comparator.comparingInt(unused -> 0);
          case BY_TIME -> byTime;
          case BY_TIME_REVERSED -> byTime.reversed();
          case BY_KEY -> byKey;
          case BY_KEY_AND_TIME -> byKey.thenComparing(byTime);
        });
    return points;
  }

  private static int compareRolls(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    return a instanceof Double || a instanceof Float
        ? Double.compare(((Number) a).doubleValue(), ((Number) b).doubleValue())
        : Axis.of(a).compareTo(Axis.of(b));
  }

  private Object key(ColumnType type) {
    int number = dice.between(0, keyValues - 1);
    if (type == TEXT) {
      return number < TEXTS.size() ? TEXTS.get(number) : "key " + number;
    }
    if (type == DOUBLE && number == 1 && dice.oneIn(2, Feature.SPECIAL_FLOATS)) {
      return -0.0;
    }
    // The last two differ from zero only outside the low 32 bits, or in their fraction.
    BigDecimal value =
        switch (number) {
          case 2 -> BigDecimal.valueOf(1L << 32);
          case 3 -> new BigDecimal("0.5");
          default -> BigDecimal.valueOf(number - 1L);
        };
    return Axis.at(value, type, 0, ZoneOffset.UTC);
  }

  private @Nullable Integer smallInteger() {
    return dice.oneIn(6) ? null : dice.between(0, 3);
  }
}
