/**
 * The fast paths, for inputs that fit in memory. They work on arrays of longs, on all cores.
 *
 * <pre>
 * columns --> KeyCodes, PackedRolls --+--> SortedMasterScan ---------+--> Winners
 *                                     |--> KeyGroups --> MergeScan --'
 *                                     |          '----> WindowMergeScan --> also MeasureValues, TakenRows
 *                                     '--> SortedWindowScan (KeyTotals) --> also MeasureValues
 * </pre>
 *
 * <p>A row's <em>position</em> is its number in its input. Its <em>place</em> is its number after
 * sorting. What these paths cannot match, they sort and hand to the general scan.
 */
@NullMarked
package org.rollingmatch.core.columnar;

import org.jspecify.annotations.NullMarked;
