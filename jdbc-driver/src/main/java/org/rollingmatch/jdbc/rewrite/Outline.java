package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.SYNTAX;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.sql.Token;

/** The query blocks and common table expressions of a statement. */
final class Outline {
  private static final Set<String> BLOCK_ENDS =
      Set.of("UNION", "EXCEPT", "INTERSECT", "MINUS", ";");

  private final SqlText text;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Block.Cte> ctes = new ArrayList<>();

  Outline(SqlText text) {
    this.text = text;
    scan(new Range(0, text.size()), List.of());
    blocks.sort(Comparator.comparingInt(block -> block.range().to()));
  }

  /** In order of their ends, so that each comes after those that it holds or names. */
  List<Block> blocks() {
    return blocks;
  }

  List<Block.Cte> ctes() {
    return ctes;
  }

  private void scan(Range range, List<Block.Cte> outer) {
    List<Block.Cte> scope = outer;
    for (int i = range.from(); i < range.to(); i = text.after(i)) {
      if (text.is(i, "WITH") && bodyOf(text.is(i + 1, "RECURSIVE") ? i + 2 : i + 1) >= 0) {
        scope = readCtes(i, scope);
        i = scope.get(scope.size() - 1).body();
      } else if (text.is(i, "SELECT") && !text.is(i - 1, ".")) {
        readBlock(i, range, scope);
      } else if (text.opens(i)) {
        scan(text.inside(i), scope);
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

  private List<Block.Cte> readCtes(int with, List<Block.Cte> outer) {
    List<Block.Cte> scope = new ArrayList<>(outer);
    boolean recursive = text.is(with + 1, "RECURSIVE");
    int name = recursive ? with + 2 : with + 1;
    for (boolean more = true; more; ) {
      int body = bodyOf(name);
      Block.Cte cte = new Block.Cte(new Range(name, text.after(body)), body, recursive);
      scan(text.inside(body), List.copyOf(scope));
      scope.add(cte);
      ctes.add(cte);
      name = cte.range().to() + 1;
      more = text.is(name - 1, ",") && bodyOf(name) >= 0;
    }
    return scope;
  }

  private void readBlock(int select, Range level, List<Block.Cte> scope) {
    int from = -1;
    int end = select + 1;
    for (; end < level.to() && !endsBlock(end); end = text.after(end)) {
      boolean operator = text.is(end - 1, "DISTINCT") || text.is(end - 1, ".");
      if (from < 0 && text.is(end, "FROM") && !operator && !text.is(end + 2, "OVER")) {
        from = end;
      }
    }
    if (from < 0) {
      addWithoutFrom(new Range(select, end));
      return;
    }
    FromParser parser = new FromParser(text, from + 1);
    List<FromItem> items = parser.list();
    int next = parser.position();
    Block block =
        new Block(
            new Range(select, end),
            text.items(new Range(Math.min(afterModifiers(select + 1), from), from)),
            items,
            where(next, end),
            scope,
            level.from() > 0);
    if (next < end && !endsFrom(next) && !block.find(FromItem.Match.class).isEmpty()) {
      throw text.at(
          next,
          SYNTAX.error(
              "Unexpected %s in a FROM clause that has a match. The order is ON or USING, ROLL,"
                  + " WITHIN, PREFER, ENDS, KEEP, WITH AUDIT. Other syntax belongs in a subquery.",
              text.quote(Range.at(next))));
    }
    blocks.add(block);
  }

  private void addWithoutFrom(Range range) {
    int end = range.from() + 1;
    while (end < range.to() && !endsFrom(end)) {
      end = text.after(end);
    }
    List<Range> items = text.items(new Range(range.from() + 1, end));
    blocks.add(new Block(range, items, List.of(), Optional.empty(), List.of(), false));
  }

  /** WHERE's condition, if what follows it shows that all of it was read. */
  private Optional<Range> where(int index, int end) {
    if (!text.is(index, "WHERE")) {
      return Optional.empty();
    }
    return Optional.of(Expressions.condition(text, index + 1))
        .filter(range -> range.size() > 0 && (range.to() == end || endsFrom(range.to())));
  }

  private boolean endsBlock(int index) {
    return text.get(index).in(BLOCK_ENDS) && !text.is(index - 1, "*") && !text.is(index - 1, ".");
  }

  private boolean endsFrom(int index) {
    return text.get(index).in(Expressions.AFTER_FROM)
        || FromParser.beginsUpsert(text, index)
        || text.is(index, "WITH", "DATA")
        || text.is(index, "WITH", "NO", "DATA");
  }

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
