package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.jdbc.syntax.FromItem;

/** A table of a FROM clause under its alias. */
public final class FromTable {
  /** One of its columns. */
  public static final class Column {
    public final FromTable source;
    public final String name;

    /** What the SQL that now stands for the table calls it, ready to follow the alias. */
    String sql;

    /** Whether its bare name means another column, as after USING. */
    public boolean hidden;

    /** Whether {@code *} includes it, as it does not a row id. */
    boolean listed = true;

    Column(FromTable source, String name) {
      this.source = source;
      this.name = name;
      this.sql = SqlDialect.quote(name);
    }

    public String qualified() {
      return SqlDialect.quote(source.alias) + "." + sql;
    }

    /** A select item that gives the column under a label. */
    String as(String label) {
      return qualified()
          + (sql.equals(SqlDialect.quote(label)) ? "" : " AS " + SqlDialect.quote(label));
    }
  }

  public final String alias;

  /** The token that errors about it point at. */
  public final int place;

  /** Its FROM item, unless it is only the alias of a join's USING columns. */
  public final Optional<FromItem.Table> table;

  private final ColumnNames names;
  private @Nullable List<Column> columns;

  /** Whether a match's output now stands for it. */
  public boolean served;

  /** The column that a match's output has for its whole row, if the block needs that. */
  @Nullable Column wholeRow;

  /** Finds out what its columns are called. */
  public interface ColumnNames {
    List<String> get() throws SQLException;
  }

  public FromTable(String alias, int place, Optional<FromItem.Table> table, ColumnNames names) {
    this.alias = alias;
    this.place = place;
    this.table = table;
    this.names = names;
  }

  /** Its columns, to which a match may add. The database is asked the first time. */
  List<Column> columns() throws SQLException {
    if (columns == null) {
      List<Column> found = new ArrayList<>();
      names.get().forEach(name -> found.add(new Column(this, name)));
      found.forEach(column -> column.hidden = table.isEmpty());
      columns = found;
    }
    return columns;
  }

  /** The columns that {@code alias.*} gives. */
  List<Column> listed() throws SQLException {
    return columns().stream().filter(column -> column.listed).toList();
  }
}
