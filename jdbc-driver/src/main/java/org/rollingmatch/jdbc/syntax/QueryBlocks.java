package org.rollingmatch.jdbc.syntax;

import static org.rollingmatch.core.Fault.SYNTAX;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/** The query blocks and common table expressions of a statement. */
public final class QueryBlocks {
  public static final Set<String> SET_OPERATORS = Set.of("UNION", "EXCEPT", "INTERSECT", "MINUS");
  private static final Set<String> CHANGES = Set.of("UPDATE", "DELETE", "MERGE");
  private static final Set<String> BEFORE_TABLE =
      ExpressionScanner.words("FROM JOIN MATCH USING ONLY TABLE , (");

  private final TokenList text;
  private final List<QueryBlock> blocks = new ArrayList<>();
  private final List<Cte> ctes = new ArrayList<>();
  private final Map<String, List<Cte>> ctesByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public QueryBlocks(TokenList text) {
    this.text = text;
    scan(new TokenRange(0, text.size()));
    blocks.sort(Comparator.comparingInt(block -> block.range().to()));
  }

  /** In order of their ends, so that each comes after those that it holds or names. */
  public List<QueryBlock> all() {
    return blocks;
  }

  public List<Cte> ctes() {
    return ctes;
  }

  /** Whether a token is a name without a schema, in a place where a table's could stand. */
  public boolean mayNameTable(int token) {
    return text.get(token).isName()
        && text.get(token - 1).in(BEFORE_TABLE)
        && !text.is(token + 1, ".");
  }

  /** The CTE that a token names, if it is a table's name. */
  public Optional<Cte> cteAt(int token) {
    if (!mayNameTable(token)) {
      return Optional.empty();
    }
    return ctesByName.getOrDefault(text.name(token), List.of()).stream()
        .filter(cte -> cte.scope().contains(token) && cte.range().from() != token)
        .filter(cte -> text.dialect().same(text.name(cte.range().from()), text.name(token)))
        .max(Comparator.comparingInt(cte -> cte.scope().from()));
  }

  /**
   * Reads what stands within one pair of brackets, or outside all, and then what is nested in that.
   */
  private void scan(TokenRange level) {
    int selectEnd = 0;
    int changeEnd = 0;
    for (int i = level.from(); i < level.to(); i = text.after(i)) {
      if (text.opens(i)) {
        scan(text.inside(i));
        continue;
      }
      if (i < selectEnd || text.is(i - 1, ".")) {
        continue;
      }
      if (text.is(i, "WITH") && bodyOf(text.is(i + 1, "RECURSIVE") ? i + 2 : i + 1) >= 0) {
        readCtes(i, level);
      } else if (text.is(i, "SELECT")) {
        selectEnd = readSelect(i, level);
      } else if (i >= changeEnd && text.get(i).in(CHANGES) && !text.is(i - 1, "DO")) {
        changeEnd = readChange(i, level);
      }
    }
  }

  /** The parenthesis that opens the body of a CTE with its name at an index, or -1. */
  private int bodyOf(int name) {
    int as = text.is(name + 1, "(") ? text.after(name + 1) : name + 1;
    int body = as + 1;
    while (text.is(body, "NOT") || text.is(body, "MATERIALIZED")) {
      body++;
    }
    return text.get(name).isName() && text.is(as, "AS") && text.is(body, "(") ? body : -1;
  }

  private void readCtes(int with, TokenRange level) {
    boolean recursive = text.is(with + 1, "RECURSIVE");
    int name = recursive ? with + 2 : with + 1;
    int statementEnd = text.first(new TokenRange(with, level.to()), i -> text.is(i, ";"));
    for (boolean more = true; more; ) {
      int body = bodyOf(name);
      int end = afterTraversal(afterTraversal(text.after(body), "SEARCH", "SET"), "CYCLE", "USING");
      Cte cte =
          new Cte(
              new TokenRange(name, end),
              body,
              recursive,
              new TokenRange(recursive ? with : end, statementEnd));
      ctes.add(cte);
      ctesByName.computeIfAbsent(text.name(name), key -> new ArrayList<>()).add(cte);
      name = end + 1;
      more = text.is(end, ",") && bodyOf(name) >= 0;
    }
  }

  /** Skips a SEARCH or CYCLE clause, which ends with a word and a column's name. */
  private int afterTraversal(int index, String firstWord, String lastWord) {
    return text.is(index, firstWord)
        ? text.first(new TokenRange(index, text.size()), i -> text.is(i, lastWord)) + 2
        : index;
  }

  /** Reads one SELECT, and returns where it ends. */
  private int readSelect(int select, TokenRange level) {
    TokenRange range =
        new TokenRange(
            select, text.first(new TokenRange(select + 1, level.to()), this::endsSelect));
    int listEnd = text.first(range, i -> beginsFrom(i) || endsFrom(i));
    List<TokenRange> items =
        text.items(new TokenRange(Math.min(afterModifiers(select + 1), listEnd), listEnd));
    FromParser parser = new FromParser(text, listEnd + 1);
    List<FromItem> from = listEnd < range.to() && beginsFrom(listEnd) ? parser.list() : List.of();
    Optional<TokenRange> where =
        from.isEmpty() ? Optional.empty() : where(parser.position(), range.to());
    add(
        new QueryBlock(
            QueryBlock.Kind.SELECT, range, items, Optional.empty(), from, where, level.from() > 0),
        parser.position());
    return range.to();
  }

