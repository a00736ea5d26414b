package org.rollingmatch.jdbc.bind;

import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.bind.SharedName;
import org.rollingmatch.core.bind.StarLabels;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.FromItem;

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
  private final MatchOptions options;
  private final List<TokenRange> pairTests;

  /**
   * The names that are resolved against the match's output: those outside it, and in its pair
   * tests.
   */
  private final ColumnReferences references;

  private final ColumnReferences outside;
  private final ColumnReferences inPairTests;
  private final List<SqlMatch.Output> outputs = new ArrayList<>();

  /** For each left column of USING, the merged column that takes its place. */
  private final Map<FromTable.Column, FromTable.Column> merged = new LinkedHashMap<>();

  public MatchOutputs(
      BlockContext context, FromItem.Match match, SideResolver resolver, MatchBinder binder) {
    this.text = context.text();
    this.edits = context.edits();
    this.lookup = context.lookup();
    this.resolver = resolver;
    this.options = binder.options();
    this.pairTests = binder.pairTests();
    int[] around =
        context.block().range().tokens().filter(i -> !match.range().contains(i)).toArray();
    int[] within = pairTests.stream().flatMapToInt(TokenRange::tokens).toArray();
    this.references =
        new ColumnReferences(context, IntStream.concat(IntStream.of(around), IntStream.of(within)));
    this.outside =
        options.givesMasterColumns()
            ? references
            : new ColumnReferences(context, IntStream.of(around));
    this.inPairTests =
        options.givesMasterColumns()
            ? references
            : new ColumnReferences(context, IntStream.of(within));
    this.wholeRows = new WholeRows(context, references);
  }

  public List<SqlMatch.Output> outputs() {
    return outputs;
  }

  /** The tables of the stand-in. The master's come last. */
  public List<FromTable> tables() {
    List<FromTable> added =
        merged.values().stream().map(column -> column.table).distinct().toList();
    return Relation.concat(
        resolver.left().tables(), Relation.concat(added, resolver.master().tables()));
  }

  /** What {@code *} gives in the place of a left column. */
  public Relation.StarItem inPlaceOf(Relation.StarItem left) {
    FromTable.Column column = merged.get(left.column());
    return column == null ? left : new Relation.StarItem(column.table, column, left.label());
  }

  /** Adds the columns of both sides that the block names. */
  public void addInputs() throws SQLException {
    boolean namesChange = options.join().addsUnusedRows() || !options.givesMasterColumns();
    Map<Integer, FromTable.Column> bare = namesChange ? resolver.bareColumns(pairTests) : Map.of();
    resolver.shared().forEach(column -> column.master().hidden = true);
    if (options.join().addsUnusedRows()) {
      mergeUsingColumns();
    }
    for (FromTable table : resolver.left().tables()) {
      add(table, SqlMatch.Origin.LEFT, resolver.leftFrom());
    }
    for (FromTable table : resolver.master().tables()) {
      if (options.givesMasterColumns()) {
        add(table, SqlMatch.Origin.MASTER, resolver.masterFrom());
      } else {
        addForPairTests(table);
      }
    }
    // The pair tests run on the stand-in, where these names would mean other columns.
    bare.forEach((token, column) -> edits.replace(TokenRange.at(token), column.qualified()));
  }

  /** From here on a bare USING name means a column of a further table, and no longer the left's. */
  private void mergeUsingColumns() throws SQLException {
    FromTable table =
        new FromTable(
            InternalNames.from(""),
            resolver.left().tables().get(0).place,
            Optional.empty(),
            List::of);
    table.merged = true;
    table.hasStandIn = true;
    for (SideResolver.Shared key : resolver.shared()) {
      if (key.namedIn() == SharedName.USING && !merged.containsKey(key.left())) {
        FromTable.Column column = new FromTable.Column(table, key.left().name);
        table.columns().add(column);
        key.left().hidden = true;
        merged.put(key.left(), column);
        if (references.needed(table).contains(column)) {
          outputs.add(
              new SqlMatch.Output(
                  table.alias, column.name, key.left().qualified(), key.master().qualified()));
        }
      }
    }
  }

  /**
   * Of a master whose columns the match does not give, adds those that the pair tests name, under
   * internal names.
   */
  private void addForPairTests(FromTable table) throws SQLException {
    addColumnsBeyondStar(table, resolver.masterFrom(), inPairTests);
    List<FromTable.Column> needed = inPairTests.needed(table);
    if (!pairTests.isEmpty() && references.usesWholeRow(table)) {
      throw text.at(
          table.place,
          UNSUPPORTED.error(
              "With a term of ON on both rows, this match cannot use %s as a whole row. Name its"
                  + " columns.",
              table.alias));
    }
    for (FromTable.Column column : pairTests.isEmpty() ? List.<FromTable.Column>of() : needed) {
      String name = InternalNames.from(column.name);
      outputs.add(
          new SqlMatch.Output(table.alias, name, SqlMatch.Origin.MASTER, column.qualified()));
      rename(column, name, inPairTests);
    }
    dropSchemas(table);
    table.columns().clear();
    table.hasStandIn = true;
  }

  private void add(FromTable table, SqlMatch.Origin origin, String from) throws SQLException {
    addColumnsBeyondStar(table, from, references);
    List<String> fields = new ArrayList<>();
    for (FromTable.Column column : references.needed(table)) {
      boolean internal = !column.inStar || (column.hidden && references.bare(column.name));
      String name = internal ? InternalNames.from(column.name) : column.name;
      outputs.add(new SqlMatch.Output(table.alias, name, origin, column.qualified()));
      rename(column, name, references);
      if (column.inStar) {
        fields.add(name);
      }
    }
    wholeRows.output(table, origin, fields).ifPresent(outputs::add);
    dropSchemas(table);
    table.hasStandIn = true;
  }

  /** Drops the schema from schema.table.column: a stand-in is in no schema of the user's. */
  private void dropSchemas(FromTable table) {
    for (int token : references.after(table)) {
      if (text.is(token - 3, ".") && text.get(token - 4).isName()) {
        edits.replace(
            new TokenRange(text.is(token - 5, ".") ? token - 6 : token - 4, token - 2), "");
      }
    }
  }

  /** Adds what {@code *} omits but the block names after the alias: row ids, invisible columns. */
  private void addColumnsBeyondStar(FromTable table, String from, ColumnReferences named)
      throws SQLException {
    for (int token : named.after(table)) {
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
  private void rename(FromTable.Column column, String name, ColumnReferences named) {
    String sql = SqlDialect.quote(name);
    if (!sql.equals(column.sql)) {
      column.sql = sql;
      for (int token : named.of(column)) {
        edits.replaceWithInternal(TokenRange.at(token), sql);
      }
    }
  }

  /** Adds the computed columns to the master's last table, and returns them. */
  public List<Relation.StarItem> addComputed(int clauseToken) throws SQLException {
    FromTable table = resolver.master().tables().get(resolver.master().tables().size() - 1);
    List<Relation.StarItem> added = new ArrayList<>();
    for (ComputedColumn each : ComputedColumn.of(options)) {
      String name = each.storedName(text.dialect()::fold);
      FromTable.Column column = new FromTable.Column(table, name);
      boolean taken = has(table, name);
      if (taken && (references.bare(name) || !references.of(column).isEmpty())) {
        throw text.at(clauseToken, StarLabels.computedNameIsTaken(name));
      }
      column.hidden =
          resolver.shared().stream()
              .anyMatch(shared -> text.dialect().same(shared.left().name, name));
      String outputName =
          taken || (column.hidden && references.bare(name)) ? InternalNames.from(name) : name;
      rename(column, outputName, outside);
      table.columns().add(column);
      outputs.add(new SqlMatch.Output(table.alias, outputName, each));
      added.add(new Relation.StarItem(table, column, name));
    }
    if (!options.givesMasterColumns()) {
      refuseMasterColumns();
    }
    return added;
  }

  private void refuseMasterColumns() throws SQLException {
    for (FromTable table : resolver.master().tables()) {
      for (int token : outside.after(table)) {
        if (text.get(token).isName() ? !has(table, text.name(token)) : table.columns().isEmpty()) {
          throw text.at(
              token - 2,
              options.masterColumnIsMissing(text.quote(new TokenRange(token - 2, token + 1))));
        }
      }
    }
  }
}
