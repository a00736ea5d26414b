package org.rollingmatch.jdbc.server;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;

/** Keys that the server has numbered. A master's key keeps its text, for messages. */
enum RankCell implements CellType {
  TYPE;

  /** A cell. */
  record Ranked(long rank, String text) {}

  /** The cell for the rank in a column of the current row. */
  static @Nullable Ranked read(ResultSet row, int column, String text) throws SQLException {
    long rank = row.getLong(column);
    return row.wasNull() ? null : new Ranked(rank, text);
  }

  @Override
  public ValueKind kind() {
    return ValueKind.OTHER;
  }

  @Override
  public Number number(Object cell) {
    return ((Ranked) cell).rank;
  }

  @Override
  public int compare(Object first, Object second) {
    return Long.compare(((Ranked) first).rank, ((Ranked) second).rank);
  }

  @Override
  public boolean hashes() {
    return true;
  }

  @Override
  public Object hashKey(Object cell) {
    return number(cell);
  }

  @Override
  public byte[] toBytes(Object cell) {
    return JavaCell.STRING.toBytes(number(cell) + " " + text(cell));
  }

  @Override
  public Object fromBytes(byte[] bytes) {
    String both = (String) JavaCell.STRING.fromBytes(bytes);
    int space = both.indexOf(' ');
    return new Ranked(Long.parseLong(both.substring(0, space)), both.substring(space + 1));
  }

  @Override
  public long size(Object cell) {
    return 24 + JavaCell.STRING.size(text(cell));
  }

  @Override
  public String text(Object cell) {
    return ((Ranked) cell).text;
  }
}
