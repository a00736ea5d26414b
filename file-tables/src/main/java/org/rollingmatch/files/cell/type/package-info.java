/**
 * Infers the type of each column of cells from all its rows, in all its files, and parses the
 * cells.
 *
 * <pre>
 * CellBlock -- CellReader --+-- ValueTraits --+-- TypeEvidence -- TypeInference -- FileColumn
 *                           +-- CellCensus ---+   (of a column)   (of the table)
 *                           +-- SegmentBuilder (the values)
 * </pre>
 *
 * <p>A <em>cell format</em> is one way to parse a cell, such as a number with a decimal comma. It
 * <em>fits</em> a column if it parses every cell that is not blank or a <em>missing mark</em>, such
 * as NA. Two formats are <em>twins</em> if they can parse the same text to different values: 1,234
 * with a decimal point or comma, and 02/03/2024 with the day or the month first.
 *
 * <ol>
 *   <li>The settings decide which formats are tried ({@code ColumnRules}).
 *   <li>A column takes the first of those that fits.
 *   <li>If its twin fits too and gives other values, the other columns may decide. If not, a
 *       statement that reads the column fails, and its message names the setting to add.
 *   <li>If none fits, the column is text. That is an error if it defies a setting, and brings a
 *       warning if most cells are numbers, dates or times.
 * </ol>
 */
@NullMarked
package org.rollingmatch.files.cell.type;

import org.jspecify.annotations.NullMarked;
