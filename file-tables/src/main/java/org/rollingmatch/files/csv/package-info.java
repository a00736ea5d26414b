/**
 * Cuts delimited text into rows and cells. It knows quotes and line ends, but not headers or types.
 * {@code CsvWriter} writes it.
 *
 * <pre>
 * file -- TextStream -- BlockReader -- RawBlock -- CsvSplitter -- CellBlock
 *                   (one thread at a time)       (on all cores)
 * </pre>
 *
 * <p>A file's <em>dialect</em> is its delimiter and its way to write a quote inside quotes.
 */
@NullMarked
package org.rollingmatch.files.csv;

import org.jspecify.annotations.NullMarked;
