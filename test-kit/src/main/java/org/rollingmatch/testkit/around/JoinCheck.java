package org.rollingmatch.testkit.around;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.around.Draft.Form;
import org.rollingmatch.testkit.around.Statements.Effect;
import org.rollingmatch.testkit.around.Statements.Written;

/**
 * Runs random statements with matches, and the same with joins, and fails where they differ.
 *
 * <p>The system property {@code statements} sets how many are compared, and {@code seed} the first.
 */
public final class JoinCheck {
  private static final int STATEMENTS_ON_SAME_TABLES = 50;
  private static final int MOST_REPORTED = Integer.getInteger("differences", 3);
  private static final int ROUNDS = 3;
  private static final String MEMORY = "rollingmatch.memory";
  private static final String WITHOUT = "rollingmatch.without";
  private static final List<String> SHORTCUTS =
      List.of("left_filters", "key_filters", "index_probes", "result_lookups", "kept_plans");
  private static final Pattern NAMES_Z = Pattern.compile("\\bz\\b");

  /** Makes a database that holds the tables. */
  public interface Opener {
    Target open(Tables tables) throws SQLException, IOException;
  }

  private final Engine engine;
  private final List<String> differences = new ArrayList<>();
  private @Nullable Throwable firstFailure;
  private @Nullable Throwable lastLimit;
  private int compared;
  private int withRows;
  private int beyondTheEngine;

  private JoinCheck(Engine engine) {
    this.engine = engine;
  }

  /**
   * Compares statements, and prints how many.
   *
   * @param usually how many, unless the system property says otherwise
   */
  public static void run(String name, Engine engine, int usually, Opener opener)
      throws SQLException, IOException {
    JoinCheck check = new JoinCheck(engine);
    int wanted = Integer.getInteger("statements", usually);
    long seed = Long.getLong("seed", 0);
    while (check.goesOn(wanted)) {
      Tables tables = new Tables(engine, seed / STATEMENTS_ON_SAME_TABLES);
      try (Target target = opener.open(tables)) {
        for (String sql : tables.otherDefinitions()) {
          target.run(sql);
        }
        do {
          check.compare(target, tables, seed++);
        } while (seed % STATEMENTS_ON_SAME_TABLES != 0 && check.goesOn(wanted));
      } finally {
        System.clearProperty(MEMORY);
        System.clearProperty(WITHOUT);
      }
    }
    String counts =
        "%s: %,d statements compared, %,d with rows, %,d different; %,d more failed as joins"
            .formatted(
                name,
                check.compared,
                check.withRows,
                check.differences.size(),
                check.beyondTheEngine);
    System.out.println(counts);
    if (check.firstFailure != null) {
      throw new AssertionError(String.join("\n\n", check.differences), check.firstFailure);
    }
    if (check.compared < wanted || check.withRows < wanted / 4) {
      throw new AssertionError("Too little was compared. " + counts, check.lastLimit);
    }
  }

  private boolean goesOn(int wanted) {
    return compared < wanted
        && differences.size() < MOST_REPORTED
        && beyondTheEngine < 10 + compared / 2;
  }

  private void compare(Target target, Tables tables, long seed) throws SQLException {
    String settings = vary(target, new Dice(~seed, Set.of()));
    BiFunction<Form, Integer, Written> writer =
        (form, round) -> new Statements(new Draft(engine, tables, seed, form, round)).write();
    Written first = writer.apply(Form.MATCH, 0);
    String sql = first.sql().text();
    int rounds = first.sql().parameters().isEmpty() && !NAMES_Z.matcher(sql).find() ? 1 : ROUNDS;
    List<List<String>> expected = new ArrayList<>();
    try {
      for (int round = 0; round < rounds; round++) {
        Written join = writer.apply(Form.JOIN, round);
        // A text of its own keeps a database from answering with an earlier round's rows.
        try (Target.Prepared statement = target.prepare(join.sql().text() + " -- " + round)) {
          expected.add(outcome(target, statement, join, round));
        }
      }
    } catch (SQLException | RuntimeException | AssertionError theEnginesOwnLimit) {
      beyondTheEngine++;
      lastLimit = theEnginesOwnLimit;
      return;
    }
    compared++;
    withRows += expected.stream().allMatch(List::isEmpty) ? 0 : 1;
    int round = 0;
    boolean keepsPlans = engine != Engine.SPARK && engine != Engine.CALCITE;
    try {
      // One statement runs every round. A second, of the same text, runs the first again.
      for (int count : keepsPlans ? List.of(rounds, 1) : List.of(rounds)) {
        try (Target.Prepared statement = target.prepare(sql)) {
          for (round = 0; round < count; round++) {
            assertEquals(
                expected.get(round),
                outcome(target, statement, writer.apply(Form.MATCH, round), round));
          }
        }
      }
    } catch (SQLException | RuntimeException | AssertionError e) {
      differences.add(
          "-Dseed=%d, round %d, %s\n%s\n%s\n%s"
              .formatted(
                  seed,
                  round,
                  settings,
                  writer.apply(Form.MATCH, round).sql(),
                  writer.apply(Form.JOIN, round).sql(),
                  e));
      firstFailure = firstFailure == null ? e : firstFailure;
    }
  }

  /** Half of the statements run with every shortcut, and a fifth spill. */
  private static String vary(Target target, Dice dice) throws SQLException {
    target.vary(dice);
    boolean plain = dice.oneIn(2);
    String without =
        SHORTCUTS.stream().filter(shortcut -> dice.oneIn(2) && plain).collect(joining(","));
    String memory = dice.oneIn(5) ? "0" : "64m";
    System.setProperty(WITHOUT, without);
    System.setProperty(MEMORY, memory);
    return "memory " + memory + ", without [" + without + "]";
  }

  /** Executes a statement. The table z has other rows in each round. */
  private static List<String> outcome(
      Target target, Target.Prepared statement, Written written, int round) throws SQLException {
    if (NAMES_Z.matcher(written.sql().text()).find()) {
      target.run("DELETE FROM z");
      target.run("INSERT INTO z SELECT n, k, s, t, v, w FROM a WHERE n <> " + round);
    }
    List<List<@Nullable Object>> rows =
        new ArrayList<>(statement.execute(written.sql().parameters()));
    if (written.effect() == Effect.CHANGES_Z) {
      rows.addAll(target.run("SELECT * FROM z"));
    } else if (written.effect() == Effect.CREATES_Y) {
      rows = target.run("SELECT n, k, s, t, v, w FROM y");
      target.run("DROP TABLE y");
    }
    Stream<String> lines = rows.stream().map(Object::toString);
    return (written.effect() == Effect.SORTED_ROWS ? lines : lines.sorted()).toList();
  }
}
