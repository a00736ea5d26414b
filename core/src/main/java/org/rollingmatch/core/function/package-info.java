/**
 * Reads the arguments of the table function, for H2 and Spark alike.
 *
 * <pre>
 * 'keys', 'roll', 'name=value', ... + both inputs' column names --> FunctionArguments
 * </pre>
 */
@NullMarked
package org.rollingmatch.core.function;

import org.jspecify.annotations.NullMarked;
