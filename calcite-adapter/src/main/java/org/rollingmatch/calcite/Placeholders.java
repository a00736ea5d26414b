package org.rollingmatch.calcite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.rollingmatch.calcite.grammar.SqlRollingMatch;
import org.rollingmatch.calcite.grammar.SqlRollingMatch.Slot;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.scan.ComputedColumn;

/**
 * Lets Calcite find the columns that a match adds. It takes the match for a join, which has only
 * the columns of its inputs. So the master is given a <em>placeholder</em> for each computed
 * column, and under RIGHT and FULL for each merged USING column.
 *
 * <p>Where a match does not give the master's own columns, those are hidden once its clause is
 * bound, and shown again only while that is converted.
 */
final class Placeholders {
  private static final String PREFIX = "$added";

  /** A computed column whose name the master has too. It keeps the name of its placeholder. */
  record Clash(SqlRollingMatch match, String name, String placeholder) {}

  private final SqlValidator validator;
  private final UnaryOperator<String> fold;
  private final List<Clash> clashes = new ArrayList<>();
  private final IdentityHashMap<SqlRollingMatch, RelDataType> hiddenTypes = new IdentityHashMap<>();
  private final IdentityHashMap<SqlRollingMatch, List<String>> merged = new IdentityHashMap<>();

  Placeholders(SqlValidator validator, UnaryOperator<String> fold) {
    this.validator = validator;
    this.fold = fold;
  }

  /** The names in USING that stand for a merged column. */
  static List<SqlNode> mergedNames(SqlRollingMatch match, MatchOptions options) {
    return options.join().addsUnusedRows() ? match.list(Slot.USING) : List.of();
  }

  /** How many placeholders a match has. */
  static int count(SqlRollingMatch match, MatchOptions options) {
    return ComputedColumn.of(options).size() + mergedNames(match, options).size();
  }

  /** Whether a match's master is put in a query of our own. */
  static boolean wrapsMaster(SqlRollingMatch match, MatchOptions options) {
    return count(match, options) > 0 || !options.givesMasterColumns();
  }

  /** Gives a match's master its placeholders. */
  static void add(SqlRollingMatch match, MatchOptions options) {
    SqlNode master = match.getRight();
    if (!wrapsMaster(match, options)) {
      return;
    } else if (master instanceof SqlJoin) {
      throw BoundClause.locate(
          Fault.UNSUPPORTED.error(
              "This match needs a master that has one alias. Put the join in a subquery."),
          List.of(),
          master);
    }
    SqlParserPos position = master.getParserPosition();
    SqlNodeList items = SqlNodeList.of(position, new ArrayList<>());
    items.add(SqlIdentifier.star(position));
    for (int i = 0; i < count(match, options); i++) {
      items.add(
          SqlValidatorUtil.addAlias(SqlLiteral.createExactNumeric("0", position), PREFIX + i));
    }
    SqlNode select =
        new SqlSelect(
            position, null, items, master, null, null, null, null, null, null, null, null, null);
    SqlNode named = master;
    while (named.isA(
        EnumSet.of(SqlKind.TABLESAMPLE, SqlKind.TABLE_REF, SqlKind.EXTEND, SqlKind.SNAPSHOT))) {
      named = ((SqlCall) named).operand(0);
    }
    String alias = SqlValidatorUtil.alias(named);
    match.setRight(alias == null ? select : SqlValidatorUtil.addAlias(select, alias));
  }

  /** Gives the placeholders their real names and types, once the clause is bound. */
  void define(
      SqlRollingMatch match,
      MatchOptions options,
      Function<ComputedColumn, RelDataType> computedTypes,
      List<RelDataType> mergedTypes) {
    SqlValidatorNamespace master = masterOf(match);
    RelDataTypeFactory.Builder row = validator.getTypeFactory().builder();
    if (options.givesMasterColumns()) {
      row.addAll(Util.skipLast(master.getRowType().getFieldList(), count(match, options)));
    } else {
      hiddenTypes.put(match, master.getRowType());
    }
    int number = 0;
    for (ComputedColumn column : ComputedColumn.of(options)) {
      String name = column.storedName(fold);
      String placeholder = PREFIX + number++;
      boolean taken = validator.getCatalogReader().nameMatcher().field(row.build(), name) != null;
      if (taken) {
        clashes.add(new Clash(match, name, placeholder));
      }
      row.add(taken ? placeholder : name, computedTypes.apply(column));
    }
    List<String> placeholders = new ArrayList<>();
    for (RelDataType type : mergedTypes) {
      placeholders.add(PREFIX + "Key" + placeholders.size());
      row.add(Util.last(placeholders), type);
    }
    merged.put(match, placeholders);
    master.setType(row.build());
  }

  private SqlValidatorNamespace masterOf(SqlRollingMatch match) {
    return requireNonNull(validator.getNamespace(match.getRight()));
  }

  /** Does work that may name the master's own columns. */
  void withOwnColumns(SqlRollingMatch match, Runnable work) {
    SqlValidatorNamespace master = masterOf(match);
    RelDataType outside = master.getRowType();
    RelDataType own = hiddenTypes.get(match);
    if (own == null) {
      work.run();
      return;
    }
    master.setType(own);
    try {
      work.run();
    } finally {
      master.setType(outside);
    }
  }

  /** The placeholder of each of the {@link #mergedNames}; none until the clause is bound. */
  List<String> mergedColumns(SqlRollingMatch match) {
    return merged.getOrDefault(match, List.of());
  }

  static boolean isMerged(SqlNode value) {
    return value instanceof SqlIdentifier name && Util.last(name.names).startsWith(PREFIX + "Key");
  }

  List<Clash> clashes() {
    return clashes;
  }

  /** The name by which the user knows a column of a FROM item. */
  String label(String column) {
    return clashes.stream()
        .filter(clash -> clash.placeholder().equals(column))
        .map(Clash::name)
        .findFirst()
        .orElse(column);
  }
}
