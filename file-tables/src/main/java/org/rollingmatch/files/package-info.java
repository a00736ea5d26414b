/**
 * Shows the CSV, SAS and Parquet files of a folder as read-only tables of an embedded H2. {@link
 * org.rollingmatch.files.FileDatabase} is all that other modules use.
 *
 * <pre>
 * SQL -- H2 -- FolderSchema -- FileTable -- FileContents -- TableReader -- the file
 *                                  |             |
 *                              FileIndex -- ColumnValues -- Segment (heap, or a mapped file)
 * </pre>
 *
 * <p>Nothing is inserted into H2, and a file is read in two steps. It is <em>opened</em> when H2's
 * parser looks up its name: that gives its columns and its row count. A column is <em>loaded</em>
 * when a statement first needs its values, and stays loaded until the file changes or the
 * connection closes.
 *
 * <p>Each package uses only those before it:
 *
 * <ol>
 *   <li>{@code column} holds loaded columns, whatever the file's format.
 *   <li>{@code folder} describes the files, and the user's settings for them.
 *   <li>{@code csv.split} cuts delimited text into rows and cells.
 *   <li>{@code csv.type} infers the types of those cells and parses them.
 *   <li>{@code csv}, {@code sas} and {@code parquet} each read one family of formats.
 *   <li>{@code table} implements H2's schema, table, index and cursor.
 *   <li>This package starts the database, and brings it up to date before each statement.
 * </ol>
 */
@NullMarked
package org.rollingmatch.files;

import org.jspecify.annotations.NullMarked;
