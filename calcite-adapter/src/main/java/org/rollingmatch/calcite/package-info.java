/**
 * The match as a part of Apache Calcite: the classes that users call, and the steps from SQL to a
 * plan.
 *
 * <pre>
 * SQL --> parser (calcite.grammar) --> SqlRollingMatch
 *     --> RollingMatchValidator: ClauseBinder resolves names and types --> BoundClause
 *     --> RollingMatchConverter: RollingMatchBuilder --> LogicalRollingMatch (calcite.rel)
 *     --> RollingMatchRules, RollingMatchTrimmer, RollingMatchMetadata --> physical plan
 * </pre>
 *
 * <p>{@link CalciteConnections} opens a connection with all of these in place. A program that has
 * no SQL starts at {@link RollingMatchBuilder}. What the terms of a clause mean is decided in
 * {@code core.bind}, which the JDBC driver uses too.
 *
 * <p>The packages below, each of which uses only those before it, are {@code syntax}, {@code
 * source}, {@code runtime}, {@code rel} and {@code host}. Their classes are public for one another,
 * for the driver and for generated code, not for users.
 */
@NullMarked
package org.rollingmatch.calcite;

import org.jspecify.annotations.NullMarked;
