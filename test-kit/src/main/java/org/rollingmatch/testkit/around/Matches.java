package org.rollingmatch.testkit.around;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.DistanceTerm;
import org.rollingmatch.testkit.Options.Term;
import org.rollingmatch.testkit.around.Engine.Ability;
import org.rollingmatch.testkit.around.Masters.Master;
import org.rollingmatch.testkit.around.Relation.Attribute;
import org.rollingmatch.testkit.around.Rule.Direction;
import org.rollingmatch.testkit.around.Tables.Row;

/** Writes one match with random options, and the join that must give the same rows. */
final class Matches {
  private final Draft draft;
  private final Dice dice;
  private final Master master;
  private final String alias;
  private final Relation masterTable;
  private final Shape shape;
  private final boolean strictly;
  private final Direction direction;
  private final Optional<Draft.Constant<Integer>> limit;
  private final List<String> keys;

  /** FIRST, LAST, BY for FIRST BY (v DESC, n), or empty. */
  private final String keep;

  private BiPredicate<Integer, Row> eligible = (time, row) -> true;

  Matches(Draft draft) {
    this.draft = draft;
    this.dice = draft.dice;
    Masters masters = new Masters(draft);
    this.master = draft.has(Ability.CLAUSE) ? masters.write() : draft.alone(masters::write);
    this.alias = draft.newName("m");
    this.masterTable = Relation.table(master.source(), alias, draft.tables.columns(master.table()));

    this.strictly = dice.oneIn(4);
    this.direction =
        dice.pick(List.of(Direction.BACK, Direction.BACK, Direction.FORWARD, Direction.NEAREST));
    this.limit =
        dice.oneIn(3) ? Optional.of(draft.constant(each -> each.between(0, 4))) : Optional.empty();
    this.keys =
        dice.pick(
            List.of(
                List.of(),
                List.of("k"),
                List.of("k"),
                List.of("k"),
                List.of("s"),
                List.of("k", "s")));
    this.keep = master.ordered() ? dice.pick(List.of("", "", "FIRST", "LAST", "BY")) : "BY";
    boolean whole = master.whole();
    boolean mayFilter = draft.has(Ability.CLAUSE) && direction != Direction.NEAREST;
    this.shape = Shape.random(draft, whole, !master.table().equals("d"), mayFilter);
  }

  /** The clause, after any left side. */
  Relation clause(Relation left) {
    Attribute key = left.beside(left.named("k").orElse(left.pick(draft, "k")), "k");
    Attribute time = dice.oneIn(4) ? left.pick(draft, "t") : left.beside(key, "t");
    boolean using = choosesUsing(left, key);
    boolean bareRoll = !dice.oneIn(3) && left.named("t").equals(Optional.of(time));
    boolean asof = (choosesAsof() && !using) || shape.onlyFilters();
    List<String> hidden = hiddenNames(using, bareRoll && !asof);
    Relation both = left.with(masterTable.hiding(hidden), "");
    List<String> terms = new ArrayList<>(using ? List.of() : keyTerms(left, key));
    String leftTerm =
        using || !dice.oneIn(5) ? "" : new Conditions(draft).plain(both, left.pick(draft));
    if (!using) {
      terms.addAll(
          List.of(
              leftTerm, masterTerm(both), pairTerm(both, time), distanceTerm(both, time, asof)));
      terms.removeIf(String::isEmpty);
    }
    boolean audit = choosesAudit();
    String clause =
        (asof
                ? asof(terms, time, valueForm(audit, true))
                : rolling(using, terms, time, bareRoll, valueForm(audit, false)))
            + limit.map(most -> " WITHIN " + most.sql()).orElse("")
            + keepWords()
            + shape.clause()
            + (audit ? " WITH AUDIT" : "");
    String sql =
        left.sql() + " " + draft.either(clause, join(key.inJoin(), time.inJoin(), leftTerm));
    Relation joined = output(left, sql, hidden, using ? Optional.of(key) : Optional.empty());
    if (!audit) {
      return joined;
    }
    Attribute distance = new Attribute(alias, "match_distance", "v", true, distance(time));
    return new Relation(
        joined.sql(), Relation.concat(joined.attributes(), List.of(distance)), List.of());
  }

