package org.rollingmatch.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.OptionalLong;
import org.h2.util.DateTimeUtils;
import org.h2.value.Value;
import org.h2.value.ValueTimestamp;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.column.Years;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.DeclaredType;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;

/**
 * Converts the values that one file has for a column to the table's type for it. Nothing is lost,
 * or the value is an error.
 *
 * @param epochUnit if the values are counts since 1970, the nanoseconds in their unit
 */
record Retyping(DataFile file, ColumnKind from, FileColumn to, OptionalLong epochUnit)
    implements ColumnLoad.Conversion {
  private static final BigDecimal NANOS_PER_DAY = BigDecimal.valueOf(DateTimeUtils.NANOS_PER_DAY);

  /** A file's column with the type that the setting types gives it. Throws if that cannot apply. */
  static FileColumn declare(
      FileColumn column, DeclaredType type, DataFile file, FileSettings settings) {
    ColumnKind kind = column.kind();
    ColumnKind declared = type.epochUnit().isPresent() ? ColumnKind.TIMESTAMP : type.readAs();
    boolean applies =
        switch (type) {
          case VARCHAR -> true;
          case BOOLEAN, TIME -> kind == declared;
          case DATE -> kind == ColumnKind.DATE || kind == ColumnKind.TIMESTAMP;
          case TIMESTAMP ->
              kind == ColumnKind.DATE
                  || kind == ColumnKind.TIMESTAMP
                  || kind == ColumnKind.ZONED_TIMESTAMP;
          case BIGINT, NUMERIC, DOUBLE, EPOCH_SECONDS, EPOCH_MILLIS, EPOCH_MICROS, EPOCH_NANOS ->
              kind.isNumber();
        };
    if (!applies && kind != ColumnKind.EMPTY) {
      throw BAD_FILE.error(
          "%s, column %s: the setting types cannot make a %s a %s. Leave the column out of it, or"
              + " give it %s, and convert it with CAST.",
          file.name(),
          column.name(),
          kind,
          type,
          settings.urlSuffix(column.name(), DeclaredType.VARCHAR));
    }
    if (kind == declared
        || (kind == ColumnKind.ZONED_TIMESTAMP && type == DeclaredType.TIMESTAMP)) {
      return column;
    }
    if (declared == ColumnKind.NUMERIC) {
      return column.withTypeOf(
          kind.isNumber() && !kind.isExactNumber()
              ? new FileColumn("", ColumnKind.DECFLOAT)
              : new FileColumn("", UnitedColumn.wholeDigits(column), 0));
    }
    return column.withTypeOf(new FileColumn("", declared));
  }

  /** The conversion that a file's column needs. None if a segment holds both kinds alike. */
  static Optional<Retyping> of(
      DataFile file, ColumnKind from, FileColumn to, FileSettings settings) {
    boolean needed =
        from != to.kind()
            && switch (to.kind()) {
              case TEXT, DATE -> from != ColumnKind.EMPTY;
              case BIGINT -> from != ColumnKind.EMPTY && from != ColumnKind.INTEGER;
              case TIMESTAMP -> from.isNumber();
              default -> false;
            };
    OptionalLong unit =
        settings.type(to.name()).map(DeclaredType::epochUnit).orElse(OptionalLong.empty());
    return needed ? Optional.of(new Retyping(file, from, to, unit)) : Optional.empty();
  }

  @Override
  public boolean add(Value value, SegmentBuilder out) {
    return switch (to.kind()) {
      case TEXT -> addText(value, out);
      case DATE -> addDate((ValueTimestamp) value, out);
      case BIGINT -> isFinite(value) && addWhole(exactly(value), out);
      case TIMESTAMP -> isFinite(value) && addEpoch(value, out);
      default -> throw new IllegalStateException("no conversion to " + to.kind());
    };
  }

  private boolean addText(Value value, SegmentBuilder out) {
    String text;
    if (from == ColumnKind.BINARY) {
      byte[] bytes = value.getBytesNoCopy();
      text = FileText.decode(bytes, 0, bytes.length, UTF_8);
    } else {
      // A whole number that is held as a double reads 1015, not 1015.0.
      boolean floating = from.isNumber() && !from.isExactNumber() && isFinite(value);
      text =
          floating ? value.getBigDecimal().stripTrailingZeros().toPlainString() : value.getString();
    }
    if (text != null) {
      out.addText(text);
    }
    return text != null;
  }

  private static boolean addDate(ValueTimestamp value, SegmentBuilder out) {
    out.addDateTime(value.getDateValue(), 0, 0);
    return value.getTimeNanos() == 0;
  }

  private boolean isFinite(Value value) {
    return from.isExactNumber() || Double.isFinite(value.getDouble());
  }

  /** A large double's shortest spelling is not the whole number that it holds. */
  private BigDecimal exactly(Value value) {
    return from == ColumnKind.DOUBLE || from == ColumnKind.REAL
        ? new BigDecimal(value.getDouble())
        : value.getBigDecimal();
  }

  private static boolean addWhole(BigDecimal number, SegmentBuilder out) {
    try {
      out.addLong(number.longValueExact());
      return true;
    } catch (ArithmeticException fractionOrTooLarge) {
      return false;
    }
  }

  private boolean addEpoch(Value value, SegmentBuilder out) {
    long unit = epochUnit.orElseThrow();
    if (from == ColumnKind.BIGINT || from == ColumnKind.INTEGER) {
      long perDay = DateTimeUtils.NANOS_PER_DAY / unit;
      return addDay(
          Math.floorDiv(value.getLong(), perDay),
          Math.floorMod(value.getLong(), perDay) * unit,
          out);
    }
    BigDecimal nanos =
        value
            .getBigDecimal()
            .multiply(BigDecimal.valueOf(unit))
            .setScale(0, RoundingMode.HALF_EVEN);
    BigDecimal day = nanos.divide(NANOS_PER_DAY, 0, RoundingMode.FLOOR);
    return day.unscaledValue().bitLength() < Integer.SIZE
        && addDay(day.longValue(), nanos.subtract(day.multiply(NANOS_PER_DAY)).longValue(), out);
  }

  private static boolean addDay(long day, long nanos, SegmentBuilder out) {
    if (!Years.include(day)) {
      return false;
    }
    out.addEpochDay(day, nanos);
    return true;
  }

  @Override
  public MatchException misfit(Value value, long row) {
    String cause =
        switch (to.kind()) {
          case TEXT -> "is not text in UTF-8";
          case DATE ->
              "has a time of day, so it does not fit DATE, which the setting types declares."
                  + " Declare TIMESTAMP";
          case BIGINT -> "does not fit BIGINT, which the setting types declares. Declare NUMERIC";
          default ->
              "is not a time in the years 1 to 9999. Check the unit that the setting types"
                  + " declares";
        };
    return BAD_FILE.error(
        "%s, row %d, column %s: %s %s.",
        file.name(), row + 1, to.name(), FileText.quote(value.getString()), cause);
  }
}
