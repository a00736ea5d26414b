package org.rollingmatch.calcite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalciteSqlValidator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserImplFactory;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.grammar.Clause;
import org.rollingmatch.calcite.grammar.SqlRollingMatch;
import org.rollingmatch.calcite.grammar.SqlRollingMatch.Slot;
import org.rollingmatch.calcite.grammar.sql.RollingMatchParserImpl;
import org.rollingmatch.calcite.source.JdbcSources;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.OutputNames;
import org.rollingmatch.core.bind.StarLabels;
import org.rollingmatch.core.scan.ComputedColumn;

/** Calcite's validator, extended with the clause. Use it with {@link RollingMatchConverter}. */
public final class RollingMatchValidator extends CalciteSqlValidator {
  /** Makes Calcite's parser with the clause in it. */
  public static final SqlParserImplFactory PARSER_FACTORY = RollingMatchParserImpl.FACTORY;

  private static final Pattern FINER_THAN_MILLISECONDS = Pattern.compile("\\.\\d{3}0*[1-9]");
  private static final String CLAUSE = "ROLLING MATCH";

  /** How the name of a placeholder begins. See {@link #withPlaceholders}. */
  private static final String PLACEHOLDER = "$audit";

  /** A computed column whose name the master has too. It keeps the name of its placeholder. */
  private record Clash(SqlRollingMatch match, String name, String placeholder) {}

  private final Casing casing;
  private final IdentityHashMap<SqlValidatorScope, FromColumns> queriesWithMatch =
      new IdentityHashMap<>();
  private final List<Clash> clashes = new ArrayList<>();

  /** Where the stars stood that have been replaced by their columns. */
  private final Set<SqlParserPos> stars = new HashSet<>();

  private final IdentityHashMap<SqlRollingMatch, BoundClause> bound = new IdentityHashMap<>();

  public RollingMatchValidator(
      SqlOperatorTable operators,
      CalciteCatalogReader catalog,
      JavaTypeFactory typeFactory,
      Config config) {
    super(operators, catalog, typeFactory, config.withIdentifierExpansion(true));
    this.casing =
        Objects.requireNonNullElse(catalog.getConfig(), CalciteConnectionConfig.DEFAULT)
            .unquotedCasing();
  }

  /** Refuses a statement with a match if Calcite would cut one of its times to milliseconds. */
  @Override
  public SqlNode validate(SqlNode statement) {
    List<SqlUnknownLiteral> tooFine = new ArrayList<>();
    statement.accept(
        new SqlBasicVisitor<Void>() {
          @Override
          public @Nullable Void visit(SqlLiteral literal) {
            if (literal instanceof SqlUnknownLiteral time
                && time.tag.contains("TIME")
                && FINER_THAN_MILLISECONDS.matcher(time.getValue()).find()) {
              tooFine.add(time);
            }
            return null;
          }
        });
    SqlNode validated = super.validate(statement);
    if (hasMatch() && !tooFine.isEmpty()) {
      SqlUnknownLiteral time = tooFine.get(0);
      String cause = "Calcite keeps only the milliseconds of '%s'.".formatted(time.getValue());
      throw BoundClause.locate(JdbcSources.refusal(cause), List.of(), time);
    }
    return validated;
  }

  boolean hasMatch() {
    return !bound.isEmpty();
  }

  BoundClause bound(SqlRollingMatch match) {
    return requireNonNull(bound.get(match), "the match has not been validated");
  }

  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(@Nullable SqlNode node, boolean from) {
    SqlNode rewritten = super.performUnconditionalRewrites(node, from);
    if (rewritten instanceof SqlAsofJoin join) {
      // From another parser, such as Babel.
      Clause<SqlNode> clause = new Clause<>();
      clause.asof = true;
      clause.join = join.getJoinType() == JoinType.LEFT_ASOF ? "LEFT" : "INNER";
      clause.master = join.getRight();
      clause.matchCondition = join.getMatchCondition();
      clause.on = join.getCondition();
      rewritten = SqlRollingMatch.of(join.getParserPosition(), join.getLeft(), clause);
    }
    if (rewritten instanceof SqlRollingMatch match) {
      SqlNode master = SqlUtil.stripAs(match.getRight());
      if (master.isA(EnumSet.of(SqlKind.LATERAL, SqlKind.UNNEST))) {
        throw unsupported(
            master,
            "A master cannot be LATERAL or UNNEST. Select its rows in a subquery, and relate them"
                + " to the left with ON.");
      }
      int computed = computedColumns(match).size();
      if (computed > 0) {
        match.setRight(withPlaceholders(match.getRight(), computed));
      }
    }
    return rewritten;
  }

  private static List<ComputedColumn> computedColumns(SqlRollingMatch match) {
    try {
      return ComputedColumn.of(ClauseBinder.options(match));
    } catch (MatchException contradictoryOptions) {
      return List.of(); // The binder reports this, with its place in the text.
    }
  }

