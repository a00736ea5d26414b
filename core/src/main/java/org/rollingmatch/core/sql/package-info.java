/** SQL text as the front ends for databases share it: its tokens, and a match written in it. */
@NullMarked
package org.rollingmatch.core.sql;

import org.jspecify.annotations.NullMarked;
