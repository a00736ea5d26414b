package org.rollingmatch.h2.match;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.h2.command.Parser;
import org.h2.command.query.Query;
import org.h2.engine.Session;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.Parameter;
import org.h2.message.DbException;
import org.h2.value.TypeInfo;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.h2.internal.SessionSql;
import org.rollingmatch.h2.internal.SharedViews;

/**
 * Prepares and runs our own queries inside a session, with the caller's rights and parameters.
 *
 * <p>They bypass JDBC, whose nested statements would disable cancel and restart the timeout.
 */
public final class H2Queries {
  private static final Pattern COUNTS_ROWS =
      Pattern.compile("\\b(QUALIFY|ROWNUM|OFFSET|FETCH)\\b(?!\")");

  private final SessionLocal session;
  private final List<Parameter> parameters;
  private boolean reusable = true;

  public H2Queries(SessionLocal session, List<Parameter> parameters) {
    this.session = session;
    this.parameters = parameters;
  }

  /** How the session's database reads SQL text. */
  public static SqlDialect dialect(Session session) {
    Session.StaticSettings settings = session.getStaticSettings();
    SqlDialect.Fold fold = settings.databaseToLower ? SqlDialect.Fold.LOWER : SqlDialect.Fold.NONE;
    return new SqlDialect(
        session.getDynamicSettings().mode.squareBracketQuotedNames
            ? SqlDialect.Family.H2_BRACKETS
            : SqlDialect.Family.H2,
        settings.databaseToUpper ? SqlDialect.Fold.UPPER : fold,
        settings.caseInsensitiveIdentifiers);
  }

  /** Whether a query, as H2 spells it, may keep or number rows by their count. */
  public static boolean countsRows(String sql) {
    return COUNTS_ROWS.matcher(sql).find();
  }

  /** An error of ours as H2 carries it to the caller, with its SQLState. */
  public static DbException carry(MatchException e) {
    DbException carried = DbException.fromUser(e.fault().sqlState(), e.getMessage());
    carried.getSQLException().addSuppressed(e);
    return carried;
  }

  public SessionLocal session() {
    return session;
  }

  public int parameterCount() {
    return parameters.size();
  }

  public Query prepare(String sql) {
    return prepare(sql, List.of());
  }

  /** Prepares a query that has further parameters, numbered after the caller's. */
  Query prepare(String sql, List<Parameter> further) {
    ArrayList<Parameter> all = new ArrayList<>(parameters);
    all.addAll(further);
    Parser parser = new Parser(session);
    parser.setSuppliedParameters(all);
    Query query =
        SharedViews.prepareApart(
            session, () -> QueryRunner.of(session).prepare(() -> parse(parser, sql)));
    reusable &= !query.needRecompile() && !hasVariable(sql);
    return query;
  }

  /** A failure inside H2 becomes its "general error", as it does in H2's own driver. */
  private Query parse(Parser parser, String sql) {
    try {
      return (Query) parser.prepare(SessionSql.translate(session, sql));
    } catch (MatchException e) {
      throw e;
    } catch (RuntimeException e) {
      throw DbException.convert(e);
    }
  }

  private boolean hasVariable(String sql) {
    return sql.indexOf('@') >= 0
        && SqlLexer.tokens(sql, dialect(session)).stream().anyMatch(token -> token.is("@"));
  }

  /**
   * Whether the queries so far hold for a later execution too. H2 builds the present value of a
   * parameter into some plans, as for LIKE, and marks those. It also builds in a variable's type.
   */
  public boolean areReusable() {
    return reusable;
  }

  public List<String> columnNames(String sql) {
    Query query = prepare(sql);
    return IntStream.range(0, query.getColumnCount())
        .mapToObj(i -> query.getExpressions().get(i).getAlias(session, i))
        .toList();
  }

  List<TypeInfo> columnTypes(String sql) {
    return prepare(sql).getExpressions().stream().map(Expression::getType).toList();
  }
}
