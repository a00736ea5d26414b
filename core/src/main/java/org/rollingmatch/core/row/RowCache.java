package org.rollingmatch.core.row;

import java.util.ArrayList;
import java.util.List;

/**
 * Reads {@link SpilledRows} for a search that keeps returning to a few places. A block is kept once
 * its single rows have cost about as much as reading all of it.
 */
public final class RowCache {
  private static final int PAGES = 8;
  private static final int READS_BEFORE_BLOCK = 16;

  private final SpilledRows rows;
  private final int[] singleReads;

  /** The most recently used comes first. */
  private final List<SpilledRows.Page> pages = new ArrayList<>();

  /** Takes rows that have all been written. */
  public RowCache(SpilledRows rows) {
    this.rows = rows;
    this.singleReads = new int[rows.blockCount()];
  }

  public Row get(long row) {
    for (int i = 0; i < pages.size(); i++) {
      SpilledRows.Page page = pages.get(i);
      if (page.holds(row)) {
        if (i > 0) {
          pages.add(0, pages.remove(i));
        }
        return page.get(row);
      }
    }
    int block = rows.blockNumber(row);
    if (++singleReads[block] < READS_BEFORE_BLOCK) {
      return rows.rowAlone(row).get(row);
    }
    singleReads[block] = 0;
    if (pages.size() == PAGES) {
      pages.remove(PAGES - 1);
    }
    pages.add(0, rows.pageOf(row));
    return pages.get(0).get(row);
  }
}
