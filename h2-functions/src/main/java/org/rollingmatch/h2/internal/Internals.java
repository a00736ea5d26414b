package org.rollingmatch.h2.internal;

import java.lang.reflect.Field;
import java.util.List;
import org.h2.index.Index;
import org.h2.table.Table;
import org.jspecify.annotations.Nullable;

/** The few things that H2 offers to no stable public method. A misfit is a {@link LinkageError}. */
public final class Internals {
  private Internals() {}

  /** A private field of one of H2's objects. */
  public static @Nullable Object field(Class<?> owner, String name, Object target) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(target);
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new LinkageError(owner.getName() + "." + name, e);
    }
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
}
