/**
 * The dialect of PostgreSQL.
 *
 * <pre>
 * inputs --binary roll values, other values as text--> operator --array parameters--> the statement
 * </pre>
 */
@NullMarked
package org.rollingmatch.jdbc.server.postgresql;

import org.jspecify.annotations.NullMarked;