  /**
   * The master with a placeholder column for each computed column. Calcite takes the match for a
   * join, which has only the columns of its inputs; so the computed ones must seem to be the
   * master's.
   */
  private SqlNode withPlaceholders(SqlNode master, int count) {
    if (master instanceof SqlJoin) {
      throw unsupported(
          master, "WITH AUDIT needs a master that has one alias. Put the join in a subquery.");
    }
    SqlParserPos position = master.getParserPosition();
    SqlNodeList items = SqlNodeList.of(position, new ArrayList<>());
    items.add(SqlIdentifier.star(position));
    for (int i = 0; i < count; i++) {
      items.add(
          SqlValidatorUtil.addAlias(SqlLiteral.createExactNumeric("0", position), PLACEHOLDER + i));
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
    return alias == null ? select : SqlValidatorUtil.addAlias(select, alias);
  }

  /**
   * Gives the placeholders their real names and types, once the types of the roll values are known.
   */
  void defineComputedColumns(
      SqlRollingMatch match, List<ComputedColumn> computed, List<RelDataType> types) {
    SqlValidatorNamespace master = requireNonNull(getNamespace(match.getRight()));
    RelDataTypeFactory.Builder row = typeFactory.builder();
    row.addAll(Util.skipLast(master.getRowType().getFieldList(), computed.size()));
    for (int i = 0; i < computed.size(); i++) {
      String name = SqlParserUtil.toCase(computed.get(i).name(), casing);
      boolean taken = getCatalogReader().nameMatcher().field(master.getRowType(), name) != null;
      if (taken) {
        clashes.add(new Clash(match, name, PLACEHOLDER + i));
      }
      row.add(taken ? PLACEHOLDER + i : name, types.get(i));
    }
    master.setType(row.build());
  }

  /** The name by which the user knows a column of a FROM item. */
  String label(String column) {
    return clashes.stream()
        .filter(clash -> clash.placeholder().equals(column))
        .map(Clash::name)
        .findFirst()
        .orElse(column);
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode expression) {
    refuseClash(scope, expression);
    return super.deriveType(scope, expression);
  }

  @Override
  public void validateIdentifier(SqlIdentifier name, SqlValidatorScope scope) {
    refuseClash(scope, name);
    super.validateIdentifier(name, scope);
  }

  /**
   * Refuses a name, outside the clause itself, that is both a master column's and a computed
   * column's.
   */
  private void refuseClash(SqlValidatorScope scope, SqlNode expression) {
    for (Clash clash : clashes) {
      if (expression instanceof SqlIdentifier name
          && getCatalogReader().nameMatcher().matches(Util.last(name.names), clash.name())
          && !stars.contains(name.getParserPosition())
          && scope != getJoinScope(clash.match())
          && scope.fullyQualify(name).namespace == getNamespace(clash.match().getRight())) {
        throw BoundClause.locate(StarLabels.computedNameIsTaken(clash.name()), List.of(), name);
      }
    }
  }

  OutputNames outputNames() {
    return new OutputNames(
        !getCatalogReader().nameMatcher().isCaseSensitive(),
        name -> SqlParserUtil.toCase(name, casing));
  }

  /** The name of the roll column that both sides have, or null if the match names each side's. */
  @Nullable String sharedRoll(SqlRollingMatch match) {
    return match.get(Slot.TO) == null
            && match.get(Slot.ROLL) instanceof SqlIdentifier name
            && name.isSimple()
        ? name.getSimple()
        : null;
  }

  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    if (!(join instanceof SqlRollingMatch match)) {
      super.validateJoin(join, scope);
    } else if (!bound.containsKey(match)) {
      SqlValidatorScope joinScope = getJoinScope(match);
      validateFrom(match.getLeft(), unknownType, joinScope);
      validateFrom(match.getRight(), unknownType, joinScope);
      bound.put(match, new ClauseBinder(this, match, joinScope).bind());
    }
  }

  void validateCondition(SqlValidatorScope scope, SqlNode condition) {
    validateWhereOrOn(scope, condition, "ON");
  }

  /** Validates an expression of the clause. A bare parameter or NULL takes the given type. */
  void validateValue(SqlValidatorScope scope, SqlNode value, RelDataType type) {
    if (value instanceof SqlDynamicParam || SqlUtil.isNullLiteral(value, false)) {
      inferUnknownTypes(type, scope, value);
    } else {
      // Calcite offers its ban on aggregate and window functions only for conditions.
      validateWhereOrOn(
          scope, SqlStdOperatorTable.IS_NULL.createCall(value.getParserPosition(), value), CLAUSE);
    }
  }

