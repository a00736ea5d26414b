package org.rollingmatch.h2.lookup;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.table.Column;
import org.h2.table.Table;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.core.row.RowCodec;
import org.rollingmatch.core.row.SpilledRows;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.h2.type.H2Cell;

/** A copy of a table's rows: on the heap while there is room, and the rest on disk. */
final class KeptRows implements NumberedTable {
  /** A row's object and its array, and the reference to it. */
  private static final int ROW_BYTES = 64;

  private static final int HEAP_STEP = 1 << 16;

  private final Column[] columns;
  private final SpillableMemory memory;
  private final List<Row> onHeap = new ArrayList<>();
  private final RowCodec codec;
  private @Nullable SpilledRows onDisk;

  /** Reads a cursor to its end. */
  KeptRows(SessionLocal session, Table table, Cursor rows, SpillableMemory memory) {
    this.columns = table.getColumns();
    this.memory = memory;
    codec =
        RowCodec.plain(
            Stream.of(columns)
                .<CellType>map(column -> new H2Cell(session, column.getType()))
                .toList());
    long room = 0;
    while (rows.next()) {
      Row row = rows.get();
      room -=
          ROW_BYTES
              + Stream.of(row.getValueList())
                  .mapToLong(value -> Integer.BYTES + value.getMemory())
                  .sum();
      if (room < 0 && !memory.tryReserve(HEAP_STEP - room)) {
        spill(row, rows);
        return;
      }
      room = room < 0 ? HEAP_STEP : room;
      onHeap.add(row);
    }
  }

  /** Writes a row and all after it. A row's key goes as its position. */
  private void spill(Row first, Cursor rest) {
    Iterator<Row> rows =
        Stream.iterate(first, Objects::nonNull, last -> rest.next() ? rest.get() : null).iterator();
    onDisk = new SpilledRows(codec, memory.spillFile());
    onDisk.addAll(
        () -> {
          Row row = rows.hasNext() ? rows.next() : null;
          return row == null
              ? null
              : new org.rollingmatch.core.row.Row(
                  row.getKey(), H2Cell.cells(row.getValueList()), null);
        });
  }

  private Row row(int number) {
    if (number < onHeap.size()) {
      return onHeap.get(number);
    }
    org.rollingmatch.core.row.Row stored = requireNonNull(onDisk).get(number - onHeap.size());
    return Row.get(H2Cell.values(stored.cells(), columns.length), 0, stored.position());
  }

  @Override
  public long count() {
    return onHeap.size() + (onDisk == null ? 0 : onDisk.size());
  }

  @Override
  public IntFunction<SearchRow> reader() {
    return this::row;
  }
}
