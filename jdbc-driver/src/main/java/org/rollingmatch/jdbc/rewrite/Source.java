package org.rollingmatch.jdbc.rewrite;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;

/** A table of a FROM clause under its alias. */
final class Source {
  /** One of its columns. */
  static final class Column {
    final Source source;
    final String name;

    /** What the SQL that now stands for the table calls it, ready to follow the alias. */
    String sql;

    /** Whether its bare name means another column, as after USING. */
    boolean hidden;

    /** Whether {@code *} includes it, as it does not a row id. */
    boolean listed = true;

    Column(Source source, String name) {
      this.source = source;
      this.name = name;
      this.sql = SqlDialect.quote(name);
    }

    String qualified() {
      return SqlDialect.quote(source.alias) + "." + sql;
    }

    /** A select item that gives the column under a label. */
    String as(String label) {
      return qualified()
          + (sql.equals(SqlDialect.quote(label)) ? "" : " AS " + SqlDialect.quote(label));
    }
  }

  final String alias;
  final FromItem.Table table;
  private final Probes probes;
  private @Nullable List<Column> columns;

  /** Whether a match's output now stands for it. */
  boolean served;

  Source(String alias, FromItem.Table table, Probes probes) {
    this.alias = alias;
    this.table = table;
    this.probes = probes;
  }

  /** Its columns, to which a match may add. The database is asked the first time. */
  List<Column> columns() throws SQLException {
    if (columns == null) {
      List<Column> found = new ArrayList<>();
      probes.columns(table.range()).forEach(name -> found.add(new Column(this, name)));
      columns = found;
    }
    return columns;
  }
}
