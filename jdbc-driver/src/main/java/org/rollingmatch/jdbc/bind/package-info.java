/**
 * Resolves the names of one match against the database, and describes the match as a {@code
 * SqlMatch}.
 *
 * <pre>
 * FromItem.Match --> a Relation of FromTables for each side     (NameLookup asks the database)
 *                --> SideResolver: which side each expression reads
 *                --> MatchBinder, OnTerms: keys, roll values, limits and conditions
 *                --> EarlyFilters: what WHERE lets us leave unread
 *                --> MatchOutputs: the columns that the rest of the block names
 *                --> SqlMatch
 * </pre>
 *
 * <p>The database is known only as a {@link MatchTarget}, which takes the {@code SqlMatch} and
 * returns its <i>stand-in</i>: the text that replaces the match in the user's statement. A name is
 * <i>bare</i> if no alias precedes it. Changes to the statement are collected in {@link Edits}. The
 * rules that Calcite's binder follows too are in {@code core.bind}.
 */
@NullMarked
package org.rollingmatch.jdbc.bind;

import org.jspecify.annotations.NullMarked;
