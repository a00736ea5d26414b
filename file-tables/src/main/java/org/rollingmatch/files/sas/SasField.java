package org.rollingmatch.files.sas;

/**
 * A variable as a file's header describes it. Its texts are not yet decoded, and are padded to the
 * width that the file allows them.
 *
 * @param offset the position of its bytes in a row
 */
@SuppressWarnings("ArrayRecordComponent") // Fields are never compared or changed.
record SasField(
    byte[] name, byte[] label, SasFormat format, boolean numeric, int offset, int length) {}
