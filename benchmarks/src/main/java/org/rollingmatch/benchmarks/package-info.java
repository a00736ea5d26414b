/** Times the product beside its peers, in one run, with every result checked. */
@NullMarked
package org.rollingmatch.benchmarks;

import org.jspecify.annotations.NullMarked;
