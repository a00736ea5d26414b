/**
 * The JDBC driver: its URLs, and its wrappers around the inner driver's objects.
 *
 * <pre>
 * SQL without a match ---------------------------------------------> the inner driver
 * SQL with one --> syntax --> bind --> rewrite --> embedded or server --> the inner driver
 * </pre>
 *
 * <p>Each package uses only those before it: {@code syntax}, {@code bind}, {@code rewrite}, {@code
 * backend}, {@code embedded}, {@code server}, {@code server.h2}, {@code server.postgresql}. Only
 * {@link org.rollingmatch.jdbc.Driver} is for users to call.
 */
@NullMarked
package org.rollingmatch.jdbc;

import org.jspecify.annotations.NullMarked;
