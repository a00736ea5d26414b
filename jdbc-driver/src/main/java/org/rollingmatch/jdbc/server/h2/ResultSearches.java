package org.rollingmatch.jdbc.server.h2;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.Conditions;
import org.rollingmatch.jdbc.syntax.Cte;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;
import org.rollingmatch.jdbc.syntax.SelectItems;

/**
 * Finds where a rewritten statement makes H2 search a match's result once for each row of something
 * else. What it misses, or finds in vain, costs time and changes no row.
 */
final class ResultSearches {
  private static final Set<String> CONSTANT_WORDS =
      ExpressionScanner.words("TRUE FALSE NULL DATE TIME TIMESTAMP CURRENT_DATE");
  private static final Set<String> QUANTIFIERS = ExpressionScanner.words("IN ANY SOME");

  /**
   * A column of a match that must equal a value from other rows.
   *
   * @param reference the tokens that name the stand-in's column, if another with its values can be
   *     named in their place
   * @param partner the alias that the value is qualified by; or empty
   * @param correlated whether the value is of a row of an enclosing block
   */
  record Key(
      ColumnOrigins.Origin origin,
      Optional<TokenRange> reference,
      String partner,
      boolean correlated) {}

  private final TokenList text;
  private final QueryBlocks blocks;
  private final ColumnOrigins origins;

  /** The keys by which each table is searched. A stand-in's are all under its first table. */
  private final Map<FromItem.Table, List<Key>> keys = new LinkedHashMap<>();

  private final List<TokenRange> inTerms = new ArrayList<>();

  ResultSearches(TokenList text, List<StandIn> standIns) {
    this.text = text;
    this.blocks = new QueryBlocks(text);
    this.origins = new ColumnOrigins(text, blocks, standIns);
    for (QueryBlock block : blocks.all()) {
      block.where().ifPresent(where -> readCondition(block, block.tables(), where));
      for (FromItem item : block.from()) {
        item.find(FromItem.Join.class).forEach(join -> readJoin(block, join));
      }
    }
  }

  /** The sets of keys by which a stand-in is searched. */
  List<List<Key>> of(StandIn standIn) {
    return keys.values().stream()
        .map(set -> set.stream().filter(key -> key.origin.standIn() == standIn).toList())
        .filter(set -> !set.isEmpty())
        .toList();
  }

  /** The terms {@code column IN (query)} whose column is a match's. */
  List<TokenRange> inTerms() {
    return inTerms;
  }

  /** Whether the query of an IN reads a stand-in. */
  boolean isReadByIn(StandIn standIn) {
    return blocks.all().stream()
        .flatMap(block -> block.tables().stream())
        .filter(table -> origins.standInOf(table).equals(Optional.of(standIn)))
        .anyMatch(table -> isReadByIn(table.range().from()));
  }

  private boolean isReadByIn(int token) {
    for (int open = text.enclosing(token); open >= 0; open = text.enclosing(open)) {
      if (text.get(open - 1).in(QUANTIFIERS)) {
        return true;
      }
    }
    return blocks.ctes().stream()
        .filter(cte -> cte.range().contains(token))
        .flatMapToInt(this::references)
        .anyMatch(this::isReadByIn);
  }

  private IntStream references(Cte cte) {
    return IntStream.range(cte.range().to(), cte.scope().to())
        .filter(token -> blocks.cteAt(token).equals(Optional.of(cte)));
  }

  private void readJoin(QueryBlock block, FromItem.Join join) {
    // An outer join reads the side that it keeps, and searches the other.
    FromItem searched =
        join.words().contains("LEFT") ? join.right() : join.padsLeft() ? join.left() : join;
    List<FromItem.Table> tables = searched.find(FromItem.Table.class);
    int on = join.right().range().to();
    if (text.is(on, "ON") && on < join.range().to()) {
      readCondition(block, tables, new TokenRange(on + 1, join.range().to()));
    }
    for (FromItem.Table table : tables) {
      List<String> common =
          join.words().contains("NATURAL")
              ? origins.labels(table)
              : join.using().stream().map(text::name).toList();
      for (String name : common) {
        origins
            .of(block, table, name)
            .forEach(origin -> add(block, table, new Key(origin, selected(origin), "", false)));
      }
    }
  }

