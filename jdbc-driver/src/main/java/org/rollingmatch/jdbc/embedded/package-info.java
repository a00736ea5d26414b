/**
 * Runs statements with matches on an H2 in this JVM.
 *
 * <pre>
 * ParsedStatement --> each match becomes virtual tables --> H2 runs the rewritten statement
 *                     '--> EmbeddedH2 keeps that plan for later executions
 * </pre>
 */
@NullMarked
package org.rollingmatch.jdbc.embedded;

import org.jspecify.annotations.NullMarked;
