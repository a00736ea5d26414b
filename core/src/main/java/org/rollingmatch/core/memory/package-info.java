/**
 * What a running match may use: a share of the heap, and files for what does not fit.
 *
 * <pre>
 * MatchContext --> MemoryBudget --> one Reservation for each holder of rows
 *              --> a SpillFile, once a reservation cannot grow
 * </pre>
 */
@NullMarked
package org.rollingmatch.core.memory;

import org.jspecify.annotations.NullMarked;
