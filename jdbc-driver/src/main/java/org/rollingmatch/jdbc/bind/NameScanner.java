package org.rollingmatch.jdbc.bind;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/**
 * Finds the names in expressions that may stand for columns, and the block that each belongs to.
 */
final class NameScanner {

  /** What precedes a name that is no column, but a field, type, label or collation. */
  private static final Set<String> BEFORE_OTHER_NAME =
      ExpressionScanner.words(". :: AS COLLATE ) ]");

  /** What follows the name of a function or of its argument. */
  private static final Set<String> AFTER_OTHER_NAME = ExpressionScanner.words("( =>");

  /** Functions whose first argument is a word such as DAY. */
  private static final Set<String> TAKE_UNIT =
      ExpressionScanner.words("DATEADD DATEDIFF DATE_TRUNC TIMESTAMPADD TIMESTAMPDIFF");

  /**
   * A name in an expression.
   *
   * @param token the column's name, or the star of {@code alias.*}
   * @param alias the name before it, if it is not bare
   */
  record Use(int token, Optional<String> alias) {}

  private final TokenList text;
  private final QueryBlocks blocks;
  private final NameLookup lookup;
  private final Map<TokenRange, List<String>> columns = new HashMap<>();

  /** The tokens that name tables and give them aliases. */
  private final BitSet tableNames = new BitSet();

  private final BitSet itemStarts = new BitSet();

  NameScanner(TokenList text, QueryBlocks blocks, NameLookup lookup) {
    this.text = text;
    this.blocks = blocks;
    this.lookup = lookup;
    for (QueryBlock block : blocks.all()) {
      block.items().forEach(item -> itemStarts.set(item.from()));
      for (FromItem.Table table : block.tables()) {
        tableNames.set(table.range().from());
        if (table.name() >= 0 && !table.needsAlias()) {
          tableNames.set(table.name(), Math.max(table.name(), table.range().to()));
        }
      }
    }
  }

  /**
   * The names among some tokens that may be columns. It errs towards too many, since a key word
   * looks like a name.
   */
  List<Use> uses(IntStream tokens) {
    List<Use> uses = new ArrayList<>();
    tokens
        .filter(this::beginsUse)
        .forEach(
            first -> {
              int last = first;
              while (text.is(last + 1, ".")) {
                last += 2;
              }
              Token next = text.get(last + 1);
              if (!next.in(AFTER_OTHER_NAME) && next.kind() != Token.Kind.STRING) {
                uses.add(
                    new Use(
                        last,
                        last == first || !text.get(last - 2).isName()
                            ? Optional.empty()
                            : Optional.of(text.name(last - 2))));
              }
            });
    uses.removeIf(use -> use.alias.isEmpty() && !text.get(use.token).isName());
    return uses;
  }

  private boolean beginsUse(int token) {
    if (!text.get(token).isName() || text.is(token - 1, ".") || tableNames.get(token)) {
      return false;
    }
    Token before = text.get(token - 1);
    boolean afterOperand = before.kind() != Token.Kind.WORD && before.kind() != Token.Kind.SYMBOL;
    boolean afterDistinctOn = before.is(")") && isSelectItem(token);
    return text.is(token + 1, ".")
        || afterDistinctOn
        || !(afterOperand || before.in(BEFORE_OTHER_NAME) || isTimeWord(token));
  }

  /** Whether an item of some select list starts at a token. */
  boolean isSelectItem(int token) {
    return itemStarts.get(token);
  }

  /**
   * Whether a word such as TIME, DAY or ZONE is a key word here. Columns are often called so too.
   */
  private boolean isTimeWord(int token) {
    Token function = text.get(token - 2);
    boolean takesUnit =
        function.is("EXTRACT")
            || (text.dialect().has(Ability.BARE_UNITS) && function.in(TAKE_UNIT));
    return (takesUnit && text.is(token - 1, "("))
        || text.is(token, "TIME", "ZONE")
        || text.is(token - 1, "TIME", "ZONE")
        || (text.is(token - 1, "TO")
            && function.in(ExpressionScanner.UNITS)
            && text.get(token).in(ExpressionScanner.UNITS));
  }

  /** Whether a subquery within a range has the table or column that a use names. */
  boolean belongsToSubquery(Use use, TokenRange range) {
    return isDefined(
        use, block -> range.contains(block.range().from()) && block.range().size() < range.size());
  }

  /** Whether any block around a bare name is known to have a column of that name. */
  boolean isColumn(Use use) {
    return isDefined(use, block -> true);
  }

  /** Whether one of the wanted blocks around a use has the table or column that it names. */
  private boolean isDefined(Use use, Predicate<QueryBlock> wanted) {
    return blocks.all().stream()
        .filter(block -> block.range().contains(use.token) && wanted.test(block))
        .flatMap(block -> visibleTables(block, use.token).stream())
        .anyMatch(
            table ->
                use.alias
                    .map(alias -> isCalled(table, alias))
                    .orElseGet(() -> has(table, text.name(use.token))));
  }

  /** A subquery in FROM does not see the tables beside it, unless it is LATERAL. */
  private List<FromItem.Table> visibleTables(QueryBlock block, int token) {
    List<FromItem.Table> tables = block.tables();
    return tables.stream()
            .anyMatch(table -> table.range().contains(token) && text.opens(table.range().from()))
        ? List.of()
        : tables.stream().filter(table -> !table.range().contains(token)).toList();
  }

  private boolean isCalled(FromItem.Table table, String alias) {
    return table.name() >= 0 && text.dialect().same(text.name(table.name()), alias);
  }

  private boolean has(FromItem.Table table, String name) {
    return columns.computeIfAbsent(table.range(), range -> lookup.knownColumns(table)).stream()
        .anyMatch(column -> text.dialect().same(column, name));
  }
}
