package org.rollingmatch.jdbc.bind;

import static java.util.stream.Collectors.joining;
import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.Cte;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/**
 * Copies common table expressions (CTEs) into the queries that read a match's inputs, which run
 * apart from the statement. It refuses those that a copy would change: one that changes data, or
 * one that gives other rows each time and is read twice.
 */
public final class Ctes {
  private static final Set<String> CHANGES_DATA = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");

  private final TokenList text;
  private final Edits edits;
  private final QueryBlocks blocks;
  private final MatchTarget target;

  /** How many of our queries, the statement itself included, compute each CTE. */
  private final Map<Cte, Integer> timesComputed = new LinkedHashMap<>();

  public Ctes(TokenList text, Edits edits, QueryBlocks blocks, MatchTarget target) {
    this.text = text;
    this.edits = edits;
    this.blocks = blocks;
    this.target = target;
  }

  /**
   * The CTEs from outside a part that it reads, directly or not. Matches that already have a
   * stand-in do not count.
   */
  public Set<Cte> readBy(TokenRange part) {
    return namedDirectlyOrNot(tableNames(part).filter(i -> namesCteOutside(i, part)));
  }

  /**
   * The WITH clause that a part needs to run by itself, even if it lies within a replaced match.
   */
  String withFor(TokenRange part) {
    return with(namedDirectlyOrNot(part.tokens().filter(i -> namesCteOutside(i, part))));
  }

  /** Whether a token names a CTE that is defined outside a part. */
  private boolean namesCteOutside(int token, TokenRange part) {
    return blocks.cteAt(token).filter(cte -> !part.contains(cte.body())).isPresent();
  }

  /** Whether a token names a CTE, and not a table. */
  public boolean isNamedAt(int token) {
    return blocks.cteAt(token).isPresent();
  }

  /** The tokens that may name a table, outside the matches that have been replaced. */
  private IntStream tableNames(TokenRange range) {
    return range.tokens().filter(i -> blocks.mayNameTable(i) && !edits.isInReplacedMatch(i));
  }

  /** The CTEs that some tokens name, those that these name, and so on. */
  private Set<Cte> namedDirectlyOrNot(IntStream tokens) {
    Set<Cte> found = new TreeSet<>(Comparator.comparingInt(Cte::body));
    Deque<Integer> unread = new ArrayDeque<>(tokens.boxed().toList());
    while (!unread.isEmpty()) {
      Optional<Cte> named = blocks.cteAt(unread.pop());
      if (named.isPresent() && found.add(named.get())) {
        Cte cte = named.get();
        tableNames(text.inside(cte.body()))
            .filter(i -> namesCteOutside(i, cte.range()))
            .forEach(unread::push);
      }
    }
    return found;
  }

  /** A WITH clause that defines some CTEs; or nothing, if there are none. */
  public String with(Collection<Cte> needed) {
    List<Cte> ordered =
        needed.stream().sorted(Comparator.comparingInt(cte -> cte.range().to())).toList();
    boolean recursive = ordered.stream().anyMatch(Cte::recursive);
    for (Cte cte : ordered) {
      checkCopyable(cte);
      checkName(cte, ordered, recursive);
    }
    return ordered.isEmpty()
        ? ""
        : ordered.stream()
            .map(cte -> edits.render(cte.range()))
            .collect(joining(", ", recursive ? "WITH RECURSIVE " : "WITH ", " "));
  }

  private void checkCopyable(Cte cte) {
    if (changesData(cte)) {
      throw text.at(
          cte.range().from(),
          UNSUPPORTED.error(
              "A match cannot read a WITH query that changes data. Run that by itself first."));
    }
    for (QueryBlock block : blocks.all()) {
      if (cte.range().contains(block.range().from())
          && block.matches().stream()
              .anyMatch(match -> !edits.isInReplacedMatch(match.clause().start()))) {
        throw text.at(
            cte.range().from(),
            UNSUPPORTED.error(
                "A match cannot read the recursive query that it stands in, or a later one that has"
                    + " a match. Match the result of %s, after its definition.",
                name(cte)));
      }
    }
  }

