package org.rollingmatch.h2.lookup;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.h2.api.ErrorCode;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.memory.SpillableMemory;

/**
 * The lookups on some rows. Each is built once the scans that it would save have cost more than it.
 */
public final class Lookups {
  /**
   * Searches of one shape visit the rows this many times over before a lookup is built for them.
   */
  private static final int SCANS_BEFORE_LOOKUP = 2;

  /** The most whose numbers fit one buffer. */
  private static final int MAX_ROWS = 500_000_000;

  /**
   * The row numbers in {@code rows}, from position {@code from} up to but not including {@code to}.
   */
  public record Bucket(IntBuffer rows, int from, int to) {}

  /** The searches on the same columns, for values of the same types. */
  private static final class Shape {
    private final List<Integer> columns;
    private final int[] types;
    private long visited;
    private boolean tried;
    private @Nullable KeyLookup lookup;

    Shape(Key key) {
      columns = key.columns;
      types = key.values.stream().mapToInt(Value::getValueType).toArray();
    }

    boolean fits(Key key) {
      boolean same = columns.equals(key.columns);
      for (int i = 0; same && i < types.length; i++) {
        int type = key.values.get(i).getValueType();
        same = type == types[i] || type == Value.NULL;
      }
      return same;
    }
  }

  private final SessionLocal session;
  private final NumberedRows rows;
  private final SpillableMemory memory;
  private final Runnable checkCanceled;
  private final List<Shape> shapes = new ArrayList<>();

  /** What the lookups hold is taken from {@code memory}, which the caller releases. */
  public Lookups(
      SessionLocal session, NumberedRows rows, SpillableMemory memory, Runnable checkCanceled) {
    this.session = session;
    this.rows = rows;
    this.memory = memory;
    this.checkCanceled = checkCanceled;
  }

  /**
   * Every row that may have a key, in order. Null if the caller must scan.
   *
   * @param scanCost how many rows that would visit
   */
  public @Nullable Bucket find(Key key, LongSupplier scanCost) {
    if (key.isEmpty()) {
      return null;
    }
    Shape shape = shape(key);
    if (!shape.tried) {
      if (shape.visited < SCANS_BEFORE_LOOKUP * rows.count()) {
        shape.visited += scanCost.getAsLong();
        return null;
      }
      shape.lookup = Shortcut.RESULT_LOOKUPS.isOn() ? build(key) : null;
      shape.tried = true;
    }
    try {
      return shape.lookup == null ? null : shape.lookup.find(key);
    } catch (DbException notOfThisType) {
      return null;
    }
  }

  /** Any other error of a shortcut is left for H2's own scan to meet. */
  static void throwIfCanceled(DbException e) {
    if (e.getErrorCode() == ErrorCode.STATEMENT_WAS_CANCELED) {
      throw e;
    }
  }

  private Shape shape(Key key) {
    for (Shape shape : shapes) {
      if (shape.fits(key)) {
        return shape;
      }
    }
    shapes.add(new Shape(key));
    return shapes.get(shapes.size() - 1);
  }

  private @Nullable KeyLookup build(Key key) {
    if (rows.count() > MAX_ROWS) {
      throw DbException.convert(
          TOO_LARGE
              .error(
                  "A join cannot look up over %,d rows. Put the table that has them first in FROM.",
                  MAX_ROWS)
              .toSqlException());
    }
    List<KeyLookup.Part> parts = new ArrayList<>();
    for (int i = 0; i < key.columns.size(); i++) {
      int place = i;
      ValueHash.of(session, rows.type(key.columns.get(i)), key.values.get(i).getType())
          .ifPresent(hash -> parts.add(new KeyLookup.Part(place, hash)));
    }
    try {
      List<IntFunction<Value>> columns =
          parts.stream().map(part -> rows.column(key.columns.get(part.place()))).toList();
      return parts.isEmpty()
          ? null
          : new KeyLookup(parts, columns, (int) rows.count(), memory, checkCanceled);
    } catch (DbException e) {
      // A scan may never meet the value that fails, and if it does, it gives the same error.
      throwIfCanceled(e);
      return null;
    } catch (MatchException e) {
      throw DbException.convert(e.toSqlException());
    }
  }
}
