/**
 * All reflection on H2, and the workarounds that depend on its undocumented behaviour. Each is
 * pinned by {@code H2InternalsTest}, which is the first thing to run on a new release of H2.
 *
 * <pre>
 * H2's private fields and constructors --> Internals, FreshValues --> the other packages
 * </pre>
 */
@NullMarked
package org.rollingmatch.h2.internal;

import org.jspecify.annotations.NullMarked;
