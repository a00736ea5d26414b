package org.rollingmatch.jdbc;

import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** Empty databases on servers. */
final class Servers {
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static final org.h2.tools.Server H2 = startH2();

  private Servers() {}

  private static org.h2.tools.Server startH2() {
    try {
      return org.h2.tools.Server.createTcpServer("-tcpPort", "0", "-tcpDaemon", "-ifNotExists")
          .start();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static String h2(String database) {
    return "jdbc:rollingmatch:h2:tcp://127.0.0.1:" + H2.getPort() + "/" + database;
  }

  static String newH2Url() {
    return h2("mem:server" + NAMES.incrementAndGet());
  }

  /** Empties the tests' schema, which every URL that this has given shares. */
  static String newPostgreSqlUrl() throws SQLException {
    String url = System.getenv("POSTGRESQL_URL").replace("jdbc:", Driver.PREFIX);
    try (Db db = Db.open(url)) {
      db.run("DROP SCHEMA IF EXISTS rolling_match_test CASCADE; CREATE SCHEMA rolling_match_test");
    }
    return url + (url.contains("?") ? "&" : "?") + "currentSchema=rolling_match_test";
  }
}