  private boolean endsSelect(int index) {
    return text.is(index, ";")
        || FromParser.beginsUpsert(text, index)
        || (ExpressionScanner.endsClause(text, index) && text.is(index, "RETURNING"))
        || (ExpressionScanner.endsClause(text, index)
            && text.get(index).in(SET_OPERATORS)
            && !text.is(index - 1, "*"));
  }

  /** FROM also stands in IS DISTINCT FROM, and in NTH_VALUE(...) FROM FIRST. */
  private boolean beginsFrom(int index) {
    boolean nthValue =
        text.is(index - 1, ")")
            && text.get(index + 1).in(Set.of("FIRST", "LAST"))
            && text.get(index + 2).in(Set.of("OVER", "RESPECT", "IGNORE"));
    return text.isKeyword(index, Set.of("FROM"))
        && !text.isKeyword(index - 1, Set.of("DISTINCT"))
        && !nthValue;
  }

  /** Reads UPDATE ... FROM, DELETE ... USING or MERGE ... USING, and returns where it ends. */
  private int readChange(int start, TokenRange level) {
    QueryBlock.Kind kind = QueryBlock.Kind.valueOf(text.get(start).text().toUpperCase(Locale.ROOT));
    TokenRange range =
        new TokenRange(start, text.first(new TokenRange(start, level.to()), i -> text.is(i, ";")));
    int table = start + (kind == QueryBlock.Kind.UPDATE ? 1 : 2);
    int word =
        text.first(
            new TokenRange(table, range.to()),
            i -> kind == QueryBlock.Kind.UPDATE ? beginsFrom(i) : text.is(i, "USING"));
    if (word < range.to()) {
      FromParser parser = new FromParser(text, word + 1);
      List<FromItem> from = kind == QueryBlock.Kind.MERGE ? List.of(parser.chain()) : parser.list();
      int returning = text.first(range, i -> text.isKeyword(i, Set.of("RETURNING")));
      add(
          new QueryBlock(
              kind,
              range,
              returning < range.to()
                  ? text.items(new TokenRange(returning + 1, range.to()))
                  : List.of(),
              Optional.of(new FromParser(text, table).primary(false)),
              from,
              where(parser.position(), range.to()),
              level.from() > 0),
          parser.position());
    }
    return range.to();
  }

  /**
   * Adds a block, and one for each join under an alias in it.
   *
   * @param next the token after its FROM clause
   */
  private void add(QueryBlock block, int next) {
    boolean ended =
        next >= block.range().to()
            || endsFrom(next)
            || (block.kind() == QueryBlock.Kind.MERGE && text.is(next, "ON"));
    if (!ended && !block.matches().isEmpty()) {
      throw text.at(
          next,
          SYNTAX.error(
              "Unexpected %s in a FROM clause that has a match. The order is ON or USING, ROLL,"
                  + " WITHIN, PREFER, ENDS, KEEP, TAKE, CHOOSE BY or MEASURES, WITH AUDIT. Other"
                  + " syntax belongs in a subquery.",
              text.quote(TokenRange.at(next))));
    }
    blocks.add(block);
    for (FromItem.Table table : block.tables()) {
      table
          .joined()
          .ifPresent(
              join ->
                  add(
                      new QueryBlock(
                          QueryBlock.Kind.ALIASED_JOIN,
                          join.range(),
                          List.of(),
                          Optional.empty(),
                          List.of(join),
                          Optional.empty(),
                          block.nested()),
                      join.range().to()));
    }
  }

  /** WHERE's condition, if what follows it shows that all of it was read. */
  private Optional<TokenRange> where(int index, int end) {
    if (!text.is(index, "WHERE")) {
      return Optional.empty();
    }
    return Optional.of(ExpressionScanner.condition(text, index + 1))
        .filter(range -> range.size() > 0 && (range.to() == end || endsFrom(range.to())));
  }

  private boolean endsFrom(int index) {
    boolean exceptColumns = text.is(index - 1, "*", "EXCEPT");
    boolean withinExpression =
        text.is(index - 1, "WITHIN", "GROUP")
            || text.is(index - 1, "VALUE", "FOR")
            || text.is(index - 1, "COLLATION", "FOR");
    return (ExpressionScanner.endsClause(text, index) && !exceptColumns && !withinExpression)
        || FromParser.beginsUpsert(text, index)
        || text.is(index, "WITH", "DATA")
        || text.is(index, "WITH", "NO", "DATA");
  }

  /** Skips DISTINCT, TOP and the like, before the select list. */
  private int afterModifiers(int index) {
    Token.Kind next = text.get(index + 1).kind();
    if (text.is(index, "TOP") && next != Token.Kind.WORD && !text.is(index + 1, ",")) {
      return afterModifiers(text.after(index + 1));
    } else if (text.is(index, "DISTINCT", "ON")) {
      return text.after(index + 2);
    } else if (text.is(index, "WITH", "TIES")) {
      return afterModifiers(index + 2);
    }
    boolean percent = text.is(index, "PERCENT") && !text.is(index - 1, "SELECT");
    return percent || text.is(index, "DISTINCT") || text.is(index, "ALL")
        ? afterModifiers(index + 1)
        : index;
  }
}
