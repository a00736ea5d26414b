/**
 * Cuts delimited text into rows and cells. It knows quotes and line ends, but not headers or types.
 *
 * <pre>
 * file -- gzip -- Utf8Stream -- BlockReader -- RawBlock -- CsvBlock
 *         (each if needed)    (one thread at a time)   (on all cores)
 * </pre>
 *
 * <p>A <em>block</em> is a run of whole rows, so it can be split without the rest of the file. A
 * <em>cell</em> is the text of one column in one row. It is held as a range of the block's bytes,
 * not as a string. Rows count from 0 within their block. <em>Lines</em> count from 1 within the
 * file, as in an editor; a row spans several if a quoted cell holds a line end.
 */
@NullMarked
package org.rollingmatch.files.csv.split;

import org.jspecify.annotations.NullMarked;
