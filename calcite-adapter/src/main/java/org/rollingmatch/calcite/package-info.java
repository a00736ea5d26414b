/** The rolling match as a relational operator of Apache Calcite. */
@NullMarked
package org.rollingmatch.calcite;

import org.jspecify.annotations.NullMarked;
