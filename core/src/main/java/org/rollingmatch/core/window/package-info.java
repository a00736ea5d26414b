/**
 * What TAKE, CHOOSE BY and MEASURES make of the master rows in reach of a left row. Both scans, on
 * rows and on columns, hand their keys to this package.
 *
 * <pre>
 * one key's rows --> Timeline --> WindowTables: running counts and sums, and trees (see Cover)
 * one left row   --> LeftValue --> Window: a few ranges of places --+--> its rows, in closeness order
 *                                                                   '--> WindowTables --> the chosen row, or measures
 * </pre>
 *
 * <p>The tables cost a step for each master row. A left row then costs a logarithm, however wide
 * its window is.
 */
@NullMarked
package org.rollingmatch.core.window;

import org.jspecify.annotations.NullMarked;
