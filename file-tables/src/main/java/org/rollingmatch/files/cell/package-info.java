/**
 * A grid of cells, as delimited text and workbooks both hold. It knows nothing of headers or types.
 *
 * <p>A <em>cell</em> is the text of one column in one row. It is held as a range of bytes, not as a
 * string. A <em>block</em> is a run of whole rows, which one thread works on. Rows count from 0
 * within their block. <em>Lines</em> count from 1 within the file, as in an editor or a
 * spreadsheet; a row of delimited text spans several if a quoted cell holds a line end.
 */
@NullMarked
package org.rollingmatch.files.cell;

import org.jspecify.annotations.NullMarked;
