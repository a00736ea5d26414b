/**
 * Reads a JDBC <i>source</i>, which is a database that Calcite queries, so that its values reach a
 * match unchanged; or refuses the statement where they cannot.
 *
 * <pre>
 * building:  JdbcSources checks keys and types, and notes the columns that decide the match
 * planning:  ExactJdbcRead takes the place of each of Calcite's own readers
 * running:   JdbcRows sends the query and converts its rows
 * </pre>
 *
 * <p>A table's <i>stored order</i> is the order of its row ids. It decides among duplicate master
 * rows, so a master is read in that order unless the clause says KEEP UNIQUE.
 */
@NullMarked
package org.rollingmatch.calcite.source;

import org.jspecify.annotations.NullMarked;
