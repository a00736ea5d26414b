/**
 * The general scan, which takes sorted rows one at a time and handles every option and type. A new
 * form of match starts here.
 *
 * <pre>
 * sorted left and master --> RowScan pairs up the keys --> a KeyScan matches one key's rows
 *                                      '--> RowCursor: left cells, master cells, ComputedColumns
 * </pre>
 */
@NullMarked
package org.rollingmatch.core.scan;

import org.jspecify.annotations.NullMarked;
