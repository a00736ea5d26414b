/**
 * Runs matches for a database server that has nothing of ours installed.
 *
 * <pre>
 * server --> UnionReader --> operator --> ResultUpload --> the user's statement, on the server
 *            one UNION ALL, with Probes   arrays
 * </pre>
 *
 * <p>An {@link org.rollingmatch.jdbc.server.Execution} does that once. All that differs between
 * databases is behind {@link org.rollingmatch.jdbc.server.ServerDialect}, and each has a package
 * below this one.
 */
@NullMarked
package org.rollingmatch.jdbc.server;

import org.jspecify.annotations.NullMarked;
