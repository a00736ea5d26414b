/**
 * The command line. Scripts and the shell run statements in the same way; only the shell loads
 * SQLLine, which keeps a script's start short.
 */
@NullMarked
package org.rollingmatch.cli;

import org.jspecify.annotations.NullMarked;
