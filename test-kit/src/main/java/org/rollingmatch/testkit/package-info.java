/**
 * What every front end is tested with. It is written from the specification and shares no code with
 * the product.
 *
 * <pre>{@code
 * Scenario scenario = Scenario.random(seed, Feature.h2Clause());
 * JdbcCheck.clause(connection, Dialect.H2, scenario);      // through SQL
 * NestedLoop.solve(scenario).verify(answers);              // through anything else
 * SltScript.onClasspath("cases/clause", () -> freshDatabase());
 * }</pre>
 */
@NullMarked
package org.rollingmatch.testkit;

import org.jspecify.annotations.NullMarked;
