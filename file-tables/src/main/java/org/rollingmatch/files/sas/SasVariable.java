package org.rollingmatch.files.sas;

import static java.util.Objects.requireNonNullElse;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.time.LocalDate;
import org.h2.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/** A column of either kind of SAS file. It chooses the SQL type, and converts numbers to it. */
final class SasVariable {
  /** SAS counts days and seconds from 1 January 1960. */
  static final long EPOCH_DAY = LocalDate.of(1960, 1, 1).toEpochDay();

  /** The years 1 to 9999 are allowed: from this SAS day up to {@link #END_DAY}. */
  private static final double FIRST_DAY = (double) (LocalDate.of(1, 1, 1).toEpochDay() - EPOCH_DAY);

  private static final double END_DAY =
      (double) (LocalDate.of(10_000, 1, 1).toEpochDay() - EPOCH_DAY);
  private static final int DAY_SECONDS = 86_400;

  private final DataFile file;
  private final FileSettings settings;
  private final SasText text;
  private final String name;

  /** The label, or null if its bytes are not valid in the encoding. */
  private final @Nullable String label;

  private final SasFormat format;
  private final boolean mayBeTimestamp;
  private ColumnKind kind;

  /**
   * Decodes the variable's description.
   *
   * @param position its place among the variables, from 1
   */
  SasVariable(DataFile file, FileSettings settings, SasText text, SasField field, int position) {
    this.file = file;
    this.settings = settings;
    this.text = text;
    String decoded = text.description(field.name());
    if (decoded == null) {
      throw BAD_FILE.error("%s", text.notValid("the name of variable " + position));
    }
    if (decoded.isEmpty()) {
      throw file.damaged("variable " + position + " has no name");
    }
    name = decoded;
    label = text.description(field.label());
    format = field.format();
    ColumnKind ofFormat = format.kind() == ColumnKind.TEXT ? ColumnKind.DOUBLE : format.kind();
    kind =
        field.numeric()
            ? settings.declaredType(name).map(declared -> kind(ofFormat, declared)).orElse(ofFormat)
            : ColumnKind.TEXT;
    mayBeTimestamp = kind == ColumnKind.TIME && format.showsTimeOfDay();
  }

  /**
   * The kind of a numeric variable that the setting {@code types} names. A format that tells what
   * the numbers count prevails, so that days are never read as seconds, nor seconds as days.
   */
  private static ColumnKind kind(ColumnKind ofFormat, ColumnKind declared) {
    return switch (declared) {
      case DOUBLE, BIGINT, NUMERIC -> ColumnKind.DOUBLE;
      case DATE, TIME -> ofFormat == ColumnKind.DOUBLE ? declared : ofFormat;
      case TIMESTAMP -> ofFormat == ColumnKind.DATE ? ofFormat : declared;
      default -> ofFormat;
    };
  }

  /** Whether only its values tell a TIME from a TIMESTAMP, so that all must be inspected. */
  boolean mayBeTimestamp() {
    return mayBeTimestamp;
  }

  /** Makes the variable a TIMESTAMP if a value is no time of day. */
  void inspect(double seconds) {
    if (seconds < 0 || seconds >= DAY_SECONDS) {
      kind = ColumnKind.TIMESTAMP;
    }
  }

  /** A label that cannot be decoded gives way to a warning, since the values may be sound. */
  FileColumn column() {
    FileColumn column =
        new FileColumn(name, kind)
            .withDescription(new Description(requireNonNullElse(label, ""), format.toString()));
    return label == null ? column.withWarning("%s", text.notValid("the label of " + name)) : column;
  }

  /** Adds a number. NaN stands for any of SAS's missing values. Rows count from 0. */
  void addNumber(double value, long row, SegmentBuilder out) {
    if (Double.isNaN(value)) {
      out.addNull();
    } else if (kind == ColumnKind.DOUBLE) {
      out.addDouble(value);
    } else if (kind == ColumnKind.DATE) {
      checkRange(value >= FIRST_DAY && value < END_DAY, value, row);
      out.addEpochDay((long) Math.floor(value) + EPOCH_DAY, 0);
    } else {
      // A double holds the seconds since 1960 only to about a microsecond, so it is rounded to one.
      long seconds = (long) Math.floor(value);
      long nanos =
          Math.floorMod(seconds, DAY_SECONDS) * DateTimeUtils.NANOS_PER_SECOND
              + Math.round((value - Math.floor(value)) * 1e6) * 1000;
      if (kind == ColumnKind.TIME) {
        checkRange(
            value >= 0 && value < DAY_SECONDS && nanos < DateTimeUtils.NANOS_PER_DAY, value, row);
        out.addLong(nanos);
      } else {
        checkRange(value >= FIRST_DAY * DAY_SECONDS && value < END_DAY * DAY_SECONDS, value, row);
        out.addEpochDay(Math.floorDiv(seconds, DAY_SECONDS) + EPOCH_DAY, nanos);
      }
    }
  }

  private void checkRange(boolean inRange, double value, long row) {
    if (!inRange) {
      throw BAD_FILE.error(
          "%s, %s: %s is out of range for a %s. To read the numbers, add %s after the folder.",
          file.name(), place(row), value, kind, settings.urlSuffix("types=" + name + " DOUBLE"));
    }
  }

  /** Names a cell for a message. */
  String place(long row) {
    return "row " + (row + 1) + ", column " + name;
  }
}
