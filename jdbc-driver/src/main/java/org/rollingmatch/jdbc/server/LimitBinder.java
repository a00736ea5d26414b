package org.rollingmatch.jdbc.server;

import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;

/** Turns the WITHIN of one match into the operator's limits. */
public final class LimitBinder {
  /** Longer than any two dates are apart. */
  private static final long ENDLESS_DAYS = 1L << 40;

  private static final Set<String> BEFORE_TYPE = Set.of("AS", "::", "TO");

  /** An interval with months, which PostgreSQL can mix with days and seconds in one value. */
  public record Months(long months, Duration rest) {}

  private final SqlRunner runner;
  private final InputRows left;
  private final SqlMatch.Term roll;

  private final List<String> statements = new ArrayList<>();

  LimitBinder(SqlRunner runner, InputRows left, SqlMatch match) {
    this.runner = runner;
    this.left = left;
    this.roll = match.leftRoll();
  }

  /** Queries that hold the constant limits. */
  List<String> statements() {
    return statements;
  }

  /** A constant is computed now, so that it is checked even if there is no row. */
  Limit of(SqlMatch.Term term, Side side, RollDomain domain) throws SQLException {
    ColumnFetch fetch = left.measured(term.sql());
    if (!isConstant(term.sql())) {
      return perRow(term, fetch, side, domain);
    }
    statements.add(
        "SELECT "
            + runner
                .server()
                .describedLimit(term.sql(), domain, left.expression(roll.sql()).type()));
    Optional<Object> cell =
        runner.query(
            "SELECT " + fetch.sql(),
            row -> Optional.ofNullable(row.next() ? fetch.getter().get(row, 1) : null));
    if (cell.orElse(null) instanceof Months months) {
      return months.rest.isZero()
          ? new Limit.Constant(ValueKind.MONTH_INTERVAL, months.months, term.name())
          : perRow(term, fetch, side, domain);
    }
    Limit limit = Limit.of(fetch.type(), cell.orElse(null), runner.server()::text);
    return cell.orElse(null) instanceof Duration && limit instanceof Limit.Constant constant
        ? new Limit.Constant(constant.kind(), constant.amount(), term.name())
        : limit;
  }

  /** A subquery belongs in the inputs' snapshot, and a function may differ between rows. */
  private boolean isConstant(String sql) {
    List<Token> tokens = runner.tokens(sql);
    for (int i = 1; i + 1 < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = tokens.get(i - 1);
      boolean type = before.in(BEFORE_TYPE) || before.kind() == Token.Kind.STRING;
      boolean call = token.isName() && tokens.get(i + 1).is("(") && !token.is("CAST") && !type;
      if (call || token.is("SELECT")) {
        return false;
      }
    }
    return runner.refusal("SELECT " + sql).isEmpty();
  }

  private Limit perRow(SqlMatch.Term term, ColumnFetch fetch, Side side, RollDomain domain) {
    if (fetch.type() != JavaCell.DURATION) {
      return new Limit.PerRow(left.field(term));
    }

    ColumnFetch rollFetch = left.measured(roll.sql());
    InputRows.CellReader from = left.reader(rollFetch);
    InputRows.CellReader interval = left.reader(fetch);
    InputRows.CellReader seconds =
        row -> {
          Object cell = interval.read(row);
          if (!(cell instanceof Months months)) {
            return cell;
          } else if (domain == RollDomain.TIME || domain == RollDomain.ELAPSED) {
            throw WRONG_TYPE
                .error(
                    "The limit %s counts months, but %s has no date. Give it in hours, minutes"
                        + " or seconds.",
                    term.name(), roll.name())
                .in(side == Side.BACK ? Part.BACK_LIMIT : Part.FORWARD_LIMIT);
          }
          Long days = domain.daysIn(months.months, rollFetch.type(), from.read(row), side);
          // Months from an infinite value span no day, and still have a sign.
          return months.months < 0 && (days == null || days == 0)
              ? Duration.ofDays(months.months)
              : months.rest.plusDays(days == null ? ENDLESS_DAYS : days);
        };
    return new Limit.PerRow(new Field(left.add(JavaCell.DURATION, seconds), term.name()));
  }
}
