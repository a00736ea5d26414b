package org.rollingmatch.testkit.around;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
      List.of(
          "left_filters",
          "key_filters",
          "index_probes",
          "distance_bounds",
          "result_lookups",
          "kept_plans",
          "whole_columns",
          "shared_work",
          "parts",
          "hashed_groups");
  private static final Pattern NAMES_Z = Pattern.compile("\\bz\\b");

  /** Makes a database that holds the tables. */
  public interface Opener {
    Target open(Tables tables) throws SQLException, IOException;
  }

  private final Engine engine;
  private final List<String> differences = new ArrayList<>();
  private final List<Long> unlikeReference = new ArrayList<>();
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
   * @param usually how many. The system property {@code times} multiplies that, and {@code
   *     statements} replaces it
   */
  public static void run(String name, Engine engine, int usually, Opener opener)
      throws SQLException, IOException {
    JoinCheck check = new JoinCheck(engine);
    int wanted = Integer.getInteger("statements", usually * Integer.getInteger("times", 1));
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
    if (!check.unlikeReference.isEmpty()) {
      System.out.println(
          "The match and the join both differ from the reference at " + check.unlikeReference);
    }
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

  /** One random statement, which can be written in each form and for each round. */
  private record Subject(Engine engine, Tables tables, long seed) {
    Written write(Form form, int round) {
      return new Statements(new Draft(engine, tables, seed, form, round)).write();
    }
  }

  private void compare(Target target, Tables tables, long seed) throws SQLException {
    String settings = vary(target, new Dice(~seed, Set.of()));
    Subject subject = new Subject(engine, tables, seed);
    Optional<List<List<String>>> expected =
        target.reference().flatMap(reference -> joinOutcomes(reference, subject, Form.JOIN));
    if (expected.isEmpty() || difference(target, subject, expected.get()).isPresent()) {
      boolean againstReference = expected.isPresent();
      expected = joinOutcomes(target, subject, Form.JOIN);
      if (expected.isEmpty()) {
        beyondTheEngine++;
        return;
      }
      Optional<Failure> failure = difference(target, subject, expected.get());
      if (failure.isPresent()
          && failure.get().cause instanceof SQLException
          && joinOutcomes(target, subject, Form.JOIN_WITH_PARAMETERS).isEmpty()) {
        beyondTheEngine++;
        return;
      }
      failure.ifPresent(found -> note(subject, settings, found));
      if (againstReference && failure.isEmpty()) {
        unlikeReference.add(seed);
      }
    }
    compared++;
    withRows += expected.get().stream().allMatch(List::isEmpty) ? 0 : 1;
  }

  /** What the join gives in each round; empty if the database cannot run it. */
  private Optional<List<List<String>>> joinOutcomes(Target target, Subject subject, Form form) {
    Draft.Sql match = subject.write(Form.MATCH, 0).sql();
    int rounds = match.parameters().isEmpty() && !match.names(NAMES_Z) ? 1 : ROUNDS;
    List<List<String>> outcomes = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      Written join = subject.write(form, round);
      // A text of its own keeps a database from answering with an earlier round's rows.
      try (Target.Prepared statement = prepare(target, join.sql(), " -- " + round)) {
        statement.giveUpIfSlow();
        outcomes.add(outcome(target, statement, join, round));
      } catch (SQLException | RuntimeException | AssertionError e) {
        lastLimit = e;
        return Optional.empty();
      }
    }
    return Optional.of(outcomes);
  }

  private static Target.Prepared prepare(Target target, Draft.Sql sql, String comment)
      throws SQLException {
    for (String view : sql.views()) {
      target.run(view);
    }
    return target.prepare(sql.text() + comment);
  }

  private record Failure(int round, Throwable cause) {}

  /** One statement runs every round. Where plans are kept, a second of the same text follows. */
  private Optional<Failure> difference(
      Target target, Subject subject, List<List<String>> expected) {
    boolean keepsPlans = engine != Engine.SPARK && engine != Engine.CALCITE;
    Draft.Sql sql = subject.write(Form.MATCH, 0).sql();
    int round = 0;
    try {
      for (int rounds : keepsPlans ? List.of(expected.size(), 1) : List.of(expected.size())) {
        try (Target.Prepared statement = prepare(target, sql, "")) {
          for (round = 0; round < rounds; round++) {
            assertEquals(
                expected.get(round),
                outcome(target, statement, subject.write(Form.MATCH, round), round));
          }
        }
      }
      return Optional.empty();
    } catch (SQLException | RuntimeException | AssertionError e) {
      return Optional.of(new Failure(round, e));
    }
  }

  private void note(Subject subject, String settings, Failure failure) {
    differences.add(
        "-Dseed=%d, round %d, %s\n%s\n%s\n%s"
            .formatted(
                subject.seed,
                failure.round,
                settings,
                subject.write(Form.MATCH, failure.round).sql(),
                subject.write(Form.JOIN, failure.round).sql(),
                failure.cause));
    firstFailure = firstFailure == null ? failure.cause : firstFailure;
  }

  /** Half of the statements run with every shortcut, and a third with little or no memory. */
  private static String vary(Target target, Dice dice) throws SQLException {
    target.vary(dice);
    boolean plain = dice.oneIn(2);
    String without =
        SHORTCUTS.stream().filter(shortcut -> dice.oneIn(2) && plain).collect(joining(","));
    // A few kilobytes are enough to match in parts.
    String memory = dice.oneIn(3) ? dice.pick(List.of("0", "0", "1500", "2500", "4k")) : "64m";
    System.setProperty(WITHOUT, without);
    System.setProperty(MEMORY, memory);
    return "memory " + memory + ", without [" + without + "]";
  }

  /** Executes a statement. The table z has other rows in each round. */
  private static List<String> outcome(
      Target target, Target.Prepared statement, Written written, int round) throws SQLException {
    if (written.sql().names(NAMES_Z)) {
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
