/**
 * Makes joins on equal columns take about linear time. H2 has no hash join: it searches the inner
 * table once for each outer row.
 *
 * <pre>
 * a search -- Key -- Lookups --+-- the first few: a scan
 *                              +-- KeyLookup (row numbers by hash) -- NumberedRows
 * </pre>
 *
 * <p>Files and the results of matches are {@code NumberedRows} already. Any other table is copied
 * into {@code KeptRows}, by a {@code KeptIndex}, once its searches have cost as much as that. A
 * {@code KeptIndex} also serves the equalities that H2 leaves out of its searches, as further
 * {@code ComparedValues} of each row.
 *
 * <p>H2 tests its conditions again on each row, so a search may give more rows than were asked for.
 */
@NullMarked
package org.rollingmatch.h2.lookup;

import org.jspecify.annotations.NullMarked;
