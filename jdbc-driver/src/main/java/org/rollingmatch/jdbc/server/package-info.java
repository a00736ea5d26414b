/**
 * Runs matches for a database server that has nothing of ours installed. Not for use outside the
 * driver.
 *
 * <pre>
 * server --one UNION ALL--> InputsQuery --> operator --> Delivery --arrays--> the user's statement
 * </pre>
 *
 * <p>An {@link org.rollingmatch.jdbc.server.Execution} does that once. All that differs between
 * databases is behind {@link org.rollingmatch.jdbc.server.Server}.
 */
@NullMarked
package org.rollingmatch.jdbc.server;

import org.jspecify.annotations.NullMarked;
