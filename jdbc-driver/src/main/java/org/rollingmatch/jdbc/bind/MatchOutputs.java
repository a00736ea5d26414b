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
 * Chooses the columns that a match must deliver, and their names.
 *
 * <p>A bare USING or ROLL name must mean the left column, yet {@code b.time} must still work. If
 * the block uses such a name bare, the master's column gets an internal name, and each {@code
 * b.time} is edited to it; the database then resolves every name by its own rules.
 */
public final class MatchOutputs {
  private final TokenList text;
  private final Edits edits;
  private final NameLookup probes;
  private final WholeRows wholeRows;
  private final SideResolver sides;
  private final ColumnReferences mentions;
  private final List<SqlMatch.Output> outputs = new ArrayList<>();

  public MatchOutputs(BlockContext context, SideResolver sides, ColumnReferences mentions) {
    this.text = context.text();
    this.edits = context.edits();
    this.probes = context.probes();
    this.wholeRows = new WholeRows(context, mentions);
    this.sides = sides;
    this.mentions = mentions;
  }

  public List<SqlMatch.Output> outputs() {
    return outputs;
  }

  /** Adds the columns of both sides that the block names. */
  public void addInputs() throws SQLException {
    sides.shared().forEach(column -> column.master().hidden = true);
    for (FromTable source : sides.left().sources()) {
      add(source, SqlMatch.Origin.LEFT, sides.leftFrom());
    }
    for (FromTable source : sides.master().sources()) {
      add(source, SqlMatch.Origin.MASTER, sides.masterFrom());
    }
  }

  private void add(FromTable source, SqlMatch.Origin origin, String from) throws SQLException {
    addUnlisted(source, from);
    List<String> fields = new ArrayList<>();
    for (FromTable.Column column : mentions.needed(source)) {
      boolean internal = !column.listed || (column.hidden && mentions.bare(column.name));
      String name = internal ? InternalNames.from(column.name) : column.name;
      outputs.add(new SqlMatch.Output(source.alias, name, origin, column.qualified()));
      rename(column, name);
      if (column.listed) {
        fields.add(name);
      }
    }
    wholeRows.output(source, origin, fields).ifPresent(outputs::add);
    for (int token : mentions.after(source)) {
      // The match's table is in no schema of the user's.
      if (text.is(token - 3, ".") && text.get(token - 4).isName()) {
        edits.replace(
            new TokenRange(text.is(token - 5, ".") ? token - 6 : token - 4, token - 2), "");
      }
    }
    source.served = true;
  }

  /** Adds what {@code *} omits but the block names after the alias: row ids, invisible columns. */
  private void addUnlisted(FromTable source, String from) throws SQLException {
    for (int token : mentions.after(source)) {
      if (!source.served && text.get(token).isName() && !has(source, text.name(token))) {
        FromTable.Column column = new FromTable.Column(source, text.name(token));
        column.sql = text.get(token).text();
        column.listed = false;
        if (probes.failure(sides.with(), column.qualified(), from).isEmpty()) {
          source.columns().add(column);
        }
      }
    }
  }

  private boolean has(FromTable source, String name) throws SQLException {
    return source.columns().stream().anyMatch(column -> text.dialect().same(column.name, name));
  }

  private void rename(FromTable.Column column, String name) {
    String sql = SqlDialect.quote(name);
    if (!sql.equals(column.sql)) {
      column.sql = sql;
      for (int token : mentions.of(column)) {
        edits.replaceWithInternal(TokenRange.at(token), sql);
      }
    }
  }

  /** Adds the computed columns to the master's last table, and returns them. */
  public List<Relation.StarItem> addComputed(List<ComputedColumn> computed, int clauseToken)
      throws SQLException {
    FromTable source = sides.master().sources().get(sides.master().sources().size() - 1);
    List<Relation.StarItem> added = new ArrayList<>();
    for (ComputedColumn each : computed) {
      String name = text.dialect().fold(each.name());
      FromTable.Column column = new FromTable.Column(source, name);
      boolean taken = has(source, name);
      if (taken && (mentions.bare(name) || !mentions.of(column).isEmpty())) {
        throw text.at(clauseToken, StarLabels.computedNameIsTaken(name));
      }
      String served = taken ? InternalNames.from(name) : name;
      column.sql = SqlDialect.quote(served);
      source.columns().add(column);
      outputs.add(new SqlMatch.Output(source.alias, served, each));
      added.add(new Relation.StarItem(source, column, name));
    }
    return added;
  }
}
