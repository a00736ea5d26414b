package org.rollingmatch.calcite.runtime;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.text.Collator;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;

/** Tells the operator how to handle Calcite's run-time values, which it passes on unchanged. */
public final class CalciteCells {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private CalciteCells() {}

  public static List<CellType> of(RelDataType rowType) {
    return rowType.getFieldList().stream().map(field -> cell(field.getType())).toList();
  }

  public static CellType cell(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case TINYINT -> new Whole(ValueKind.INTEGER, Byte.class, n -> (byte) n);
      case SMALLINT -> new Whole(ValueKind.INTEGER, Short.class, n -> (short) n);
      case INTEGER -> new Whole(ValueKind.INTEGER, Integer.class, n -> (int) n);
      case BIGINT -> new Whole(ValueKind.INTEGER, Long.class, n -> n);
      case DATE -> new Whole(ValueKind.DATE, Integer.class, n -> (int) n);
      case TIME -> new Whole(ValueKind.TIME, Integer.class, n -> (int) n);
      case TIMESTAMP -> new Whole(ValueKind.TIMESTAMP, Long.class, n -> n);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE, TIMESTAMP_TZ ->
          new Whole(ValueKind.ZONED_TIMESTAMP, Long.class, n -> n);
      case DOUBLE, FLOAT -> JavaCell.DOUBLE;
      case REAL -> new Converted(JavaCell.DOUBLE, cell -> ((Number) cell).doubleValue());
      case DECIMAL -> JavaCell.DECIMAL;
      case UTINYINT, USMALLINT, UINTEGER, UBIGINT ->
          new Converted(JavaCell.DECIMAL, cell -> new BigDecimal(cell.toString()));
      case CHAR, VARCHAR -> text(type);
      default -> {
        if (type.getFamily() == SqlTypeFamily.INTERVAL_YEAR_MONTH) {
          yield new Whole(ValueKind.MONTH_INTERVAL, Integer.class, n -> (int) n);
        } else if (type.getFamily() == SqlTypeFamily.INTERVAL_DAY_TIME) {
          yield new Whole(ValueKind.DAY_INTERVAL, Long.class, n -> n);
        }
        yield new Opaque(ValueKind.OTHER, CalciteCells::compareNaturally);
      }
    };
  }

  /** Whether the operator orders and equates values of this type as Calcite does. */
  public static boolean comparable(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case BOOLEAN, BINARY, VARBINARY, UUID, NULL -> true;
      default -> cell(type).kind() != ValueKind.OTHER;
    };
  }

  private static CellType text(RelDataType type) {
    SqlCollation collation = type.getCollation();
    Collator collator = collation == null ? null : collation.getCollator();
    if (collator != null) {
      return new Opaque(ValueKind.TEXT, collator);
    }
    boolean strings =
        !(type instanceof RelDataTypeFactoryImpl.JavaType java)
            || java.getJavaClass() == String.class;
    return strings ? JavaCell.STRING : new Converted(JavaCell.STRING, Object::toString);
  }

  @SuppressWarnings("unchecked") // Only the types that comparable() admits are ever compared.
  private static int compareNaturally(Object first, Object second) {
    return ((Comparable<Object>) first).compareTo(second);
  }

  /** Cells that spill by Java serialization. The file is this process's own. */
  private interface Serialized extends CellType {
    @Override
    default byte[] toBytes(Object cell) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(cell);
      } catch (IOException e) {
        throw Fault.TOO_LARGE
            .error(
                "The match does not fit in memory, and a %s cannot be written to disk. Leave that"
                    + " column out, or raise %s.",
                cell.getClass().getName(), MemoryBudget.PROPERTY)
            .causedBy(e);
      }
      return bytes.toByteArray();
    }

    @Override
    default Object fromBytes(byte[] bytes) {
      try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
        return in.readObject();
      } catch (IOException | ClassNotFoundException e) {
        throw new IllegalStateException("A spilled cell cannot be read back", e);
      }
    }

    @Override
    default long size(Object cell) {
      if (cell instanceof ByteString bytes) {
        return 48L + bytes.length();
      } else if (cell instanceof String text) {
        return JavaCell.STRING.size(text);
      } else if (cell instanceof Collection<?> items) {
        return 48 + items.stream().mapToLong(item -> item == null ? 8 : 8 + size(item)).sum();
      }
      return cell instanceof Number || cell instanceof Boolean ? 24 : 96;
    }
  }

  /**
   * A whole number, or a count of days, months or milliseconds.
   *
   * @param holder the usual class of a cell. A schema of Java objects holds java.sql dates and
   *     times instead, which are not packed
   */
  private record Whole(ValueKind kind, Class<?> holder, LongFunction<Object> box)
      implements Serialized {
    private long count(Object cell) {
      if (cell instanceof Number number) {
        return number.longValue();
      }
      return switch (kind) {
        case DATE, TIME -> SqlFunctions.toInt(cell);
        default -> SqlFunctions.toLong(cell);
      };
    }

    private boolean countsMillis() {
      return kind != ValueKind.INTEGER
          && kind != ValueKind.DATE
          && kind != ValueKind.MONTH_INTERVAL;
    }

    @Override
    public Number number(Object cell) {
      return countsMillis() ? BigDecimal.valueOf(count(cell), 3) : (Number) count(cell);
    }

    @Override
    public int compare(Object first, Object second) {
      return Long.compare(count(first), count(second));
    }

    @Override
    public boolean hashes() {
      return true;
    }

    @Override
    public Object hashKey(Object cell) {
      return count(cell);
    }

    @Override
    public boolean packs() {
      return true;
    }

    @Override
    public long pack(Object cell) {
      if (cell.getClass() != holder) {
        return NOT_PACKED;
      }
      long count = ((Number) cell).longValue();
      return countsMillis() ? JavaCell.nanos(count / 1000, count % 1000 * NANOS_PER_MILLI) : count;
    }

    @Override
    public Object unpack(long packed) {
      return box.apply(countsMillis() ? packed / NANOS_PER_MILLI : packed);
    }

    @Override
    public String text(Object cell) {
      long count = count(cell);
      return switch (kind) {
        case DATE -> DateTimeUtils.unixDateToString((int) count);
        case TIME -> DateTimeUtils.unixTimeToString((int) count, count % 1000 == 0 ? 0 : 3);
        case TIMESTAMP, ZONED_TIMESTAMP ->
            DateTimeUtils.unixTimestampToString(count, count % 1000 == 0 ? 0 : 3);
        case DAY_INTERVAL -> Duration.ofMillis(count).toString();
        default -> Long.toString(count);
      };
    }
  }

  /** Values that behave as those of a plain type once they are converted. */
  private record Converted(CellType plain, UnaryOperator<Object> convert) implements Serialized {
    @Override
    public ValueKind kind() {
      return plain.kind();
    }

    @Override
    public Number number(Object cell) {
      return plain.number(convert.apply(cell));
    }

    @Override
    public int compare(Object first, Object second) {
      return plain.compare(convert.apply(first), convert.apply(second));
    }

    @Override
    public boolean hashes() {
      return true;
    }

    @Override
    public Object hashKey(Object cell) {
      return plain.hashKey(convert.apply(cell));
    }
  }

  /** Values that can be carried and perhaps compared, but not measured. */
  private record Opaque(ValueKind kind, Comparator<Object> order) implements Serialized {
    @Override
    public Number number(Object cell) {
      throw new IllegalStateException(cell.getClass() + " is no roll value or limit");
    }

    @Override
    public int compare(Object first, Object second) {
      return order.compare(first, second);
    }
  }
}
