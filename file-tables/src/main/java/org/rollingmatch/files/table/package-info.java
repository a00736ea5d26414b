/**
 * Presents the files to H2 as a schema of read-only tables.
 *
 * <pre>
 * H2 parses ---- FolderSchema -- FileTable -- FileContents -- FileFormats -- TableReader
 * H2 plans ----- FileTable ----- FileIndex (the cost)
 * H2 executes -- FileIndex ----- KeyLookup (for equalities) -- FileCursor -- ColumnValues
 * </pre>
 *
 * <p>A {@code FileTable} stands for one version of a file. When the file changes, the schema makes
 * a new table, and a result that is still open keeps the old one.
 *
 * <p>The classes extend H2's engine classes, which are not a stable API. Where one depends on how
 * H2 behaves, its comment says so.
 */
@NullMarked
package org.rollingmatch.files.table;

import org.jspecify.annotations.NullMarked;