  /**
   * On Calcite it has the type of the match's own column, since some faults there depend on that.
   */
  private String distance(Attribute time) {
    String form = draft.engine == Engine.CALCITE ? "CAST(%s.t - %s AS DECIMAL(19))" : "(%s.t - %s)";
    return form.formatted(alias, time.inJoin());
  }

  private boolean choosesUsing(Relation left, Attribute key) {
    return !keys.isEmpty()
        && !shape.onlyFilters()
        && !dice.oneIn(3)
        && keys.stream()
            .allMatch(name -> left.named(name).equals(Optional.of(left.beside(key, name))));
  }

  private boolean choosesAudit() {
    return dice.oneIn(6) && !shape.measures() && !shape.onlyFilters();
  }

  private boolean choosesAsof() {
    return dice.oneIn(3) && direction != Direction.NEAREST;
  }

  private String keepWords() {
    return keep.isEmpty() || shape.onlyFilters()
        ? ""
        : " KEEP " + (keep.equals("BY") ? "FIRST BY (%s.v DESC, n)".formatted(alias) : keep);
  }

  /** The columns after the match, given the left's key if it is matched by USING. */
  private Relation output(
      Relation left, String sql, List<String> hidden, Optional<Attribute> using) {
    if (shape.onlyFilters()) {
      return new Relation(sql, left.attributes(), left.star());
    }
    Relation joined = left.with(masterColumns(hidden, using.isPresent()), sql);
    for (String name : using.isPresent() && shape.addsUnusedRows() ? keys : List.<String>of()) {
      joined = joined.merging(left.beside(using.orElseThrow(), name), alias);
    }
    return joined;
  }

  private List<String> hiddenNames(boolean using, boolean bareRoll) {
    return Relation.concat(using ? keys : List.of(), bareRoll ? List.of("t") : List.of());
  }

  private Relation masterColumns(List<String> hidden, boolean using) {
    if (shape.measures()) {
      return Relation.table("", alias, Tables.COLUMNS).hiding(hidden).withStar(List.of());
    }
    return masterTable
        .hiding(hidden)
        .withStar(
            masterTable.star().stream().filter(a -> !using || !keys.contains(a.name())).toList());
  }

  private List<String> keyTerms(Relation left, Attribute key) {
    List<String> ours = keys.stream().map(name -> left.beside(key, name).qualified(draft)).toList();
    List<String> theirs =
        keys.stream()
            .map(name -> name.equals("k") ? computed(alias + ".k") : alias + ".s")
            .toList();
    if (keys.size() > 1 && dice.oneIn(2)) {
      return List.of("(%s) = (%s)".formatted(String.join(", ", ours), String.join(", ", theirs)));
    }
    String form = dice.pick(List.of("%s = %s", "%2$s = %1$s"));
    return IntStream.range(0, keys.size())
        .mapToObj(i -> form.formatted(ours.get(i), theirs.get(i)))
        .toList();
  }

  /** At times the same number as an expression, which a front end must add to its input. */
  private String computed(String column) {
    return dice.oneIn(4) ? column + " + 0" : column;
  }

  private void require(Predicate<Row> test) {
    eligible = eligible.and((time, row) -> test.test(row));
  }

  private String masterTerm(Relation both) {
    String prefix = draft.has(Ability.CLAUSE) ? alias + "." : "";
    switch (dice.between(0, 11)) {
      case 0 -> {
        Draft.Constant<String> pattern =
            draft.constant(each -> each.pick(List.of("x%", "y%", "%")));
        require(row -> row.w() != null && row.w().startsWith(pattern.value().replace("%", "")));
        return prefix + "w LIKE " + pattern.sql();
      }
      case 1 -> {
        Draft.Constant<Integer> one = draft.constant(each -> each.between(0, 2));
        require(row -> row.v() != null && (row.v() >= 4 || row.v().equals(one.value())));
        return prefix + "v IN (5, 4, " + one.sql() + ")";
      }
      case 2 -> {
        List<Row> others = draft.tables.rows("c");
        require(row -> row.v() != null && others.stream().anyMatch(c -> row.v().equals(c.v())));
        return prefix + "v IN (SELECT v FROM c)";
      }
      case 3 -> {
        require(row -> row.n() % 4 != 1);
        String own = "x" + master.table();
        return (both.named(own).isPresent() ? "" : prefix) + own + " <> 1";
      }
      default -> {
        return "";
      }
    }
  }