  /**
   * Once the tables of a FROM item are known, qualifies each bare USING or ROLL name with the
   * left's alias. Calcite would find such a name ambiguous.
   */
  @Override
  protected void validateFrom(SqlNode from, RelDataType target, SqlValidatorScope scope) {
    super.validateFrom(from, target, scope);
    if (scope instanceof SelectScope selectScope) {
      SqlSelect select = selectScope.getNode();
      if (from == select.getFrom()) {
        qualifyOuterNames(selectScope);
      }
      if (from == select.getFrom() && FromColumns.holdsMatch(from)) {
        FromColumns columns = new FromColumns(this, from);
        qualify(select, columns);
        queriesWithMatch.put(selectScope, columns);
      }
    } else if (scope.getNode() instanceof SqlJoin join
        && from == join.getRight()
        && !(join instanceof SqlRollingMatch)
        && join.getConditionType() == JoinConditionType.ON
        && FromColumns.holdsMatch(join)) {
      FromColumns columns = new FromColumns(this, join);
      columns.qualify(join.getCondition(), columns::shares);
    }
  }

  /** Does the same for the names by which a subquery means the columns of a match around it. */
  private void qualifyOuterNames(SelectScope subquery) {
    SqlSelect select = subquery.getNode();
    SqlValidatorScope scope = subquery.getParent();
    for (; scope instanceof DelegatingScope inner; scope = inner.getParent()) {
      FromColumns columns = queriesWithMatch.get(scope);
      if (columns != null) {
        for (SqlNode clause :
            Arrays.asList(select.getSelectList(), select.getWhere(), select.getHaving())) {
          columns.qualify(clause, name -> columns.shares(name) && meanSame(name, subquery, inner));
        }
      }
    }
  }

  /** Whether two scopes find a bare name in the same tables. */
  private boolean meanSame(String name, SelectScope first, SqlValidatorScope second) {
    SqlNameMatcher matcher = getCatalogReader().nameMatcher();
    return first
        .findQualifyingTableNames(name, first.getNode(), matcher)
        .equals(second.findQualifyingTableNames(name, first.getNode(), matcher));
  }

  private void qualify(SqlSelect select, FromColumns columns) {
    SqlNodeList items = selectList(select, columns);
    select.setSelectList(items);
    SqlNodeList group = select.getGroup();
    for (int i = 0; group != null && i < group.size(); i++) {
      if (group.get(i) instanceof SqlIdentifier name
          && name.isSimple()
          && columns.shares(name.getSimple())) {
        Optional<SqlNode> output = output(items, name.getSimple()).map(SqlUtil::stripAs);
        if (output.isPresent() && !SqlUtil.containsAgg(output.get())) {
          group.set(i, output.get());
        }
      }
    }
    for (SqlNode clause :
        Arrays.asList(
            select.getWhere(),
            group,
            select.getHaving(),
            select.getWindowList(),
            select.getQualify())) {
      columns.qualify(clause, columns::shares);
    }
    columns.qualify(
        select.getOrderList(), name -> columns.shares(name) && output(items, name).isEmpty());
  }

  /** The select list with its stars expanded and its bare USING and ROLL names qualified. */
  private SqlNodeList selectList(SqlSelect select, FromColumns columns) {
    SqlNodeList items = new SqlNodeList(select.getSelectList().getParserPosition());
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1) {
        stars.add(item.getParserPosition());
        items.addAll(columns.star(item.getParserPosition()));
      } else if (item instanceof SqlIdentifier name && name.isStar() && columns.hasClash(name)) {
        stars.add(item.getParserPosition());
        items.addAll(columns.starOfTable(name));
      } else {
        columns.qualify(item, columns::shares);
        items.add(item);
      }
    }
    return items;
  }

  /** The select item with a label. */
  private Optional<SqlNode> output(SqlNodeList items, String name) {
    SqlNameMatcher matcher = getCatalogReader().nameMatcher();
    return items.stream()
        .filter(
            item -> {
              String alias = SqlValidatorUtil.alias(item);
              return alias != null && matcher.matches(alias, name);
            })
        .findFirst();
  }

  /**
   * Calcite passes the list that it read before {@link #validateFrom} expanded the stars, so the
   * current one is used.
   */
  @Override
  protected RelDataType validateSelectList(
      SqlNodeList items, SqlSelect select, RelDataType target) {
    return super.validateSelectList(select.getSelectList(), select, target);
  }

  /**
   * Lists the parameters in the order of the text. Calcite takes that of the tree, where a match's
   * BACK limit always precedes its FORWARD limit.
   */
  @Override
  public RelDataType getParameterRowType(SqlNode query) {
    SortedMap<Integer, SqlDynamicParam> parameters = new TreeMap<>();
    query.accept(
        new SqlShuttle() {
          @Override
          public SqlNode visit(SqlDynamicParam parameter) {
            parameters.putIfAbsent(parameter.getIndex(), parameter);
            return parameter;
          }
        });
    return super.getParameterRowType(new SqlNodeList(parameters.values(), SqlParserPos.ZERO));
  }

  private static MatchException unsupported(SqlNode place, String message) {
    return BoundClause.locate(Fault.UNSUPPORTED.error("%s", message), List.of(), place);
  }
}
