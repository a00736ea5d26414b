package org.rollingmatch.h2.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.h2.command.Command;
import org.h2.command.Token;
import org.h2.index.QueryExpressionIndex;
import org.h2.table.TableFilter;
import org.jspecify.annotations.Nullable;

/**
 * Finds objects within a prepared statement by following its fields. H2 has no way to list a
 * statement's subqueries, and not every expression lists its operands.
 */
public final class PlanParts {
  /** The fields to follow, which are none for a class that is no part of a plan. */
  private static final ClassValue<List<Field>> LINKS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> links = new ArrayList<>();
          for (Class<?> owner = type;
              isPartOfPlan(type) && owner != Object.class;
              owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
                links.add(Internals.field(owner, field.getName()));
              }
            }
          }
          return links;
        }
      };

  private PlanParts() {}

  private static boolean isPartOfPlan(Class<?> type) {
    String name = type.getName();
    boolean ofStatement =
        name.startsWith("org.h2.command.") || name.startsWith("org.h2.expression.");
    // A recursive CTE's own query reads other rows in each round, so it is left as it is.
    return type == TableFilter.class
        || (QueryExpressionIndex.class.isAssignableFrom(type)
            && !type.getSimpleName().equals("RecursiveIndex"))
        || (ofStatement
            && !Enum.class.isAssignableFrom(type)
            && !Command.class.isAssignableFrom(type)
            && !Token.class.isAssignableFrom(type));
  }

  /**
   * The parts of one class that can be reached from a root, through those parts that {@code enter}
   * allows.
   */
  public static <T> List<T> find(Object root, Class<T> wanted, Predicate<Object> enter) {
    List<T> found = new ArrayList<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<@Nullable Object> open = new ArrayList<>(List.of(root));
    while (!open.isEmpty()) {
      Object part = open.remove(open.size() - 1);
      if (part instanceof Collection<?> parts) {
        open.addAll(seen.add(part) ? parts : List.of());
      } else if (part instanceof Object[] parts) {
        open.addAll(seen.add(part) ? Arrays.asList(parts) : List.of());
      } else if (part != null
          && !LINKS.get(part.getClass()).isEmpty()
          && enter.test(part)
          && seen.add(part)) {
        LINKS.get(part.getClass()).forEach(link -> open.add(Internals.read(link, part)));
        if (wanted.isInstance(part)) {
          found.add(wanted.cast(part));
        }
      }
    }
    return found;
  }
}
