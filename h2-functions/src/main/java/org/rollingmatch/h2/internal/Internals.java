package org.rollingmatch.h2.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.Prepared;
import org.h2.engine.SessionLocal;
import org.h2.expression.ParameterInterface;
import org.h2.index.Index;
import org.h2.jdbc.JdbcPreparedStatement;
import org.h2.table.Table;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * What H2 keeps in private fields, or behind methods that differ between its releases. A release
 * that no longer fits gives a {@link LinkageError}.
 */
public final class Internals {
  private Internals() {}

  /** The statement that a session is executing, as H2 has parsed it; empty between statements. */
  public static Optional<Prepared> currentStatement(SessionLocal session) {
    return session.getCurrentCommand() instanceof CommandContainer command
        ? Optional.of(parsed(command))
        : Optional.empty();
  }

  /** An object that H2 replaces whenever the session starts or ends a statement. */
  static @Nullable Object executionMark(SessionLocal session) {
    return read(field(SessionLocal.class, "commandStartOrEnd"), session);
  }

  /** The values of a statement's parameters, with null for each that is not set. */
  public static List<@Nullable Value> parameterValues(PreparedStatement statement)
      throws SQLException {

    List<@Nullable Value> values = new ArrayList<>();
    for (ParameterInterface parameter : command(statement).getParameters()) {
      values.add(parameter.isValueSet() ? parameter.getParamValue() : null);
    }
    return values;
  }

  private static Command command(PreparedStatement statement) throws SQLException {
    Object inner = statement.unwrap(JdbcPreparedStatement.class);
    return (Command) requireNonNull(read(field(JdbcPreparedStatement.class, "command"), inner));
  }

  /** A JDBC statement as H2 has parsed it. */
  public static Prepared parsed(PreparedStatement statement) throws SQLException {
    return parsed((CommandContainer) command(statement));
  }

  public static Prepared parsed(CommandContainer command) {
    return (Prepared) requireNonNull(read(field(CommandContainer.class, "prepared"), command));
  }

  /** A table's indexes. The method's return type changed in H2 2.4. */
  public static List<Index> indexes(Table table) {
    try {
      List<?> indexes = (List<?>) Table.class.getMethod("getIndexes").invoke(table);
      return indexes == null ? List.of() : indexes.stream().map(Index.class::cast).toList();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Table.getIndexes", e);
    }
  }

  static Field field(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new LinkageError(owner.getName() + "." + name, e);
    }
  }

  static @Nullable Object read(Field field, Object target) {
    try {
      return field.get(target);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }

  static void write(Field field, Object target, @Nullable Object value) {
    try {
      field.set(target, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