  private boolean changesData(Cte cte) {
    TokenRange body = text.inside(cte.body());
    int verb =
        text.first(
            body,
            i -> text.is(i, "SELECT") || (text.get(i).in(CHANGES_DATA) && !text.is(i + 1, "AS")));
    return verb < body.to() && !text.is(verb, "SELECT");
  }

  /** The copies stand in one WITH list. Refuses a name that would mean something else there. */
  private void checkName(Cte cte, List<Cte> all, boolean recursive) {
    for (Cte other : all) {
      boolean hidesTable =
          recursive
              && !cte.scope().contains(other.body())
              && tableNames(text.inside(other.body()))
                  .anyMatch(i -> isCalled(cte, i) && blocks.cteAt(i).isEmpty());
      if (hidesTable || (!other.equals(cte) && isCalled(cte, other.range().from()))) {
        throw text.at(
            cte.range().from(),
            UNSUPPORTED.error(
                "A match cannot read WITH %s along with another table of that name. Rename the"
                    + " CTE.",
                name(cte)));
      }
    }
  }

  private boolean isCalled(Cte cte, int token) {
    return text.dialect().same(text.name(cte.range().from()), text.name(token));
  }

  private String name(Cte cte) {
    return text.get(cte.range().from()).text();
  }

  /** Notes that a query of ours will compute a part. */
  public void count(TokenRange part) {
    readBy(part).forEach(cte -> timesComputed.merge(cte, 1, Integer::sum));
  }

  /**
   * Refuses a CTE that may give other rows each time, and would be computed more than once. Call it
   * when all matches are replaced: what is left of the statement reads CTEs too.
   */
  public void checkComputedOnce(TokenRange statement) throws SQLException {
    if (timesComputed.isEmpty() || !text.dialect().has(Ability.CTES_COMPUTED_ONCE)) {
      return;
    }
    Set<Cte> read = namedDirectlyOrNot(tableNames(statement).filter(this::isAlwaysRead));
    read.forEach(cte -> timesComputed.merge(cte, 1, Integer::sum));
    for (Map.Entry<Cte, Integer> each : timesComputed.entrySet()) {
      Cte cte = each.getKey();
      if (each.getValue() > 1 && isVolatile(cte)) {
        throw text.at(
            cte.range().from(),
            UNSUPPORTED.error(
                "WITH %s may give other rows each time, and would be computed once for a match and"
                    + " again for another part of the statement. Put its rows in a temporary table"
                    + " first.",
                name(cte)));
      }
    }
  }

  /**
   * Whether a token names a CTE in a place that is sure to run. The body of another CTE runs only
   * if that is read in turn, or changes data.
   */
  private boolean isAlwaysRead(int token) {
    return isNamedAt(token)
        && blocks.ctes().stream()
            .filter(other -> other.range().contains(token) && namesCteOutside(token, other.range()))
            .allMatch(this::changesData);
  }

  private boolean isVolatile(Cte cte) throws SQLException {
    Set<Cte> needed = new HashSet<>(readBy(cte.range()));
    needed.add(cte);
    return cte.range().tokens().anyMatch(i -> text.is(i, "TABLESAMPLE"))
        || target.isVolatile(with(needed) + "SELECT * FROM " + name(cte));
  }

  /** H2 silently reads a table in place of a CTE of the same name. */
  public void checkNotHidden() throws SQLException {
    for (Cte cte : text.dialect().has(Ability.CTES_HIDE_TABLES) ? List.<Cte>of() : blocks.ctes()) {
      String marker = InternalNames.from("");
      String query =
          "WITH %s AS (SELECT NULL AS %s) SELECT * FROM %1$s"
              .formatted(name(cte), SqlDialect.quote(marker));
      if (!target.columnNames(query).equals(List.of(marker))) {
        throw text.at(
            cte.range().from(),
            AMBIGUOUS_NAME.error(
                "WITH %s has the name of a table, and H2 would read the table instead. Rename the"
                    + " CTE.",
                name(cte)));
      }
    }
  }
}
