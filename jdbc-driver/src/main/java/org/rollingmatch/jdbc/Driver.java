package org.rollingmatch.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Collections;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.logging.Logger;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.CalciteConnections;
import org.rollingmatch.h2.internal.H2Version;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.OtherDatabase;
import org.rollingmatch.jdbc.embedded.EmbeddedH2;
import org.rollingmatch.jdbc.folder.FolderDatabase;
import org.rollingmatch.jdbc.server.ServerDatabase;
import org.rollingmatch.jdbc.server.h2.H2Server;
import org.rollingmatch.jdbc.server.postgresql.PostgreSql;

/** The driver for {@code jdbc:rollingmatch:} URLs. */
public final class Driver implements java.sql.Driver {
  public static final String PREFIX = Database.URL_PREFIX;
  private static final String FILES = "jdbc:files:";

  static {
    try {
      DriverManager.registerDriver(new Driver());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Makes a driver. Loading the class has registered one. */
  public Driver() {}

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return url != null && url.startsWith(PREFIX);
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Properties properties = info == null ? new Properties() : info;
    String inner = innerUrl(url);
    InnerUrl safe = InnerUrl.of(url, info);
    try {
      if (inner.startsWith(FILES)) {
        H2Version.check();
        return new MatchConnection(
            FolderDatabase.open(inner.substring(FILES.length()), properties));
      }
      if (inner.startsWith("jdbc:calcite:")) {
        return CalciteConnections.open(inner, properties);
      }
      Connection connection = innerDriver(safe).connect(safe.url(), safe.properties());
      return new MatchConnection(database(connection));
    } catch (SQLException e) {
      throw safe.conceal(e);
    }
  }

  /** The kind of database behind an inner driver's connection. */
  static Database database(Connection connection) {
    if (connection instanceof JdbcConnection h2) {
      return h2.getSession() instanceof SessionLocal
          ? new EmbeddedH2(h2)
          : new ServerDatabase(new H2Server(h2));
    } else if (connection.getClass().getName().equals("org.postgresql.jdbc.PgConnection")) {
      return new ServerDatabase(new PostgreSql(connection));
    }
    return new OtherDatabase(connection);
  }

  private static String innerUrl(String url) {
    return "jdbc:" + url.substring(PREFIX.length());
  }

  /**
   * Looks beside our jar first. Tools load drivers in a class loader of their own, and {@link
   * DriverManager} does not look there.
   */
  private static java.sql.Driver innerDriver(InnerUrl inner) throws SQLException {
    String url = inner.url();
    if (url.startsWith("jdbc:h2:")) {
      H2Version.check();
      return new org.h2.Driver();
    }
    for (java.sql.Driver driver :
        ServiceLoader.load(java.sql.Driver.class, Driver.class.getClassLoader())) {
      if (takes(driver, url)) {
        return driver;
      }
    }
    for (java.sql.Driver driver : Collections.list(DriverManager.getDrivers())) {
      if (takes(driver, url)) {
        return driver;
      }
    }
    throw new SQLException(
        "No JDBC driver takes "
            + inner
            + " URLs. Put that database's driver beside ours, or check the URL: it starts with "
            + PREFIX
            + " and then h2:, postgresql:, files: or calcite:.",
        "08001");
  }

  /** PostgreSQL's driver logs the URLs that it turns down, with any password in them. */
  private static boolean takes(java.sql.Driver driver, String url) throws SQLException {
    boolean postgres = driver.getClass().getName().equals("org.postgresql.Driver");
    return (!postgres || url.startsWith("jdbc:postgresql:")) && driver.acceptsURL(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    if (!acceptsURL(url) || innerUrl(url).startsWith(FILES)) {
      return new DriverPropertyInfo[0];
    }
    InnerUrl inner = InnerUrl.of(url, info);
    return innerDriver(inner).getPropertyInfo(inner.url(), inner.properties());
  }

  @Override
  public int getMajorVersion() {
    return 0;
  }

  @Override
  public int getMinorVersion() {
    return 1;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("The driver logs nothing.", "0A000");
  }
}
