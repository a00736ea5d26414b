/**
 * Plans a match for the JDBC driver. Its inputs stay in the <i>host</i>, the user's own database,
 * which also evaluates every expression.
 *
 * <pre>
 * options, sizes of the inputs --> LogicalRollingMatch over two HostInputs
 *     --> one MergeScanMatch for each way to read the master --> the cheapest, and its EXPLAIN text
 * </pre>
 *
 * <p>The ways are a scan of the whole master, and index probes for each left row.
 */
@NullMarked
package org.rollingmatch.calcite.host;

import org.jspecify.annotations.NullMarked;
