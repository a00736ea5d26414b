package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.rollingmatch.core.bind.StarLabels;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * Chooses the columns that a match must output, and their names.
 *
 * <p>A bare USING or ROLL name must mean the left column, yet {@code b.time} must still work. If
 * the block uses such a name bare, the master's column gets an internal name, and each {@code
 * b.time} is edited to it; the database then resolves every name by its own rules.
 */
public final class MatchOutputs {
  private final TokenList text;
  private final Edits edits;
  private final NameLookup lookup;
  private final WholeRows wholeRows;
  private final SideResolver resolver;
  private final ColumnReferences references;
  private final List<SqlMatch.Output> outputs = new ArrayList<>();

  public MatchOutputs(BlockContext context, SideResolver resolver, ColumnReferences references) {
    this.text = context.text();
    this.edits = context.edits();
    this.lookup = context.lookup();
    this.wholeRows = new WholeRows(context, references);
    this.resolver = resolver;
    this.references = references;
  }

  public List<SqlMatch.Output> outputs() {
    return outputs;
  }

  /** Adds the columns of both sides that the block names. */
  public void addInputs() throws SQLException {
    resolver.shared().forEach(column -> column.master().hidden = true);
    for (FromTable table : resolver.left().tables()) {
      add(table, SqlMatch.Origin.LEFT, resolver.leftFrom());
    }
    for (FromTable table : resolver.master().tables()) {
      add(table, SqlMatch.Origin.MASTER, resolver.masterFrom());
    }
  }

  private void add(FromTable table, SqlMatch.Origin origin, String from) throws SQLException {
    addColumnsBeyondStar(table, from);
    List<String> fields = new ArrayList<>();
    for (FromTable.Column column : references.needed(table)) {
      boolean internal = !column.inStar || (column.hidden && references.bare(column.name));
      String name = internal ? InternalNames.from(column.name) : column.name;
      outputs.add(new SqlMatch.Output(table.alias, name, origin, column.qualified()));
      rename(column, name);
      if (column.inStar) {
        fields.add(name);
      }
    }
    wholeRows.output(table, origin, fields).ifPresent(outputs::add);
    for (int token : references.after(table)) {
      // Drops the schema from schema.table.column: a stand-in is in no schema of the user's.
      if (text.is(token - 3, ".") && text.get(token - 4).isName()) {
        edits.replace(
            new TokenRange(text.is(token - 5, ".") ? token - 6 : token - 4, token - 2), "");
      }
    }
    table.hasStandIn = true;
  }

  /** Adds what {@code *} omits but the block names after the alias: row ids, invisible columns. */
  private void addColumnsBeyondStar(FromTable table, String from) throws SQLException {
    for (int token : references.after(table)) {
      if (!table.hasStandIn && text.get(token).isName() && !has(table, text.name(token))) {
        FromTable.Column column = new FromTable.Column(table, text.name(token));
        column.sql = text.get(token).text();
        column.inStar = false;
        if (lookup.failure(resolver.with(), column.qualified(), from).isEmpty()) {
          table.columns().add(column);
        }
      }
    }
  }

  private boolean has(FromTable table, String name) throws SQLException {
    return table.columns().stream().anyMatch(column -> text.dialect().same(column.name, name));
  }

  /** Gives a column the name of its output, and edits each {@code alias.column} to agree. */
  private void rename(FromTable.Column column, String name) {
    String sql = SqlDialect.quote(name);
    if (!sql.equals(column.sql)) {
      column.sql = sql;
      for (int token : references.of(column)) {
        edits.replaceWithInternal(TokenRange.at(token), sql);
      }
    }
  }

  /** Adds the computed columns to the master's last table, and returns them. */
  public List<Relation.StarItem> addComputed(List<ComputedColumn> computed, int clauseToken)
      throws SQLException {
    FromTable table = resolver.master().tables().get(resolver.master().tables().size() - 1);
    List<Relation.StarItem> added = new ArrayList<>();
    for (ComputedColumn each : computed) {
      String name = text.dialect().fold(each.name());
      FromTable.Column column = new FromTable.Column(table, name);
      boolean taken = has(table, name);
      if (taken && (references.bare(name) || !references.of(column).isEmpty())) {
        throw text.at(clauseToken, StarLabels.computedNameIsTaken(name));
      }
      String outputName = taken ? InternalNames.from(name) : name;
      column.sql = SqlDialect.quote(outputName);
      table.columns().add(column);
      outputs.add(new SqlMatch.Output(table.alias, outputName, each));
      added.add(new Relation.StarItem(table, column, name));
    }
    return added;
  }
}
