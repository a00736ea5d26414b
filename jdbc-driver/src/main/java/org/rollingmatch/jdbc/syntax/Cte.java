package org.rollingmatch.jdbc.syntax;

import org.rollingmatch.core.sql.TokenRange;

/**
 * A common table expression.
 *
 * @param range from its name to the end of its definition
 * @param body the parenthesis that opens its body
 * @param scope where its name means it
 */
public record Cte(TokenRange range, int body, boolean recursive, TokenRange scope) {}
