/** The syntax of the clause. The parsers in the packages below are generated from one grammar. */
@NullMarked
package org.rollingmatch.calcite.grammar;

import org.jspecify.annotations.NullMarked;
