package org.rollingmatch.calcite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.grammar.SqlRollingMatch;
import org.rollingmatch.calcite.grammar.SqlRollingMatch.Slot;
import org.rollingmatch.core.bind.SharedName;
import org.rollingmatch.core.bind.StarLabels;

/** The columns that a FROM clause with a match offers to {@code *} and to bare names. */
final class FromColumns {
  /**
   * One column.
   *
   * @param label its name in {@code *}; null if {@code *} leaves it out
   * @param bare whether its bare name can mean it
   */
  private record NamedValue(String name, SqlNode value, @Nullable String label, boolean bare) {}

  private final RollingMatchValidator validator;
  private final SqlNameMatcher matcher;
  private final List<NamedValue> columns = new ArrayList<>();
  private final Set<String> tables;

  /** Takes a FROM item whose tables have been validated. */
  FromColumns(RollingMatchValidator validator, SqlNode from) {
    this.validator = validator;
    this.matcher = validator.getCatalogReader().nameMatcher();
    this.tables = matcher.createSet();
    if (from instanceof SqlJoin join) {
      FromColumns left = new FromColumns(validator, join.getLeft());
      FromColumns right = new FromColumns(validator, join.getRight());
      tables.addAll(left.tables);
      tables.addAll(right.tables);
      if (join instanceof SqlRollingMatch match) {
        addMatch(match, left, right);
      } else {
        addJoin(join, left, right);
      }
    } else {
      String table = alias(from);
      tables.add(table);
      for (String name :
          requireNonNull(validator.getNamespace(from)).getRowType().getFieldNames()) {
        SqlNode value = new SqlIdentifier(List.of(table, name), from.getParserPosition());
        columns.add(new NamedValue(name, value, validator.placeholders().label(name), true));
      }
    }
  }

  /** The alias of a FROM item that is no join. The validator has given one to each. */
  static String alias(SqlNode item) {
    String alias = SqlValidatorUtil.alias(item);
    return alias != null ? alias : alias(((SqlCall) item).operand(0));
  }

  static boolean holdsMatch(SqlNode from) {
    return from instanceof SqlRollingMatch
        || (from instanceof SqlJoin join
            && (holdsMatch(join.getLeft()) || holdsMatch(join.getRight())));
  }

  private void addMatch(SqlRollingMatch match, FromColumns left, FromColumns master) {
    Set<String> using = matcher.createSet();
    using.addAll(SqlIdentifier.simpleNames(match.list(Slot.USING)));
    String sharedRoll = validator.sharedRoll(match);
    List<String> placeholders = validator.placeholders().mergedColumns(match);
    addLeft(match, left, master);
    List<String> leftLabels =
        left.columns.stream().map(NamedValue::label).filter(Objects::nonNull).toList();
    StarLabels labels = new StarLabels(validator.outputNames(), leftLabels);
    for (NamedValue column : master.columns) {
      Optional<SharedName> shared = Optional.empty();
      if (placeholders.contains(column.name)) {
        continue;
      } else if (using.contains(column.name)) {
        // A measure of that name is no copy of the key, so * gives it.
        shared =
            Optional.of(match.list(Slot.MEASURES).isEmpty() ? SharedName.USING : SharedName.ROLL);
      } else if (sharedRoll != null && matcher.matches(sharedRoll, column.name)) {
        shared = Optional.of(SharedName.ROLL);
      }
      String label = column.label == null ? null : labels.next(column.label, shared).orElse(null);
      columns.add(
          new NamedValue(column.name, column.value, label, column.bare && shared.isEmpty()));
    }
  }

  /** A merged column takes the place of the left's column of USING. */
  private void addLeft(SqlRollingMatch match, FromColumns left, FromColumns master) {
    List<String> using = SqlIdentifier.simpleNames(match.list(Slot.USING));
    List<String> placeholders = validator.placeholders().mergedColumns(match);
    for (NamedValue column : left.columns) {
      int key = placeholders.isEmpty() || !column.bare ? -1 : matcher.indexOf(using, column.name);
      if (key >= 0) {
        columns.add(
            new NamedValue(
                column.name, master.find(placeholders.get(key)).orElseThrow(), column.label, true));
      }
      columns.add(key < 0 ? column : new NamedValue(column.name, column.value, null, false));
    }
  }

