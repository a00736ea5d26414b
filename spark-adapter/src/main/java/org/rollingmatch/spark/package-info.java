/**
 * The match on Spark. Spark shuffles and sorts; the core's merge scan runs on each key.
 *
 * <p>The plan is made of Spark's own nodes, but built through Catalyst's classes, which Spark does
 * not keep stable between its minor versions.
 */
@NullMarked
package org.rollingmatch.spark;

import org.jspecify.annotations.NullMarked;
