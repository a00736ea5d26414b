/**
 * An input's columns, in memory or on disk.
 *
 * <pre>
 * a ColumnSource --+--&gt; ColumnStore (StoredColumns, within the budget)
 * rows ------------+--&gt; ColumnSpool (ColumnSources, on disk)
 * </pre>
 *
 * <p>A match <em>scans</em> the cells that it needs to find its winners. It only hands the others
 * on.
 */
@NullMarked
package org.rollingmatch.core.store;

import org.jspecify.annotations.NullMarked;
