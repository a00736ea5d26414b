/** Rows as text: each value's spelling, and the table and delimited formats. */
@NullMarked
package org.rollingmatch.cli.text;

import org.jspecify.annotations.NullMarked;
