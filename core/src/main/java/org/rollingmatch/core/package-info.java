/**
 * The match operator, free of any SQL engine. This package holds the words that all others share:
 * the options of a match, its errors and its statuses.
 *
 * <pre>
 * options, types --> plan --> operator --+--> columnar --+--> result, read through a cursor
 * rows of both inputs ----------^        '--> scan ------'
 * </pre>
 *
 * <p>Each package uses only those before it: {@code type}, {@code plan}, {@code memory}, {@code
 * row}, {@code rule}, {@code window}, {@code scan}, {@code columnar}, {@code operator}, {@code
 * sql}, {@code function}, {@code bind}. The glossary is in docs/architecture.md.
 */
@NullMarked
package org.rollingmatch.core;

import org.jspecify.annotations.NullMarked;
