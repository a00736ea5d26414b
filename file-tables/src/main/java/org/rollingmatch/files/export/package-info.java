/**
 * What the writers of all formats share.
 *
 * <pre>
 * ResultSet -- ResultLoader -- ExportTable -- a format's writer -- Draft -- the file
 *                                   |
 *                                  Spec
 * </pre>
 *
 * <p>Every format but delimited text needs to know something of all rows before the first: their
 * number, the longest text, or the finest time. So a result is first loaded as a file's columns
 * are, on disk if it is large, and a writer may read it more than once.
 */
@NullMarked
package org.rollingmatch.files.export;

import org.jspecify.annotations.NullMarked;
