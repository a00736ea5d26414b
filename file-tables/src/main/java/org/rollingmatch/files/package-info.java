/**
 * Shows the data files of a folder as read-only tables of an embedded H2. {@link
 * org.rollingmatch.files.FileDatabase} is the entry, and {@link org.rollingmatch.files.TypedFormat}
 * that for writing files.
 *
 * <pre>
 * SQL -- H2 -- FolderSchema -- FileTable -- TableContents -- TableReader -- a file
 *                                  |             |
 *                              FileIndex -- ColumnValues -- Segment (heap, or a mapped file)
 * </pre>
 *
 * <p>Nothing is inserted into H2, and a table is read in two steps. It is <em>opened</em> when H2's
 * parser looks up its name: that gives its columns and its row count. A column of a file is
 * <em>loaded</em> when a statement first needs its values, and stays loaded until the table changes
 * or the connection closes.
 *
 * <p>Each package uses only those before it:
 *
 * <ol>
 *   <li>{@code engine} starts H2.
 *   <li>{@code column} holds loaded columns, whatever the file's format.
 *   <li>{@code folder} describes the files, and the user's settings for them.
 *   <li>{@code cell} is a grid of text; {@code cell.type} infers its types, and {@code cell.table}
 *       finds and reads the table in it.
 *   <li>{@code export} holds a result for the writers, each of which lies beside its format's
 *       reader.
 *   <li>{@code csv} and {@code xlsx} give such grids.
 *   <li>{@code sas}, {@code parquet} and {@code json} read formats that declare their columns.
 *   <li>{@code source} makes tables of files, sheets and subfolders.
 *   <li>{@code table} implements H2's schema, table, index and cursor.
 *   <li>This package joins the two, and brings the tables up to date before each statement.
 * </ol>
 */
@NullMarked
package org.rollingmatch.files;

import org.jspecify.annotations.NullMarked;
