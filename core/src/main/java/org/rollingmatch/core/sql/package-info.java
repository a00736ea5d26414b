/**
 * SQL text as the front ends for databases share it: its tokens, and a match written in it.
 *
 * <pre>
 * text --> SqlLexer, by the rules of a SqlDialect --> Tokens --> TokenList, which pairs the brackets
 * </pre>
 *
 * <p>A part of a statement is a {@link TokenRange}. A front end that has found the parts of a match
 * hands them on as a {@link SqlMatch}, which {@link SqlPlanner} turns into the operator's plan.
 */
@NullMarked
package org.rollingmatch.core.sql;

import org.jspecify.annotations.NullMarked;
