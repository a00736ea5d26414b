package org.rollingmatch.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.jdbc.rewrite.MatchText;

/**
 * The parameters of a statement with a match, kept as the calls that set them, since the inner
 * statements that need them are made later.
 */
record Parameters(Map<Integer, Setter> setters) {
  static final Parameters NONE = new Parameters(Map.of());

  /** One call of a setter, which can be made at any index. */
  interface Setter {
    void set(PreparedStatement statement, int index) throws SQLException;
  }

  Parameters {
    setters = Map.copyOf(setters);
  }

  void checkComplete(MatchText text) throws SQLException {
    for (int index = 1; index <= text.parameterCount(); index++) {
      if (!setters.containsKey(index)) {
        throw new SQLException("Parameter " + index + " has no value. Set it first.", "07001");
      }
    }
  }

  /** A value that stays as it is now, whatever the caller does to theirs. */
  @SuppressWarnings({"unchecked", "JavaUtilDate"}) // A clone has its original's class.
  static <T extends @Nullable Object> T copy(T value) {
    if (value instanceof java.util.Date date) {
      return (T) date.clone();
    } else if (value instanceof Object[] array) {
      return (T) array.clone();
    }
    return value instanceof byte[] bytes ? (T) bytes.clone() : value;
  }
}
