package org.rollingmatch.files;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.core.Fault;
import org.rollingmatch.h2.internal.OperandTypes;
import org.rollingmatch.h2.match.H2Queries;

/**
 * The SQL function that says, while a statement is prepared, whether a division is one of whole
 * numbers. It also refuses the arithmetic in which H2 would silently drop a fraction.
 */
public final class Arithmetic {
  /** How to turn a difference of dates into a number. */
  public static final String DAYS_ADVICE =
      "A difference of dates or times is an interval, not a number. For the days from d1 to d2,"
          + " write DATEDIFF(DAY, d1, d2).";

  /** How to move a date by a number. */
  public static final String DATE_ADVICE =
      "To add n days to a date d, write DATEADD(DAY, n, d), with TRUNC(a / b) for a whole"
          + " quotient.";

  public static final int INTEGER_DIGITS = 10;
  public static final int BIGINT_DIGITS = 19;

  /**
   * Stands for a decimal divisor of at most nine digits, by which H2 would give a quotient as few.
   */
  private static final int FEW_DIGITS = 1;

  private static final String FUNCTION = "PUBLIC.\"$DIVISOR_DIGITS\"";

  /** What is done with two operands. */
  public enum Operation {
    DIVISION,
    /** A division of something that the user wrote as an INTERVAL. */
    INTERVAL_DIVISION,
    /** A division whose result H2 would round to a count or a position. */
    DIVISION_FOR_COUNT,
    MULTIPLICATION,
    REMAINDER
  }

  private Arithmetic() {}

  static String definition() {
    return "CREATE ALIAS %s DETERMINISTIC FOR '%s.divisorDigits'"
        .formatted(FUNCTION, Arithmetic.class.getName());
  }

  /**
   * A constant: {@link #INTEGER_DIGITS} or {@link #BIGINT_DIGITS} for the divisor if an operation
   * divides whole numbers; else {@link #FEW_DIGITS} or 0.
   *
   * @param operands the two operands, and then whatever the result is added to
   */
  public static String test(Operation operation, List<String> operands) {
    return operands.stream()
        .map(OperandTypes::sample)
        .collect(Collectors.joining(", ", FUNCTION + "('" + operation + "', ", ")"));
  }

  /** Called by H2 for a {@link #test}. */
  public static int divisorDigits(String operation, Value... samples) {
    List<TypeInfo> types = Stream.of(samples).map(OperandTypes::of).toList();
    Operation kind = Operation.valueOf(operation);
    if (!dividesWhole(kind, types)) {
      boolean exact =
          isWhole(types.get(0).getValueType()) || types.get(0).getValueType() == Value.NUMERIC;
      boolean few =
          types.get(1).getValueType() == Value.NUMERIC
              && types.get(1).getPrecision() < INTEGER_DIGITS
              && types.get(1).getScale() < INTEGER_DIGITS;
      return kind == Operation.DIVISION && exact && few ? FEW_DIGITS : 0;
    }
    int divisor = types.get(1).getValueType();
    return isWhole(divisor) && divisor != Value.BIGINT ? INTEGER_DIGITS : BIGINT_DIGITS;
  }

  private static boolean dividesWhole(Operation operation, List<TypeInfo> types) {
    TypeInfo left = types.get(0);
    TypeInfo right = types.get(1);
    return switch (operation) {
      case DIVISION -> {
        refuseIf(isDays(left) && DataType.isNumericType(right.getValueType()), DAYS_ADVICE);
        boolean whole = areWhole(left, right);
        refuseIf(
            whole
                && types.stream().skip(2).anyMatch(t -> DataType.isDateTimeType(t.getValueType())),
            "A quotient may have a fraction, so it cannot be added to a date. " + DATE_ADVICE);
        yield whole;
      }
      case INTERVAL_DIVISION -> areWhole(left, right);
      case DIVISION_FOR_COUNT -> {
        refuseIf(isDays(left) && DataType.isNumericType(right.getValueType()), DAYS_ADVICE);
        refuseIf(
            areWhole(left, right),
            "A quotient may have a fraction, but a whole number is needed here. Write TRUNC(a /"
                + " b).");
        yield false;
      }
      case MULTIPLICATION -> {
        refuseIf(
            (isDays(left) && hasFraction(right)) || (isDays(right) && hasFraction(left)),
            DAYS_ADVICE);
        yield false;
      }
      case REMAINDER -> {
        refuseIf(
            hasFraction(left) && isWhole(right.getValueType()),
            "A quotient may have a fraction, which this remainder would round. Write"
                + " MOD(TRUNC(a / b), n).");
        yield false;
      }
    };
  }

  private static boolean isDays(TypeInfo type) {
    return type.getValueType() == Value.INTERVAL_DAY;
  }

  private static boolean isWhole(int type) {
    return type >= Value.TINYINT && type <= Value.BIGINT;
  }

  private static boolean hasFraction(TypeInfo type) {
    int kind = type.getValueType();
    return kind == Value.NUMERIC
        ? type.getScale() > 0
        : DataType.isNumericType(kind) && !isWhole(kind);
  }

  /** H2 converts both operands to the later type in its order, in which text comes early. */
  private static boolean areWhole(TypeInfo left, TypeInfo right) {
    return isWhole(Math.max(left.getValueType(), right.getValueType()));
  }

  private static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw H2Queries.carry(Fault.WRONG_TYPE.error("%s", message));
    }
  }
}
