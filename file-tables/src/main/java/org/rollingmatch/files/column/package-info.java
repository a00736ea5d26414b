/**
 * Holds the loaded columns of a table, whatever the format of its files.
 *
 * <pre>
 * TableReader -- SegmentBuilder -- ColumnLoad -- Pass -- Segment -- ColumnValues -- H2's Value
 *  (a format)   (one per thread)  (one per file)
 * </pre>
 *
 * <p>A <em>pass</em> is one read through some files, which may load several columns on several
 * threads ({@code Workers}). A <em>segment</em> is a run of consecutive rows of one column, in one
 * buffer. It holds each row as a <em>packed value</em>, which is a long, and a one-byte
 * <em>tag</em> that says how to read the long. No Java object is made for a value until H2 asks for
 * it.
 *
 * <p>Segments stay on the heap while {@code SpillableMemory} allows. The rest are written to a
 * spill file and mapped.
 */
@NullMarked
package org.rollingmatch.files.column;

import org.jspecify.annotations.NullMarked;
