/** Example programs. */
@NullMarked
package org.rollingmatch.examples;

import org.jspecify.annotations.NullMarked;
