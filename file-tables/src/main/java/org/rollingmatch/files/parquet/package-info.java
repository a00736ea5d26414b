/**
 * Reads and writes Parquet files with the structures and decoders of Apache Parquet's library,
 * without Hadoop or native code.
 *
 * <pre>
 * Footer -- ParquetColumn (the SQL type of each field, and its Conversion)
 *                 |
 * ChunkPages -- ParquetCodecs -- ChunkReader (Runs) -- SegmentBuilder -- ColumnLoad
 *
 * ExportTable -- StoredType -- ChunkWriter (TextDictionary) -- ParquetWriter
 * </pre>
 *
 * <p>Opening a file reads only its footer. A pass reads only the pages of the columns that it
 * loads, one page at a time. The library's own file reader is not used: it finds columns by name,
 * allocates whatever a page claims, and is slow to open a file. Its writer takes a row at a time,
 * on one thread.
 */
@NullMarked
package org.rollingmatch.files.parquet;

import org.jspecify.annotations.NullMarked;
