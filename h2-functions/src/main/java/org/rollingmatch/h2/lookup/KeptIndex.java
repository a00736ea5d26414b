package org.rollingmatch.h2.lookup;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.message.DbException;
import org.h2.result.ResultInterface;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.h2.table.VirtualConstructedTable;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.h2.internal.Equality;
import org.rollingmatch.h2.internal.Filters;
import org.rollingmatch.h2.internal.StrictBounds;

/**
 * Takes over the searches of one filter for one execution. It passes them on to the table until
 * they have cost as much as reading all of it; from then on it answers them from a copy, or from
 * the table itself if that is a {@link NumberedTable}. It also looks rows up by each {@link
 * Equality} that H2 leaves out of its searches.
 */
public final class KeptIndex extends SearchIndex implements AutoCloseable {
  /** How a table is read without the copy. */
  public interface Source {
    Cursor search(@Nullable SearchRow first, @Nullable SearchRow last);

    /**
     * Whether the searches so far have cost as much as {@link #all} would. Asked before each later
     * one.
     */
    boolean isWorthKeeping();

    Cursor all();
  }

  /** What starting a search costs, counted in rows. */
  public static final int ROWS_PER_SEARCH = 10;

  private final TableFilter filter;
  private final Index planned;
  private final Source source;
  private final BitSet notNull;
  private final List<Equality> missed;
  private @Nullable SpillableMemory memory;
  private Runnable beforeSearch = () -> {};
  private int searches;
  private boolean tried;
  private @Nullable ComparedValues kept;
  private @Nullable Lookups lookups;

  /**
   * Starts at once. {@code searched} are the columns that the source's searches expect H2 to know.
   */
  public KeptIndex(TableFilter filter, IndexColumn @Nullable [] searched, Source source) {
    super(filter.getTable(), searched);
    this.filter = filter;
    this.planned = Filters.searched(filter);
    this.source = source;
    this.notNull = StrictBounds.of(table, filter).notNull();
    this.missed = Equality.missedBy(filter);
    Filters.searchIn(filter, this);
  }

  /** For a table whose every search reads all its rows. */
  public static KeptIndex ofScans(TableFilter filter, Supplier<Cursor> scan) {
    boolean hasEquality =
        Filters.conditions(filter).stream().anyMatch(Filters::isEquality)
            || !Equality.missedBy(filter).isEmpty();
    return new KeptIndex(
        filter,
        allColumns(filter.getTable()),
        new Source() {
          @Override
          public Cursor search(@Nullable SearchRow first, @Nullable SearchRow last) {
            return scan.get();
          }

          @Override
          public boolean isWorthKeeping() {
            return hasEquality;
          }

          @Override
          public Cursor all() {
            return scan.get();
          }
        });
  }

  /**
   * For a table with an index of its own, whose searches may give many rows that fail an {@link
   * Equality}.
   */
  public static KeptIndex ofIndex(TableFilter filter) {
    Index index = Filters.searched(filter);
    SessionLocal session = filter.getSession();
    return new KeptIndex(
        filter,
        index.getIndexColumns(),
        new Source() {
          /** The rows that searches gave, beyond a few for each. */
          private long surplus;

          @Override
          public Cursor search(@Nullable SearchRow first, @Nullable SearchRow last) {
            Cursor found = index.find(session, first, last, false);
            surplus -= ROWS_PER_SEARCH;
            return new RowsCursor(
                () -> {
                  surplus++;
                  return found.next() ? found.getSearchRow() : null;
                });
          }

          @Override
          public boolean isWorthKeeping() {
            return surplus > filter.getTable().getRowCountApproximation(session);
          }

          @Override
          public Cursor all() {
            return index.find(session, null, null, false);
          }
        });
  }

  /** Has some work done before each search, which may close this. */
  public KeptIndex checkedBy(Runnable check) {
    beforeSearch = check;
    return this;
  }

  /** For a table function. */
  public static KeptIndex ofFunction(TableFilter filter) {
    return ofScans(
        filter,
        () -> {
          ResultInterface result =
              ((VirtualConstructedTable) filter.getTable()).getResult(filter.getSession());
          return new RowsCursor(() -> result.next() ? Row.get(result.currentRow(), 0) : null);
        });
  }

  @Override
  public Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
    beforeSearch.run();
    if (reverse) {
      return planned.find(session, first, last, true);
    } else if (!tried && searches++ > 0 && source.isWorthKeeping()) {
      tried = true;
      keep(session);
    }
    return kept == null ? source.search(first, last) : lookUp(session, kept, first, last);
  }

  private Cursor lookUp(
      SessionLocal session,
      ComparedValues values,
      @Nullable SearchRow first,
      @Nullable SearchRow last) {
    Key key = new Key().addBounds(session, first, last, notNull, column -> column);
    int bounded = key.columns.size();
    values.addWanted(session, key);
    if (key.isImpossible()) {
      return new RowsCursor(() -> null);
    }
    Lookups.Bucket bucket = requireNonNull(lookups).find(key, values::count);
    PrimitiveIterator.OfInt numbers =
        (bucket == null
                ? IntStream.range(0, Math.toIntExact(values.count()))
                : IntStream.range(bucket.from(), bucket.to()).map(bucket.rows()::get))
            .iterator();
    IntFunction<SearchRow> reader = values.rows().reader();
    return new RowsCursor(
        () -> {
          while (numbers.hasNext()) {
            SearchRow row = reader.apply(numbers.nextInt());
            if (has(session, row, key, bounded)) {
              return row;
            }
          }
          return null;
        });
  }

  /** H2 may run IN as one search for each value, and then relies on getting no other rows. */
  private static boolean has(SessionLocal session, SearchRow row, Key key, int bounded) {
    for (int i = 0; i < bounded; i++) {
      if (session.compare(row.getValue(key.columns.get(i)), key.values.get(i)) != 0) {
        return false;
      }
    }
    return true;
  }

  private void keep(SessionLocal session) {
    SpillableMemory memory = new SpillableMemory();
    this.memory = memory;
    try {
      NumberedTable rows =
          planned instanceof NumberedTable own
              ? own
              : new KeptRows(session, table, source.all(), memory);
      kept = new ComparedValues(rows, table.getColumns(), missed);
      lookups = new Lookups(session, kept, memory, session::checkCanceled);
    } catch (MatchException e) {
      throw DbException.convert(e.toSqlException());
    } catch (DbException e) {
      // The searches may never meet the row that fails, and if they do, they give the same error.
      memory.discard();
      Lookups.throwIfCanceled(e);
    }
  }

  /** Gives the searches back to the planned index, and frees the copy. */
  @Override
  public void close() {
    Filters.searchIn(filter, planned);
    tried = true;
    kept = null;
    if (memory != null) {
      memory.discard();
    }
  }
}
