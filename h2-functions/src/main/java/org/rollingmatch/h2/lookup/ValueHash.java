package org.rollingmatch.h2.lookup;

import java.text.Collator;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.h2.engine.SessionLocal;
import org.h2.value.CompareMode;
import org.h2.value.CompareModeDefault;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.h2.type.H2Cell;
import org.rollingmatch.h2.type.H2Keys;

/** Hashes values as one type, so that those which H2 takes to be equal in that type hash alike. */
final class ValueHash {
  private final SessionLocal session;
  private final TypeInfo type;
  private final ToLongFunction<Value> hash;

  private ValueHash(SessionLocal session, TypeInfo type, ToLongFunction<Value> hash) {
    this.session = session;
    this.type = type;
    this.hash = hash;
  }

  /** For a column that is compared with values of a type. Empty if no hash is known to be right. */
  static Optional<ValueHash> of(SessionLocal session, TypeInfo column, TypeInfo wanted) {
    TypeInfo type;
    try {
      type = H2Keys.commonType(session, column, wanted, "");
    } catch (MatchException notComparable) {
      return Optional.empty();
    }
    H2Cell cell = new H2Cell(session, type);
    Optional<ToLongFunction<Value>> hash =
        cell.hashes()
            ? Optional.of(value -> plain(cell, value))
            : switch (cell.kind()) {
              case TEXT -> collated(session.getDatabase().getCompareMode(), type.getValueType());
              case FLOAT -> Optional.of(value -> Double.doubleToLongBits(value.getDouble()));
              case ZONED_TIME, ZONED_TIMESTAMP, DAY_INTERVAL, MONTH_INTERVAL ->
                  Optional.of(value -> Double.doubleToLongBits(cell.number(value).doubleValue()));
              default -> Optional.empty();
            };
    return hash.map(function -> new ValueHash(session, type, function));
  }

  private static long plain(H2Cell cell, Value value) {
    long packed = cell.packs() ? cell.pack(value) : CellType.NOT_PACKED;
    return packed == CellType.NOT_PACKED ? cell.hashKey(value).hashCode() : packed;
  }

  /** H2 keeps its collator to itself, so an equal one is made. */
  private static Optional<ToLongFunction<Value>> collated(CompareMode mode, int code) {
    if (code == Value.VARCHAR_IGNORECASE && CompareMode.OFF.equals(mode.getName())) {
      return Optional.of(
          value ->
              value
                  .getString()
                  .codePoints()
                  .reduce(
                      0, (hash, c) -> 31 * hash + Character.toLowerCase(Character.toUpperCase(c))));
    }
    if (!(mode instanceof CompareModeDefault)
        || code == Value.CLOB
        || code == Value.VARCHAR_IGNORECASE) {
      return Optional.empty();
    }
    Collator collator = CompareMode.getCollator(mode.getName());
    collator.setStrength(mode.getStrength());
    return Optional.of(
        value ->
            collator
                .getCollationKey(
                    code == Value.CHAR ? value.convertToChar().getString() : value.getString())
                .hashCode());
  }

  /** Adds a value to a hash. Throws H2's error if it cannot be converted to the type. */
  long mix(long before, Value value) {
    long code =
        value instanceof ValueNull
            ? 0
            : hash.applyAsLong(
                value.getValueType() == type.getValueType()
                    ? value
                    : value.convertTo(type, session));
    long mixed = (before + code + 1) * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
  }
}
