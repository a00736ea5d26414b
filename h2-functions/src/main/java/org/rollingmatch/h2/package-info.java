/**
 * The match inside H2. This package holds the SQL functions that {@code RUNSCRIPT FROM
 * 'classpath:rolling-match.sql'} installs; nothing below it is for users to call.
 *
 * <pre>
 * ROLLING_MATCH(...) --> function --+--> match --> the operator, on H2's own values
 * the driver's clause --> table ----'
 * </pre>
 *
 * <p>Each package uses only those before it: {@code internal}, {@code type}, {@code match}, {@code
 * function}, {@code table}. One binary runs the function on H2 2.2.224 and later, so all that it
 * uses keeps to methods whose signatures have not changed since. {@code table} is only for the
 * driver, which brings its own H2.
 */
@NullMarked
package org.rollingmatch.h2;

import org.jspecify.annotations.NullMarked;
