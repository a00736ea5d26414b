/**
 * Turns the key words of a clause into the core's options, and parses a clause for the JDBC driver.
 *
 * <pre>
 * L ROLLING MATCH M USING (E0) ROLL E1 --> MaskedParser --> ClauseSyntax
 * </pre>
 *
 * <p>The driver cannot parse its database's expressions, so it first replaces each table and each
 * expression with a plain name, its <i>mask</i>. The masked clause is read by the same grammar as
 * Calcite's SQL, without loading a class of Calcite.
 */
@NullMarked
package org.rollingmatch.calcite.syntax;

import org.jspecify.annotations.NullMarked;
