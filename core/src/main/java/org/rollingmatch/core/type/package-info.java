/**
 * How the operator handles an engine's values without converting them.
 *
 * <p>A <em>cell</em> is one such value. For each column the front end gives a {@link
 * org.rollingmatch.core.type.CellType}, which turns a cell into what the operator needs:
 *
 * <pre>
 * cell --> a number, to measure distances
 *      --> an order or a hash key, to compare keys
 *      --> a long (its packed value) or bytes, to store it
 * </pre>
 */
@NullMarked
package org.rollingmatch.core.type;

import org.jspecify.annotations.NullMarked;
