package org.rollingmatch.jdbc.embedded;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.FileDatabase;

/** The files of a folder, as the tables of an embedded H2. */
public final class FolderDatabase extends EmbeddedH2 {
  private final FileDatabase files;
  private final String location;

  private FolderDatabase(FileDatabase files, String location) {
    super((JdbcConnection) files.connection());
    this.files = files;
    this.location = location;
  }

  public static FolderDatabase open(String location, Properties properties) throws SQLException {
    return new FolderDatabase(FileDatabase.open(location, properties), location);
  }

  @Override
  public void beforeStatement(String sql) throws SQLException {
    super.beforeStatement(sql);
    files.refresh(sql);
  }

  @Override
  public void beforeMetadata(String method, @Nullable Object @Nullable [] arguments)
      throws SQLException {
    super.beforeMetadata(method, arguments);
    files.refreshForMetadata(method, arguments);
  }

  @Override
  public void cancelFetch() {
    files.cancel();
    super.cancelFetch();
  }

  @Override
  public List<String> takeWarnings() {
    return files.takeWarnings();
  }

  @Override
  public List<String> warningsOfFailure() {
    return files.warningsOfFailure();
  }

  /** Looking for a first row reads it now, so that its errors and warnings are not late. */
  @Override
  public void afterExecution(Statement statement) throws SQLException {
    ResultSet rows = statement.getResultSet();
    if (rows != null) {
      rows.isBeforeFirst();
    }
  }

  @Override
  public String url() {
    return "files:" + location;
  }

  @Override
  public void close() throws SQLException {
    try (files) {
      super.close();
    }
  }
}
