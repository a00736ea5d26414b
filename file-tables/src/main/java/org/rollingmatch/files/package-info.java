/**
 * The files of a folder as read-only tables of an embedded H2.
 *
 * <pre>
 * FileDatabase -- FolderSchema -- FileTable -- FileContents -- Source (CSV, XPT, sas7bdat, Parquet)
 *                                     |             |
 *                                 FileIndex -- ColumnValues -- Segment (heap, or a mapped file)
 * </pre>
 *
 * <p>A file is opened when H2's parser looks up its name, and a column is loaded when a statement
 * reads it. Nothing is inserted into H2.
 */
@NullMarked
package org.rollingmatch.files;

import org.jspecify.annotations.NullMarked;
