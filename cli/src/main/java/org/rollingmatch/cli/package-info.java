/**
 * The {@code rolling-match} command: it runs SQL through the JDBC driver, from scripts or an
 * interactive shell, and shows the rows or writes them to files.
 *
 * <pre>
 * files, -c or pipe --+                            +--&gt; TextOutput --&gt; TextRows --&gt; Format
 *                     +--&gt; Script --&gt; ScriptRunner -+        ^
 * Shell (keyboard) ---+               |      |     +--&gt; OutputFile --&gt; a typed format's writer
 *                                  RunLog    '--&gt; Exporter ---^
 * </pre>
 *
 * <p>{@code Main} reads the {@code Arguments}, which choose the {@code Session}, the source of the
 * SQL and the {@code Destination} of the rows. Warnings, {@code Progress} and errors go to standard
 * error; {@code Failure} puts an error into words, and {@code Passwords} masks what must not be
 * logged. Only the shell opens the terminal through JLine, which keeps a script's start short.
 */
@NullMarked
package org.rollingmatch.cli;

import org.jspecify.annotations.NullMarked;
