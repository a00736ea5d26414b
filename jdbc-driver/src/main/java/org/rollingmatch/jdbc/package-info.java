/**
 * The JDBC driver. It wraps the inner driver's objects: a statement without a match passes through,
 * and one with a match is rewritten and run as its {@code Database} says.
 */
@NullMarked
package org.rollingmatch.jdbc;

import org.jspecify.annotations.NullMarked;
