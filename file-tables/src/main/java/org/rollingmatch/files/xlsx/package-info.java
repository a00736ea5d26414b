/**
 * Reads the cells of an Excel workbook, and writes one. The reader knows nothing of headers or of
 * the types of columns.
 *
 * <pre>
 * Archive (a zip) -- XmlPart -+- Contents     which parts there are, and the workbook's flags
 *                             +- SharedText   the texts that cells name by number
 *                             +- NumberFormat which numbers are dates or times
 *                             +- SheetCells   one sheet's XML -- SheetRows -- SheetSource
 * </pre>
 *
 * <p>{@code Workbook} lists the sheets and checks the limits.
 *
 * <p>The library fastexcel-reader (0.20.2) is not used, because it parses formulas that we only
 * skip. It throws on a filled-down {@code DAYS360(A1,B1)}, and takes quadratic time over a column
 * of array formulas. It also throws on dates that are stored in ISO form. The writer of fastexcel
 * drops control characters, and does not keep the spaces around inline text.
 */
@NullMarked
package org.rollingmatch.files.xlsx;

import org.jspecify.annotations.NullMarked;
