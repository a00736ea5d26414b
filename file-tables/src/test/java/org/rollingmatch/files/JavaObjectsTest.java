package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No statement on a folder makes Java deserialize a class. */
class JavaObjectsTest {
  private static final AtomicInteger READS = new AtomicInteger();

  /** Counts the times that it is deserialized. */
  private static final class Witness implements Serializable {
    private static final long serialVersionUID = 1;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      READS.incrementAndGet();
    }
  }

  private interface Getter {
    Object get(ResultSet row) throws SQLException;
  }

  private record Way(String expression, Getter getter) {}

  @TempDir Path path;

  static Stream<Way> ways() {
    return Stream.of(
        new Way("%s", row -> row.getObject(1)),
        new Way("%s", row -> row.getObject(1, Object.class)),
        new Way("%s", row -> row.getObject(1, Witness.class)),
        new Way("%s", row -> row.getObject(1, Serializable.class)),
        new Way("ARRAY[%s]", row -> row.getArray(1).getArray()),
        new Way("ARRAY[%s]", row -> row.getObject(1, Witness[].class)),
        new Way("ARRAY[ARRAY[%s]]", row -> row.getObject(1, Object[][].class)),
        new Way("ARRAY[%s]", row -> first(row.getArray(1).getResultSet()).getObject(2)),
        new Way("ROW(1, %s)", row -> first((ResultSet) row.getObject(1)).getObject(2)));
  }

  @ParameterizedTest
  @MethodSource("ways")
  void aWayThatDeserializesOnPlainH2IsRefused(Way way) throws Exception {
    String sql = "SELECT " + way.expression().formatted(javaObject());
    READS.set(0);
    try (Connection plain = DriverManager.getConnection("jdbc:h2:mem:")) {
      way.getter().get(firstRow(plain, sql));
    }
    assertThat(READS.getAndSet(0)).isPositive();
    try (Folder folder = new Folder(path, "")) {
      ResultSet row = firstRow(folder.database.connection(), sql);
      assertThatThrownBy(() -> way.getter().get(row))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("CAST it to VARBINARY");
    }
    assertThat(READS).hasValue(0);
  }

  @Test
  void theBytesCanBeReadAndNoObjectCanBeGiven() throws Exception {
    try (Folder folder = new Folder(path, "");
        PreparedStatement statement = folder.database.connection().prepareStatement("SELECT ?")) {
      assertThat(firstRow(folder.database.connection(), "SELECT " + javaObject()).getBytes(1))
          .isEqualTo(serialized());
      assertThatThrownBy(() -> statement.setObject(1, new Witness()))
          .hasMessageContaining("takes no Java objects");
    }
  }

  private static String javaObject() throws IOException {
    return "CAST(X'" + HexFormat.of().formatHex(serialized()) + "' AS JAVA_OBJECT)";
  }

  private static byte[] serialized() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(new Witness());
    }
    return bytes.toByteArray();
  }

  private static ResultSet firstRow(Connection connection, String sql) throws SQLException {
    return first(connection.createStatement().executeQuery(sql));
  }

  private static ResultSet first(ResultSet rows) throws SQLException {
    assertThat(rows.next()).isTrue();
    return rows;
  }
}
