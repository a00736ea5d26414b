/**
 * Reads CSV and TSV files: finds the table in the text, and runs the passes over it.
 *
 * <pre>
 * the first rows -- CsvLayout (delimiter, column names, first line of data)
 *                       |
 * every block ----- CsvReader -- csv.split -- csv.type -- ColumnLoad
 * </pre>
 *
 * <p>The first pass infers the types and counts the rows. It also loads the columns that the
 * statement seems to need. A later pass parses other columns in the formats that the first one
 * chose.
 */
@NullMarked
package org.rollingmatch.files.csv;

import org.jspecify.annotations.NullMarked;
