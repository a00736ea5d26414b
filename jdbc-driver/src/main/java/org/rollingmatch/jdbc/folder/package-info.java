/**
 * The SQL of {@code files:} URLs, as far as it differs from H2's own.
 *
 * <pre>
 * user's text --> Definitions, UsingColumns, GroupPositions --> matches --> Divisions --> H2
 *                 Views plans again each view that the text may name                      |
 *                                                      Habits adds advice to an error <---'
 * </pre>
 */
@NullMarked
package org.rollingmatch.jdbc.folder;

import org.jspecify.annotations.NullMarked;
