/**
 * The {@code rolling-match} command: it runs SQL through the JDBC driver, from a script or an
 * interactive shell, and writes the rows as a table or as CSV.
 *
 * <pre>
 * file, -c or pipe --+
 *                    +--&gt; Script --&gt; ScriptRunner --&gt; TextRows --&gt; Format --&gt; standard output
 * Shell (keyboard) --+    splits     runs by JDBC     as text      table      or OutputFile
 *                                                                  or CSV
 * </pre>
 *
 * <p>{@code Main} reads the {@code Arguments}, which choose the database, the source of the SQL and
 * the destination of the rows. Rows stream through, a batch at most at a time. Warnings, {@code
 * Progress} and errors go to standard error; {@code Failure} puts an error into words, and {@code
 * Passwords} masks what must not be logged. Only the shell opens the terminal through JLine, which
 * keeps a script's start short.
 */
@NullMarked
package org.rollingmatch.cli;

import org.jspecify.annotations.NullMarked;
