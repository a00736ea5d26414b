/**
 * Reads SAS transport files (.xpt) and SAS data sets (.sas7bdat). {@code XptWriter} writes the
 * former.
 *
 * <pre>
 * .xpt ------- XptHeader ------- XptRows ------------------------+
 *                                                                +-- SasTable -- ColumnLoad
 * .sas7bdat -- Sas7bdatHeader -- Sas7bdatPage -- Sas7bdatRows ---+   (SasVariable, SasText)
 *                                (Sas7bdatSubheaders, RowCompression)
 * </pre>
 *
 * <p>SAS calls a column a <em>variable</em>. It holds either text or floating-point numbers, and
 * only its <em>display format</em>, such as DATE9, tells that the numbers are dates or times. Both
 * kinds of file store whole rows, so a pass reads all of the file, on one thread.
 */
@NullMarked
package org.rollingmatch.files.sas;

import org.jspecify.annotations.NullMarked;
