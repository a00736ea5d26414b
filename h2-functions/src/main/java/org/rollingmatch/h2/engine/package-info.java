/**
 * The operator inside H2. All that touches H2's internal classes for a match is here, and none of
 * it is for users to call.
 *
 * <p>The table function must run on H2 2.2.224 and later with one binary, so the classes that it
 * uses keep to methods whose signatures have not changed since. The classes named {@code Served...}
 * are for the driver, which brings its own H2.
 */
@NullMarked
package org.rollingmatch.h2.engine;

import org.jspecify.annotations.NullMarked;
