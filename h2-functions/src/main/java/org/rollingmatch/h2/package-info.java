/** The SQL functions that {@code RUNSCRIPT FROM 'classpath:rolling-match.sql'} installs in H2. */
@NullMarked
package org.rollingmatch.h2;

import org.jspecify.annotations.NullMarked;
