package org.rollingmatch.jdbc.backend;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.Array;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/**
 * The parameters of a statement with a match, kept as the calls that set them, since the inner
 * statements that need them are made later.
 */
public record Parameters(Map<Integer, Setter> setters) {
  public static final Parameters NONE = new Parameters(Map.of());

  /** One call of a setter, which can be made at any index. */
  public interface Setter {
    void set(PreparedStatement statement, int index) throws SQLException;
  }

  public Parameters {
    setters = Map.copyOf(setters);
  }

  public void checkComplete(ParsedStatement text) throws SQLException {
    for (int index = 1; index <= text.parameterCount(); index++) {
      if (!setters.containsKey(index)) {
        throw new SQLException("Parameter " + index + " has no value. Set it first.", "07001");
      }
    }
  }

  /**
   * A value that can be set any number of times. A stream is read now.
   *
   * @param length how much of a stream to read; if negative, all
   */
  @SuppressWarnings("unchecked") // Setters take any InputStream or Reader.
  public static <T extends @Nullable Object> Supplier<T> keep(T value, long length)
      throws SQLException {
    int most = length < 0 ? Integer.MAX_VALUE : (int) Math.min(length, Integer.MAX_VALUE);
    try {
      if (value instanceof InputStream stream) {
        byte[] bytes = stream.readNBytes(most);
        return () -> (T) new ByteArrayInputStream(bytes);
      } else if (value instanceof Reader reader) {
        String text = read(reader, most);
        return () -> (T) new StringReader(text);
      }
    } catch (IOException e) {
      throw new SQLException("A parameter's stream cannot be read: " + e.getMessage(), "58030", e);
    }
    T copy = copy(value);
    return () -> copy;
  }

  private static String read(Reader reader, int most) throws IOException {
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[1 << 13];
    for (int read = 0; read >= 0 && text.length() < most; ) {
      read = reader.read(buffer, 0, Math.min(buffer.length, most - text.length()));
      text.append(buffer, 0, Math.max(read, 0));
    }
    return text.toString();
  }

  /** A value that stays as it is now, whatever the caller does to theirs. */
  @SuppressWarnings({"unchecked", "JavaUtilDate"}) // A copy has its original's class.
  public static <T extends @Nullable Object> T copy(T value) {
    if (value instanceof Object[] array) {
      Object[] copy = array.clone();
      Arrays.setAll(copy, i -> copy(array[i]));
      return (T) copy;
    } else if (value != null && value.getClass().isArray()) {
      int length = Array.getLength(value);
      Object copy = Array.newInstance(value.getClass().getComponentType(), length);
      System.arraycopy(value, 0, copy, 0, length);
      return (T) copy;
    } else if (value instanceof java.util.Date date) {
      return (T) date.clone();
    }
    return value instanceof Calendar calendar ? (T) calendar.clone() : value;
  }
}
