package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.h2.engine.Constants;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectingTest {
  private static final String SECRET = "s3cr3t";

  /** A driver for some other database, which is H2 in disguise and quotes a URL that it refuses. */
  private static final class OtherDriver extends org.h2.Driver {
    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith("jdbc:other:");
    }

    @Override
    public Connection connect(String url, Properties info) throws SQLException {
      if (!acceptsURL(url)) {
        return null;
      } else if (!url.equals("jdbc:other:db")) {
        throw new SQLException("Cannot parse " + url, "08001", new IllegalArgumentException(url));
      }
      return new MatchConnection(
          Driver.database(new org.h2.Driver().connect("jdbc:h2:mem:", info)));
    }
  }

  @BeforeAll
  static void register() throws SQLException {
    DriverManager.registerDriver(new OtherDriver());
  }

  private static Connection connect(String inner) throws SQLException {
    return new Driver().connect(Driver.PREFIX + inner, new Properties());
  }

  @Test
  void passesThroughToAnotherDatabaseButRefusesTheClause() throws SQLException {
    try (Db db = new Db(connect("other:db"))) {
      assertThat(db.rows("SELECT 'ROLLING MATCH'")).containsExactly("ROLLING MATCH");
      assertThatThrownBy(() -> db.rows("SELECT * FROM a ROLLING MATCH b ROLL t"))
          .hasMessageContainingAll("H2, PostgreSQL and files", "jdbc:rollingmatch:calcite:");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "h2:relative;PASSWORD=" + SECRET,
        "h2:mem:x;password=" + SECRET + ";NO_VALUE",
        "h2:tcp://me:" + SECRET + "@127.0.0.1/db",
        "postgresql://127.0.0.1/too/many?user=me&password=" + SECRET,
        "postgresql://127.0.0.1/db?password=%" + SECRET,
        "postgresql://me:" + SECRET + "@127.0.0.1/db",
        "other:x;pwd=" + SECRET,
        "calcite:model=inline:{schemas: [{jdbcPassword: '" + SECRET + "', oops",
        "other://me:" + SECRET + "@host/db",
        "other://me:p@" + SECRET + "@host/db",
        "files:postgresql://me:" + SECRET + "@127.0.0.1/db",
        "files:db?password=" + SECRET + "//x/",
        "nosuch://host?password=" + SECRET
      })
  void showsNoPassword(String inner) {
    StringWriter shown = new StringWriter();
    Logger log = Logger.getLogger("org.postgresql");
    Handler handler =
        new java.util.logging.StreamHandler() {
          @Override
          public void publish(LogRecord entry) {
            shown.write(new SimpleFormatter().format(entry));
          }
        };
    log.setLevel(Level.ALL);
    log.addHandler(handler);
    try {
      SQLException error = catchThrowableOfType(SQLException.class, () -> connect(inner));
      error.printStackTrace(new java.io.PrintWriter(shown));
      assertThat(error.getSQLState()).isNotNull();
      assertThat(shown.toString()).doesNotContain(SECRET);
    } finally {
      log.removeHandler(handler);
      log.setLevel(null);
    }
  }

  @Test
  void stillUsesAPasswordInTheUrl() throws SQLException {
    String url = Db.newUrl();
    try (Connection first = DriverManager.getConnection(url, "me", "a;b");
        Connection second = DriverManager.getConnection(url + ";PASSWORD=a\\;b;USER=me")) {
      assertThat(second.getMetaData().getURL()).isEqualTo(first.getMetaData().getURL());
      assertThat(
              catchThrowableOfType(
                      SQLException.class, () -> DriverManager.getConnection(url, "me", "no"))
                  .getSQLState())
          .isEqualTo("28000");
    }
  }

  @Test
  @Tag("postgresql")
  void offersTheInnerDriversProperties() throws SQLException {
    assertThat(new Driver().getPropertyInfo(Servers.newPostgreSqlUrl(), null))
        .extracting(property -> property.name)
        .contains("user", "sslmode");
  }

  @ParameterizedTest
  @ValueSource(strings = {"h2:mem:", "files:."})
  void namesAnotherH2OnTheClassPath(String inner) throws Exception {
    try (URLClassLoader loader = withAnotherH2First()) {
      assertThatThrownBy(() -> driverIn(loader).connect(Driver.PREFIX + inner, null))
          .isInstanceOf(SQLException.class)
          .hasMessageContainingAll(
              "needs H2 " + Constants.VERSION, "gives it H2 2.3.232", "other-h2.jar", "Remove");
    }
  }

  @Test
  @Tag("postgresql")
  void matchesOnPostgreSqlBesideAnotherH2() throws Exception {
    try (URLClassLoader loader = withAnotherH2First();
        Db db = new Db(driverIn(loader).connect(Servers.newPostgreSqlUrl(), null))) {
      db.run("CREATE TABLE a AS SELECT 5 t; CREATE TABLE b AS SELECT 4 t, 'x'::text v");
      assertThat(db.rows("SELECT v FROM a ROLLING MATCH b ROLL t")).containsExactly("x");
      assertThatThrownBy(() -> db.rows("SELECT nope FROM a ROLLING MATCH b ROLL t"))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("nope");
    }
  }

  private static URLClassLoader withAnotherH2First() throws IOException {
    String path =
        "target/other-h2.jar" + File.pathSeparator + System.getProperty("java.class.path");
    List<URL> entries = new ArrayList<>();
    for (String entry : path.split(File.pathSeparator)) {
      entries.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static java.sql.Driver driverIn(ClassLoader loader) throws ReflectiveOperationException {
    return (java.sql.Driver)
        loader.loadClass(Driver.class.getName()).getConstructor().newInstance();
  }

  @Test
  void leavesOtherUrlsAlone() throws SQLException {
    assertThat(new Driver().connect("jdbc:h2:mem:", null)).isNull();
    assertThat(new Driver().getPropertyInfo(Db.newUrl(), null)).isEmpty();
  }
}
