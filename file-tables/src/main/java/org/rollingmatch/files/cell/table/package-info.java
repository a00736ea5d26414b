/**
 * Finds the table among a file's cells, and reads it.
 *
 * <pre>
 * the first rows -- HeaderSearch -- Layout (column names, first line of data)
 * the last rows --- Trailer           |
 * every block ---------------------- CellFile -- cell.type -- ColumnLoad
 * </pre>
 *
 * <p>A line is left out only if it cannot be a row of the table. If it could be, the error asks the
 * user for a setting.
 *
 * <p>The first pass, by {@code CellFiles}, infers the types over all files of the table and counts
 * their rows. It also loads the columns that the statement seems to need. A later pass parses other
 * columns in the formats that the first one chose.
 */
@NullMarked
package org.rollingmatch.files.cell.table;

import org.jspecify.annotations.NullMarked;
