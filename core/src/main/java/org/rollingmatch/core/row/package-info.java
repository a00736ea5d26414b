/**
 * Rows as objects: how they arrive, sort and go to disk.
 *
 * <pre>
 * RowSource (a front end's cells) --RowLayout--> RowStream --> ExternalSorter --> RowStream
 *                                                                  '--RowCodec--> SpilledRows
 * </pre>
 */
@NullMarked
package org.rollingmatch.core.row;

import org.jspecify.annotations.NullMarked;
