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
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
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
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.OutputNames;
import org.rollingmatch.core.bind.StarLabels;

/** Calcite's validator, extended with the clause. Use it with {@link RollingMatchConverter}. */
public final class RollingMatchValidator extends CalciteSqlValidator {
  /** Makes Calcite's parser with the clause in it. */
  public static final SqlParserImplFactory PARSER_FACTORY = RollingMatchParserImpl.FACTORY;

  private static final Pattern FINER_THAN_MILLISECONDS = Pattern.compile("\\.\\d{3}0*[1-9]");
  private static final String CLAUSE = "ROLLING MATCH";

  private final Casing casing;
  private final IdentityHashMap<SqlValidatorScope, FromColumns> queriesWithMatch =
      new IdentityHashMap<>();
  private final Placeholders placeholders;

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
    this.placeholders = new Placeholders(this, name -> SqlParserUtil.toCase(name, casing));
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
      consistentOptions(match).ifPresent(options -> Placeholders.add(match, options));
    }
    return rewritten;
  }

  private static Optional<MatchOptions> consistentOptions(SqlRollingMatch match) {
    try {
      return Optional.of(ClauseBinder.options(match));
    } catch (MatchException contradictoryOptions) {
      return Optional.empty(); // The binder reports this, with its place in the text.
    }
  }

  Placeholders placeholders() {
    return placeholders;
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
    for (Placeholders.Clash clash : placeholders.clashes()) {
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
      refuseMergedUsing(join);
    } else if (!bound.containsKey(match)) {
      SqlValidatorScope joinScope = getJoinScope(match);
      validateFrom(match.getLeft(), unknownType, joinScope);
      validateFrom(match.getRight(), unknownType, joinScope);
      bound.put(match, new ClauseBinder(this, match, joinScope).bind());
    }
  }

  /** Calcite would join by the left's column, and not by the merged one. */
  private void refuseMergedUsing(SqlJoin join) {
    for (String name : Objects.requireNonNullElse(usingNames(join), List.<String>of())) {
      for (SqlNode side : List.of(join.getLeft(), join.getRight())) {
        if (FromColumns.holdsMatch(side)
            && new FromColumns(this, side).find(name).filter(Placeholders::isMerged).isPresent()) {
          throw unsupported(
              join,
              "After a RIGHT or FULL match with USING, a join cannot have USING or NATURAL on the"
                  + " same column. Write ON.");
        }
      }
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
        String label = SqlValidatorUtil.alias(item);
        columns.qualify(item, columns::shares);
        items.add(
            label != null && Placeholders.isMerged(item)
                ? SqlValidatorUtil.addAlias(item, label)
                : item);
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
