/**
 * Reads the cells of an Excel workbook. It knows nothing of headers or of the types of columns.
 *
 * <pre>
 * Archive (a zip) -- XmlPart -+- Contents     which parts there are, and the workbook's flags
 *                             +- SharedText   the texts that cells name by number
 *                             +- NumberFormat which numbers are dates or times
 *                             +- SheetCells   one sheet, its values spelled by Spelling -- SheetRows
 * </pre>
 *
 * <p>{@code Workbook} lists the sheets and checks the limits. The parts are read here rather than
 * by fastexcel's {@code ReadableWorkbook}, which refuses ISO dates, Strict OOXML and workbooks
 * without styles, loses the type of a formula's result, and cannot bound what it expands.
 */
@NullMarked
package org.rollingmatch.files.xlsx;

import org.jspecify.annotations.NullMarked;