  private String pairTerm(Relation both, Attribute time) {
    if (!dice.oneIn(6)) {
      return "";
    }
    eligible = eligible.and((left, row) -> row.v() != null && !row.v().equals(left));
    return alias + ".v <> " + both.write(draft, time);
  }

  /** A limit as a term. An ASOF JOIN would take one between the two sides for its roll. */
  private String distanceTerm(Relation both, Attribute time, boolean asof) {
    if (!dice.oneIn(3)) {
      return "";
    }
    Draft.Constant<Integer> most = draft.constant(each -> each.between(0, 3));
    Term term = dice.pick(List.of(Term.BOUND_BACK, Term.BOUND_FORWARD));
    int sign = term == Term.BOUND_BACK ? -1 : 1;
    IntPredicate near;
    String form;
    switch (dice.between(0, asof ? 2 : 5)) {
      case 0 -> {
        near = ahead -> Math.abs(ahead) < most.value();
        form = "ABS(%1$s - %2$s) < %3$s";
      }
      case 1 -> {
        near = ahead -> ahead <= 0 && -ahead <= most.value();
        form =
            dice.pick(
                List.of("%1$s - %2$s BETWEEN 0 AND %3$s", "%2$s BETWEEN %1$s - %3$s AND %1$s"));
      }
      case 2 -> {
        near = ahead -> -ahead < most.value();
        form = "%1$s - %2$s < %3$s";
      }
      default -> {
        near = ahead -> sign * ahead <= most.value();
        form = dice.pick(DistanceTerm.spellings(term, true));
      }
    }
    eligible = eligible.and((left, row) -> row.t() != null && near.test(row.t() - left));
    // Calcite infers no type for a parameter that is subtracted.
    String amount = draft.engine == Engine.CALCITE ? "CAST(" + most.sql() + " AS INT)" : most.sql();
    return form.formatted(both.write(draft, time), alias + ".t", amount);
  }

  /**
   * A format for both roll values. Where nothing measures them, it may make rows or texts in the
   * same order.
   */
  private String valueForm(boolean audit, boolean asof) {
    boolean measured = audit || limit.isPresent() || direction == Direction.NEAREST;
    return measured || dice.oneIn(2)
        ? "%s"
        : dice.pick(
            List.of(
                "(%s, 0)",
                "(SIGN(%1$s - 3), %1$s)", asof ? "CAST(%s + 500 AS VARCHAR(9))" : "ROW(%s)"));
  }

  private String asof(List<String> terms, Attribute time, String form) {
    String operator = (direction == Direction.BACK ? " >" : " <") + (strictly ? " " : "= ");
    List<String> all =
        Relation.concat(
            terms,
            List.of(
                form.formatted(time.qualified(draft)) + operator + form.formatted(alias + ".t")));
    return (shape.join().equals("INNER") ? "ASOF JOIN " : "ASOF " + shape.join() + " JOIN ")
        + masterTable.sql()
        + " ON "
        + String.join(" AND ", all);
  }

  private String rolling(
      boolean using, List<String> terms, Attribute time, boolean bareRoll, String form) {
    String on = terms.isEmpty() ? "" : " ON " + String.join(" AND ", terms);
    return (shape.join().equals("LEFT") ? "" : shape.join() + " ")
        + "ROLLING MATCH "
        + masterTable.sql()
        + (using ? " USING (" + String.join(", ", keys) + ")" : on)
        + (" ROLL "
            + (bareRoll ? "t" : form.formatted(computed(time.qualified(draft))))
            + (strictly ? " STRICTLY " : " ")
            + direction
            + (bareRoll ? "" : " TO " + form.formatted(computed(alias + ".t"))));
  }

