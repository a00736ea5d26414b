/**
 * Reads Parquet files with Apache Parquet's library, without Hadoop or native code.
 *
 * <pre>
 * footer -- ParquetColumn (the SQL type and converter of each field)
 *                 |
 * pages --- ParquetCodecs -- ParquetReader -- SegmentBuilder -- ColumnLoad
 * </pre>
 *
 * <p>Opening a file reads only its footer. A pass reads only the pages of the columns that it
 * loads.
 */
@NullMarked
package org.rollingmatch.files.parquet;

import org.jspecify.annotations.NullMarked;