  /** As in standard SQL, each column of USING or NATURAL comes once, and first. */
  private void addJoin(SqlJoin join, FromColumns left, FromColumns right) {
    Set<String> common = matcher.createSet();
    for (String name : Objects.requireNonNullElse(validator.usingNames(join), List.<String>of())) {
      Optional<SqlNode> first = left.find(name);
      Optional<SqlNode> second = right.find(name);
      if (first.isPresent() && second.isPresent() && common.add(name)) {
        SqlNode value =
            switch (join.getJoinType()) {
              case RIGHT -> second.get();
              case FULL ->
                  SqlStdOperatorTable.COALESCE.createCall(
                      join.getParserPosition(), first.get(), second.get());
              default -> first.get();
            };
        columns.add(new NamedValue(name, value, name, true));
      }
    }
    for (FromColumns side : List.of(left, right)) {
      for (NamedValue column : side.columns) {
        boolean merged = column.bare && common.contains(column.name);
        columns.add(merged ? new NamedValue(column.name, column.value, null, false) : column);
      }
    }
  }

  private List<NamedValue> named(String name) {
    return columns.stream().filter(column -> matcher.matches(column.name, name)).toList();
  }

  boolean has(String name) {
    return !named(name).isEmpty();
  }

  /** What a bare name means; empty if that is nothing, or more than one column. */
  Optional<SqlNode> find(String name) {
    List<NamedValue> found = named(name).stream().filter(NamedValue::bare).toList();
    return found.size() == 1 ? Optional.of(found.get(0).value) : Optional.empty();
  }

  /** Whether several columns have this name, which USING or ROLL gives to one of them. */
  boolean shares(String name) {
    return named(name).size() > 1 && find(name).isPresent();
  }

  /** The select items that {@code *} stands for. */
  List<SqlNode> star(SqlParserPos position) {
    Set<String> taken = matcher.createSet();
    List<SqlNode> items = new ArrayList<>();
    for (NamedValue column : columns) {
      if (column.label != null) {
        items.add(
            SqlValidatorUtil.addAlias(
                column.value.clone(position),
                SqlValidatorUtil.uniquify(column.label, taken, SqlValidatorUtil.EXPR_SUGGESTER)));
      }
    }
    return items;
  }

  /** Whether {@code table.*} would take in a column that still has the name of its placeholder. */
  boolean hasClash(SqlIdentifier star) {
    return ofTable(star)
        .anyMatch(
            column ->
                Placeholders.isMerged(column.value)
                    || !validator.placeholders().label(column.name).equals(column.name));
  }

  /** The select items that {@code table.*} stands for. */
  List<SqlNode> starOfTable(SqlIdentifier star) {
    Set<String> seen = new HashSet<>();
    return ofTable(star)
        .filter(column -> !Placeholders.isMerged(column.value) && seen.add(column.name))
        .map(
            column ->
                SqlValidatorUtil.addAlias(
                    column.value.clone(star.getParserPosition()),
                    validator.placeholders().label(column.name)))
        .toList();
  }

  private Stream<NamedValue> ofTable(SqlIdentifier star) {
    return columns.stream()
        .filter(
            column ->
                column.value instanceof SqlIdentifier value
                    && matcher.matches(value.names.get(0), star.names.get(0)));
  }

  /** Puts the table's name before each chosen bare name in an expression, in place. */
  void qualify(@Nullable SqlNode expression, Predicate<String> chosen) {
    forEachName(
        expression,
        name -> {
          if (name.isSimple()
              && chosen.test(name.getSimple())
              && validator.makeNullaryCall(name) == null
              && find(name.getSimple()).orElse(null) instanceof SqlIdentifier column) {
            name.setNames(column.names, null);
          }
        });
  }

  /** Whether an expression, whose names are qualified, reads one of these tables. */
  boolean areReadBy(SqlNode expression) {
    Set<String> read = matcher.createSet();
    forEachName(expression, name -> read.add(name.isSimple() ? "" : name.names.get(0)));
    return read.stream().anyMatch(tables::contains);
  }

  /** Visits the names of an expression, but not those in its subqueries, which have their own. */
  private static void forEachName(@Nullable SqlNode node, Consumer<SqlIdentifier> action) {
    if (node == null) {
      return;
    }
    node.accept(
        new SqlBasicVisitor<Void>() {
          @Override
          public @Nullable Void visit(SqlIdentifier name) {
            action.accept(name);
            return null;
          }

          @Override
          public @Nullable Void visit(SqlCall call) {
            if (!call.isA(SqlKind.QUERY) && call.getKind() != SqlKind.LAMBDA) {
              call.getOperator().acceptCall(this, call, true, ArgHandlerImpl.instance());
            }
            return null;
          }
        });
  }
}
