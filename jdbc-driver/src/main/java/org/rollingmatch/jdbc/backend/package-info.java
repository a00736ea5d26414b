/**
 * What the JDBC wrappers need from any kind of database.
 *
 * <pre>
 * a connection --> Database --> Database.Prepared, executed with Parameters and a Cancellation
 * </pre>
 */
@NullMarked
package org.rollingmatch.jdbc.backend;

import org.jspecify.annotations.NullMarked;