  private void readCondition(QueryBlock block, List<FromItem.Table> tables, TokenRange condition) {
    for (TokenRange term : Conditions.terms(text, condition)) {
      int name = SelectItems.afterQualifiers(text, term);
      if (text.is(name + 1, "IN")
          && text.opensQuery(name + 2)
          && text.after(name + 2) == term.to()
          && tables.stream().anyMatch(table -> !originsAt(block, table, name).isEmpty())) {
        inTerms.add(term);
      }
      for (Comparison<TokenRange> equality :
          Conditions.comparison(text, term)
              .filter(Comparison::isEquality)
              .map(whole -> Conditions.fieldByField(text, whole))
              .orElse(List.of())) {
        for (FromItem.Table table : tables) {
          readEquality(block, table, equality.first(), equality.second());
          readEquality(block, table, equality.second(), equality.first());
        }
      }
    }
  }

  private List<ColumnOrigins.Origin> originsAt(QueryBlock block, FromItem.Table table, int name) {
    return text.get(name).isName() && origins.mayBeOf(name, table)
        ? origins.of(block, table, text.name(name))
        : List.of();
  }

  private void readEquality(
      QueryBlock block, FromItem.Table table, TokenRange side, TokenRange value) {
    TokenRange column = Conditions.unwrapped(text, side);
    List<Integer> names = value.tokens().filter(this::mayBeColumn).boxed().toList();
    if (!origins.isColumn(column)
        || names.isEmpty()
        || names.stream().anyMatch(name -> isOfSameRow(block, table, name))) {
      return;
    }
    int name = names.get(0);
    boolean qualified = text.is(name - 1, ".");
    boolean correlated =
        block.tables().stream()
            .filter(other -> !isSameRow(table, other))
            .noneMatch(other -> origins.mayBeOf(name, other));
    for (ColumnOrigins.Origin origin : originsAt(block, table, column.to() - 1)) {
      Optional<TokenRange> reference =
          origin.block().equals(block)
              ? Optional.of(column).filter(range -> isCertain(block, range))
              : selected(origin);
      add(
          block,
          table,
          new Key(origin, reference, qualified ? text.name(name - 2) : "", correlated));
    }
  }

  private void add(QueryBlock block, FromItem.Table table, Key key) {
    FromItem.Table searched =
        block.tables().stream().filter(other -> isSameRow(table, other)).findFirst().orElse(table);
    keys.computeIfAbsent(searched, absent -> new ArrayList<>()).add(key);
  }

  private boolean mayBeColumn(int token) {
    return text.get(token).isName()
        && !text.isKeyword(token, CONSTANT_WORDS)
        && !text.is(token + 1, ".")
        && !text.is(token + 1, "(");
  }

  private boolean isOfSameRow(QueryBlock block, FromItem.Table table, int name) {
    return block.tables().stream()
        .filter(other -> isSameRow(table, other))
        .anyMatch(
            other ->
                text.is(name - 1, ".")
                    ? origins.mayBeOf(name, other)
                    : !originsAt(block, other, name).isEmpty());
  }

  private boolean isSameRow(FromItem.Table table, FromItem.Table other) {
    return table.equals(other)
        || (origins.standInOf(table).isPresent()
            && origins.standInOf(table).equals(origins.standInOf(other)));
  }

  /** The column in a select item, unless GROUP BY or DISTINCT may need it to stay as it is. */
  private Optional<TokenRange> selected(ColumnOrigins.Origin origin) {
    TokenRange range = origin.block().range();
    boolean groups =
        text.first(range, i -> text.get(i).in(Set.of("GROUP", "DISTINCT"))) < range.to();
    return origin
        .item()
        .map(item -> new TokenRange(item.from(), SelectItems.afterQualifiers(text, item) + 1))
        .filter(column -> !groups && isCertain(origin.block(), column));
  }

  /**
   * Whether a name can mean only the stand-in's column. Beside other tables, a bare one may not.
   */
  private boolean isCertain(QueryBlock block, TokenRange column) {
    int name = column.to() - 1;
    boolean alone = block.tables().stream().map(origins::standInOf).distinct().count() == 1;
    return (column.size() == 3 || (column.size() == 1 && alone))
        && block.tables().stream().mapToInt(table -> originsAt(block, table, name).size()).sum()
            == 1;
  }
}