  /** The winner is looked up in the plain table, however the master was disguised. */
  private String join(String key, String time, String leftTerm) {
    List<Row> rows = master.rows();
    Comparator<Row> order =
        switch (keep) {
          case "BY" ->
              Comparator.<Row>comparingInt(row -> row.v() == null ? 1 : -row.v())
                  .thenComparing(Row::n);
          case "LAST" -> Comparator.<Row>comparingInt(rows::indexOf).reversed();
          default -> Comparator.comparingInt(rows::indexOf);
        };
    int most = limit.map(Draft.Constant::value).orElse(Integer.MAX_VALUE);
    Rule rule = new Rule(!keys.isEmpty(), direction, strictly, most, eligible, order);
    if (!draft.isJoin()) {
      return "";
    } else if (shape.isPlain()) {
      return "%s JOIN %s %s ON %3$s.n = %s"
              .formatted(shape.join(), master.table(), alias, rule.winner(rows, key, time))
          + (leftTerm.isEmpty() ? "" : " AND " + leftTerm);
    }
    String code =
        leftTerm.isEmpty()
            ? rule.code(key, time)
            : "CASE WHEN %s THEN %s END".formatted(leftTerm, rule.code(key, time));
    return shape.joins(rule.windows(rows), code, master.table(), alias, draft.engine);
  }

  /** The table function, over a table or a query in parentheses that has the given columns. */
  Relation function(String left, List<String> columns) {
    List<String> taken =
        draft.has(Ability.STRUCTS) && !shape.measures()
            ? List.of("n", "v", "w", "r", "p")
            : List.of("n", "v", "w");
    List<String> options =
        new ArrayList<>(
            List.of(
                "rolltype=" + direction,
                "var=" + (shape.measures() ? "" : String.join(" ", taken))));
    options.add("strict=" + (strictly ? "Y" : "N"));
    options.addAll(shape.options());
    options.add("wh=" + draft.alone(() -> masterTerm(masterTable)));
    options.addAll(
        keep.equals("BY") ? List.of("keep=FIRST", "keep_by=v DESC, n") : List.of("keep=" + keep));
    options.replaceAll(Dialect.H2::literal);
    for (String side : limit.isEmpty() ? List.<String>of() : List.of("back", "forward")) {
      String most = limit.get().sql();
      options.add(
          (most.startsWith("?") ? "CONCAT('roll_%s_limit=', %s)" : "'roll_%s_limit=%s'")
              .formatted(side, most));
    }
    String name = draft.newName("f");
    List<Attribute> outputs = new ArrayList<>(Relation.table("", name, columns).attributes());
    StringBuilder items =
        new StringBuilder(
            columns.stream()
                .map(
                    column ->
                        (shape.addsUnusedRows() && keys.contains(column)
                                ? "COALESCE(l.%1$s, %2$s.%1$s) AS %1$s"
                                : "l.%s")
                            .formatted(column, alias))
                .collect(Collectors.joining(", ")));
    for (String column : taken) {
      String label = columns.contains(column) ? column + "_master" : column;
      outputs.add(Attribute.of(name, label, column));
      items.append(", %s.%s AS %s".formatted(alias, column, label));
    }
    String join = "(SELECT %s FROM %s l %s)".formatted(items, left, join("l.k", "l.t", ""));
    String call = call(draft, left, master.source(), String.join(" ", keys), options);
    return new Relation(
        draft.either(call, join) + " " + name, outputs, shape.measures() ? List.of() : outputs);
  }

  /** A call of the function that rolls on t. The options are SQL. */
  static String call(Draft draft, String left, String master, String keys, List<String> options) {
    UnaryOperator<String> input =
        source ->
            draft.engine == Engine.SPARK
                ? "TABLE" + (source.startsWith("(") ? source : "(" + source + ")")
                : Dialect.H2.literal(source);
    return "ROLLING_MATCH(%s, %s, '%s', 't', 'null_keys=DISTINCT', %s)"
        .formatted(input.apply(left), input.apply(master), keys, String.join(", ", options));
  }
}
