/**
 * Starts the H2 that runs the SQL on a folder, and keeps it within time and memory.
 *
 * <pre>
 * Engine -- TunedCommand -- Execution --+-- KeptIndex    joins into subqueries, functions and the user's tables
 *    |      (H2's plan)                 +-- LargeSelect  sorts, groups and windows on disk
 *    +-- StoreFile  the user's tables
 * </pre>
 *
 * <p>H2 makes every plan and computes every value. An {@code Execution} changes how some parts of
 * the plan get their rows, and undoes that when the rows have been read. Three small classes in
 * H2's own packages open the hooks for this: {@code HookedConnection}, {@code SelectSteps} and
 * {@code SelectStandIn}.
 */
@NullMarked
package org.rollingmatch.files.engine;

import org.jspecify.annotations.NullMarked;
