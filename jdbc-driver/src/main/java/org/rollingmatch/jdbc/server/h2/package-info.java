/**
 * The dialect of an H2 server.
 *
 * <pre>
 * inputs --H2's own values--> operator --session variables--> the user's statement
 *                                                 |                ^
 *                                                 +--> parameters -+  if IN reads the match
 *                                                 +--> key table --+  if a join searches it
 * </pre>
 */
@NullMarked
package org.rollingmatch.jdbc.server.h2;

import org.jspecify.annotations.NullMarked;
