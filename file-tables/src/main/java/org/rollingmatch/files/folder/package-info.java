/**
 * Describes the files of a folder and the user's settings for them. It reads no file's contents.
 *
 * <pre>
 * "study;encoding=UTF-16;ae.decimal=comma" -- FolderSettings -- FileSettings (one for each table)
 * a path in the folder ---------------------- DataFile, FileVersion
 * </pre>
 *
 * <p>A reader is given a {@code DataFile} and its {@code FileSettings}. A <em>version</em> is the
 * state of a file between two writes; all that is read from a file belongs to one version. {@code
 * FileText} has the decoding and the messages that the readers share.
 */
@NullMarked
package org.rollingmatch.files.folder;

import org.jspecify.annotations.NullMarked;
