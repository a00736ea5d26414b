package org.rollingmatch.examples;

import java.io.PrintStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelRunner;
import org.rollingmatch.calcite.CalciteConnections;
import org.rollingmatch.calcite.RollingMatchBuilder;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;

/**
 * Matches Java objects inside Calcite: once in SQL, and once with a RelBuilder. After {@code mvn
 * package}, run it with jdbc-driver/target/rolling-match-jdbc.jar and sql-examples/target/classes
 * on the class path.
 */
public final class EmbedCalcite {
  /** A row. Calcite makes a column of each public field. */
  public static final class Event {
    public final int tick;
    public final String name;

    Event(int tick, String name) {
      this.tick = tick;
      this.name = name;
    }
  }

  /** A schema. Calcite makes a table of each public array. */
  public static final class Plant {
    public final Event[] alarms = {new Event(7, "pressure"), new Event(31, "heat")};
    public final Event[] modes = {new Event(0, "idle"), new Event(5, "fill"), new Event(30, "mix")};
  }

  private EmbedCalcite() {}

  public static void main(String[] arguments) throws SQLException {
    run(System.out);
  }

  static void run(PrintStream out) throws SQLException {
    try (Connection connection =
        CalciteConnections.open("jdbc:calcite:lex=JAVA", new Properties())) {
      SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
      SchemaPlus plant = root.add("plant", new ReflectiveSchema(new Plant()));

      String sql =
          "SELECT a.name, m.name FROM plant.alarms a ROLLING MATCH plant.modes m ROLL tick";
      print(connection.prepareStatement(sql), " during ", out);

      RelBuilder b = RelBuilder.create(Frameworks.newConfigBuilder().defaultSchema(plant).build());
      b.scan("alarms").scan("modes");
      RollingMatchBuilder.on(b, MatchOptions.of(Join.INNER, Direction.FORWARD, false))
          .roll(b.field(2, 0, "tick"), b.field(2, 1, "tick"))
          .push()
          .project(b.field(1), b.field(3));
      print(connection.unwrap(RelRunner.class).prepareStatement(b.build()), " before ", out);
    }
  }

  private static void print(PreparedStatement statement, String between, PrintStream out)
      throws SQLException {
    try (statement;
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        out.println(rows.getString(1) + between + rows.getString(2));
      }
    }
  }
}
