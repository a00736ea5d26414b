/**
 * Makes tables of a folder's files, whatever their format.
 *
 * <pre>
 * a name -- FolderListing -- TableSource -- TableContents --+-- FileFormat -- a TableReader for each file
 *                                                           +-- FolderColumns
 *                                                           +-- UnitedColumn -- Retyping
 * </pre>
 *
 * <p>A table's <em>source</em> is a file, a sheet of a workbook, or a subfolder. Its <em>whole
 * name</em> is that of the file, and its <em>bare name</em> lacks the extension. A <em>folder
 * column</em> takes its values from the names of folders such as {@code day=2024-01-31}.
 */
@NullMarked
package org.rollingmatch.files.source;

import org.jspecify.annotations.NullMarked;
