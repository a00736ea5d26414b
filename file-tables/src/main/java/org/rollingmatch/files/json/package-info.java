/**
 * Reads and writes CDISC Dataset-JSON 1.1, as one object or with a row on each line. No other JSON
 * is read.
 *
 * <pre>
 * JsonSource -+- Header (the attributes, in any order) -- JsonColumn (type and conversion)
 *             |                                               |
 *             +- JsonRows --------------------------- DatasetJsonReader -- ColumnLoad
 * </pre>
 *
 * <p>Opening a file reads all its rows once, to count them and to learn how wide its numbers are.
 * Each load reads them again. Only one value is held at a time.
 */
@NullMarked
package org.rollingmatch.files.json;

import org.jspecify.annotations.NullMarked;
