package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.jdbc.syntax.FromItem;

/**
 * A table, view or subquery of a FROM clause, under its alias. It is updated as matches are
 * replaced, so that it always says how the rewritten SQL names its columns.
 */
public final class FromTable {
  /** One of its columns. */
  public static final class Column {
    public final FromTable table;
    public final String name;

    /**
     * Its quoted name in the rewritten SQL, which is an internal name if a stand-in had to rename
     * it.
     */
    String sql;

    /** Whether its bare name means another column, as after USING. */
    public boolean hidden;

    /** Whether {@code *} includes it, as it does not a row id. */
    boolean inStar = true;

    Column(FromTable table, String name) {
      this.table = table;
      this.name = name;
      this.sql = SqlDialect.quote(name);
    }

    public String qualified() {
      return SqlDialect.quote(table.alias) + "." + sql;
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

  /** Its FROM item, unless it only holds a join's USING columns. */
  public final Optional<FromItem.Table> item;

  private final ColumnNames names;
  private @Nullable List<Column> columns;

  /**
   * Whether it is an input of a match that has been replaced, and so is now read from the stand-in.
   */
  public boolean hasStandIn;

  /**
   * Whether it is no table of the user's, but holds the merged USING columns of a RIGHT or FULL
   * match.
   */
  boolean merged;

  /** The stand-in's column for its whole row, if the block needs one. See {@link WholeRows}. */
  @Nullable Column wholeRow;

  /** Finds out what its columns are called. */
  public interface ColumnNames {
    List<String> get() throws SQLException;
  }

  public FromTable(String alias, int place, Optional<FromItem.Table> item, ColumnNames names) {
    this.alias = alias;
    this.place = place;
    this.item = item;
    this.names = names;
  }

  /** Its columns, to which a match may add. The database is asked the first time. */
  List<Column> columns() throws SQLException {
    if (columns == null) {
      List<Column> found = new ArrayList<>();
      names.get().forEach(name -> found.add(new Column(this, name)));
      found.forEach(column -> column.hidden = item.isEmpty());
      columns = found;
    }
    return columns;
  }

  /** The columns that {@code alias.*} gives. */
  List<Column> starColumns() throws SQLException {
    return columns().stream().filter(column -> column.inStar).toList();
  }
}
