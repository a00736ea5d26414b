package org.rollingmatch.h2.type;

import java.util.List;
import org.h2.engine.Constants;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;

/** The type in which H2's {@code =} compares two keys, as {@code Value.compareTo} finds it. */
public final class H2Keys {
  private H2Keys() {}

  public static TypeInfo commonType(
      SessionLocal session, TypeInfo left, TypeInfo master, String name) {
    int a = left.getValueType();
    int b = master.getValueType();
    if (a <= Value.NULL || b <= Value.NULL) {
      return a <= Value.NULL ? master : left;
    }
    checkComparable(session, left, master, name);
    int code = Value.getHigherOrder(a, b);
    if (code == Value.ENUM || code == Value.ARRAY || code == Value.ROW) {
      return a == code ? left : master;
    }
    return TypeInfo.getTypeInfo(a == b ? a : mixed(a, b, code));
  }

  /** Finds the types of a list of expressions. */
  public interface Types<E extends Exception> {
    List<TypeInfo> of(String expressions) throws E;
  }

  /**
   * Whether a test can be made on any value of a key. H2 converts a text to compare it with a
   * constant of another type, and that could fail on a master row which the statement never meets.
   */
  public static <E extends Exception> boolean testsWithoutFailing(
      TypeInfo key, SqlMatch.KeyTest test, Types<E> types) throws E {
    if (!DataType.isCharacterStringType(key.getValueType())) {
      return true;
    }
    return test.constants().size() <= Constants.MAX_COLUMNS
        && types.of(String.join(", ", test.constants())).stream()
            .allMatch(type -> DataType.isCharacterStringType(type.getValueType()));
  }

  private static int mixed(int a, int b, int higher) {
    if (DataType.isNumericType(higher)) {
      return DataType.isNumericType(a) && DataType.isNumericType(b) ? higher : Value.DECFLOAT;
    } else if (higher <= Value.CLOB && (a == Value.CHAR || b == Value.CHAR)) {
      return Value.CHAR;
    }
    return higher <= Value.BLOB && (a == Value.BINARY || b == Value.BINARY) ? Value.BINARY : higher;
  }

  private static void checkComparable(SessionLocal session, TypeInfo a, TypeInfo b, String name) {
    boolean booleanAndNumber =
        (a.getValueType() == Value.BOOLEAN && DataType.isNumericType(b.getValueType()))
            || (b.getValueType() == Value.BOOLEAN && DataType.isNumericType(a.getValueType()));
    if (booleanAndNumber && session.getMode().numericWithBooleanComparison) {
      return;
    }
    try {
      TypeInfo.checkComparable(a, b);
    } catch (DbException e) {
      throw SqlPlanner.incomparableKey(name, a.getTraceSQL(), b.getTraceSQL()).causedBy(e);
    }
  }
}
