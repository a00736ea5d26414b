package org.rollingmatch.files.column;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;

/**
 * Collects the segments that a {@link Pass} makes of one file, from any thread and in any order.
 * Call {@link #addColumn} for each column, and then {@link #add} for each segment.
 */
public final class ColumnLoad {
  /** Changes a column's values on their way from its reader to the store. */
  public interface Conversion {
    /** The kind that the reader gives. */
    ColumnKind from();

    /** Adds a value, which is not NULL, in its new form. Returns false if it has none. */
    boolean add(Value value, SegmentBuilder out);

    /** The error for such a value. Rows count from 0 within the file. */
    MatchException misfit(Value value, long row);
  }

  /** A value that a conversion refused, and its row within its segment. */
  private record Misfit(Value value, int row) {}

  /** A segment whose first row is not yet known. */
  private record Pending(Segment.Layout layout, Pass.Stored bytes, @Nullable Misfit misfit) {}

  private final Pass pass;

  /** For each column, its segments by their sort keys. */
  private final Map<Integer, Map<Long, Pending>> columns = new HashMap<>();

  private final Map<Integer, Conversion> conversions = new ConcurrentHashMap<>();

  ColumnLoad(Pass pass) {
    this.pass = pass;
  }

  /** Throws if the statement was canceled or has timed out. */
  public void checkCanceled() {
    pass.checkCanceled();
  }

  /** How many threads may work on this file. */
  public int threads() {
    return pass.threadsPerFile();
  }

  /** Makes a column part of this load. */
  public synchronized void addColumn(int column) {
    columns.put(column, new TreeMap<>());
  }

  public synchronized boolean hasColumn(int column) {
    return columns.containsKey(column);
  }

  public void convert(int column, Conversion conversion) {
    conversions.put(column, conversion);
  }

  /** Moves a column, if it is part of this load, to a position that no other column has. */
  public synchronized void moveColumn(int column, int position) {
    Map<Long, Pending> segments = columns.remove(column);
    if (segments != null) {
      columns.put(position, segments);
    }
  }

  /** Takes a column out of this load, if it is part of it. */
  public synchronized void dropColumn(int column) {
    columns.remove(column);
  }

  /**
   * Copies the builder's rows as one segment.
   *
   * @param sortKey any number that rises with the segment's place in the file
   */
  public void add(int column, long sortKey, SegmentBuilder builder) {
    if (builder.rows() == 0) {
      return;
    }
    Conversion conversion = conversions.get(column);
    SegmentBuilder rows = conversion == null ? builder : new SegmentBuilder();
    Misfit misfit = conversion == null ? null : convert(conversion, builder, rows);
    Segment.Layout layout = rows.layout();
    Pending pending = new Pending(layout, pass.store(rows.toBytes(layout)), misfit);
    synchronized (this) {
      requireNonNull(columns.get(column)).put(sortKey, pending);
    }
  }

  private static @Nullable Misfit convert(
      Conversion conversion, SegmentBuilder in, SegmentBuilder out) {
    ColumnValues values = ColumnValues.of(conversion.from(), in);
    for (int row = 0; row < in.rows(); row++) {
      Value value = values.get(row);
      if (value instanceof ValueNull) {
        out.addNull();
      } else if (!conversion.add(value, out)) {
        return new Misfit(value, row);
      }
    }
    return null;
  }

  /** A column's segments, given where the file's rows lie in the table. */
  synchronized List<Segment> finish(int column, int firstRow, int rows) {
    List<Segment> segments = new ArrayList<>();
    int count = 0;
    for (Pending pending : requireNonNull(columns.get(column)).values()) {
      Misfit misfit = pending.misfit;
      if (misfit != null) {
        throw requireNonNull(conversions.get(column))
            .misfit(misfit.value, (long) count + misfit.row);
      }
      segments.add(new Segment(firstRow + count, pending.layout, pass.keep(pending.bytes)));
      count += pending.layout.rows();
    }
    if (count != rows) {
      throw new IllegalStateException("loaded " + count + " of " + rows + " rows");
    }
    return segments;
  }
}
