/**
 * The rules that say what a clause means, once a front end has resolved its names. The JDBC driver
 * and the Calcite adapter both follow them, each over its own kind of expression.
 *
 * <pre>
 * term of ON --> TermRules: which sides it Reads, and whether it is a Comparison --> its TermRole
 * ASOF JOIN  --> AsofCondition: the inequality to roll on, and the other terms
 * USING (x), ROLL x --> SharedName: what a bare x means --> StarLabels: what * gives
 * </pre>
 *
 * <p>A <i>term</i> is one of the conditions that AND joins. Names, types and rows such as {@code
 * (a.x, a.y)} are the front end's business, since its engine has its own rules for them.
 */
@NullMarked
package org.rollingmatch.core.bind;

import org.jspecify.annotations.NullMarked;
