/** Starts the H2 that runs the SQL on a folder, and keeps it within time and memory. */
@NullMarked
package org.rollingmatch.files.engine;

import org.jspecify.annotations.NullMarked;
