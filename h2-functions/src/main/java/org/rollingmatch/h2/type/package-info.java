/**
 * H2's types and values in the operator's terms, with H2's own equality and order.
 *
 * <pre>
 * a column's type --> H2Cell    two key types --> H2Keys    a computed column --> H2Computed
 * </pre>
 */
@NullMarked
package org.rollingmatch.h2.type;

import org.jspecify.annotations.NullMarked;
