package org.rollingmatch.files.folder;

/**
 * A setting as the user gave it.
 *
 * @param table the table that it names, or empty if it is for the whole folder
 * @param column the column that it names, or empty
 */
record GivenSetting(String table, String column, Setting setting, String value) {
  /** What stands before the equals sign. */
  String key() {
    return (table.isEmpty() ? "" : table + ".") + (column.isEmpty() ? "" : column + ".") + setting;
  }
}
