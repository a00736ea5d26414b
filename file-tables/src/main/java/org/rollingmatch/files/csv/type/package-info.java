/**
 * Infers the type of each column of delimited text from all its cells, and parses the cells.
 *
 * <pre>
 * CsvBlock -- CellReader --+-- ValueTraits -- TypeEvidence -- TypeInference -- FileColumn
 *                          |   (of a block)   (of a column)   (of the file)
 *                          +-- SegmentBuilder (the values)
 * </pre>
 *
 * <p>A <em>cell format</em> is one way to parse a cell, such as a number with a decimal comma. It
 * <em>fits</em> a column if it parses every cell that is not blank or a <em>missing mark</em>, such
 * as NA. Two formats are <em>twins</em> if they can parse the same text to different values: 1,234
 * with a decimal point or comma, and 02/03/2024 with the day or the month first.
 *
 * <p>A column takes the first format that fits. If its twin fits too and gives other values, the
 * settings, the other columns or the delimiter must decide. If they cannot, a statement that reads
 * the column fails, and its message names the setting to add.
 */
@NullMarked
package org.rollingmatch.files.csv.type;

import org.jspecify.annotations.NullMarked;
