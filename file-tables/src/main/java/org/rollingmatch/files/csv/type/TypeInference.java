package org.rollingmatch.files.csv.type;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileSettings.DecimalMark;

/**
 * Chooses the SQL type and the cell format of each column of a delimited file. Add every block to
 * the {@link #evidence} of every column, and then call {@link #infer} for each.
 */
public final class TypeInference {
  /**
   * Whole numbers of up to this many digits are INTEGER, because H2 can add an INTEGER to a date
   * but not a BIGINT. Longer ones are BIGINT, because the product of two could overflow an INTEGER.
   */
  private static final int INTEGER_DIGITS = 4;

  /** A column, and the format in which to parse its cells. */
  public record InferredColumn(FileColumn column, CellFormat format) {}

  private final String file;
  private final FileSettings settings;
  private final List<String> names;
  private final byte delimiter;
  private final List<TypeEvidence> columns = new ArrayList<>();

  /** The answers of {@link #someColumnNeeds} so far. */
  private final Map<CellFormat, Boolean> neededFormats = new EnumMap<>(CellFormat.class);

  public TypeInference(String file, FileSettings settings, List<String> names, byte delimiter) {
    this.file = file;
    this.settings = settings;
    this.names = List.copyOf(names);
    this.delimiter = delimiter;
    boolean pointsAreDecimal = delimiter == ',' && settings.decimal.isEmpty();
    for (int i = 0; i < names.size(); i++) {
      Optional<ColumnKind> declared = declaredType(i);
      List<CellFormat> candidates =
          Stream.of(CellFormat.values())
              .filter(format -> format != CellFormat.TEXT)
              .filter(format -> format != CellFormat.PATTERN || settings.dateFormat.isPresent())
              .filter(format -> declared.isEmpty() || canProduce(format, declared.get()))
              .toList();
      columns.add(new TypeEvidence(i, candidates, declared.isPresent(), pointsAreDecimal));
    }
  }

  public TypeEvidence evidence(int column) {
    return columns.get(column);
  }

  /**
   * The type that the settings give a column. Failing that, a name that ends in DTC means text: in
   * SDTM, the standard for clinical data, such a column holds dates that may be partial or lack a
   * time.
   */
  private Optional<ColumnKind> declaredType(int column) {
    boolean dtc = names.get(column).toUpperCase(Locale.ROOT).endsWith("DTC");
    return settings
        .declaredType(names.get(column))
        .or(() -> dtc ? Optional.of(ColumnKind.TEXT) : Optional.empty());
  }

  private static boolean canProduce(CellFormat format, ColumnKind kind) {
    return switch (format) {
      case POINT, COMMA ->
          kind == ColumnKind.BIGINT || kind == ColumnKind.NUMERIC || kind == ColumnKind.DOUBLE;
      case PATTERN, DAY_FIRST, MONTH_FIRST ->
          kind == ColumnKind.DATE || kind == ColumnKind.TIMESTAMP;
      case BOOLEAN -> kind == ColumnKind.BOOLEAN;
      case TIME -> kind == ColumnKind.TIME;
      case TEXT -> kind == ColumnKind.TEXT;
    };
  }

  /** Decides one column. The others may bear on it, so all the evidence must be complete. */
  public InferredColumn infer(int column) {
    String name = names.get(column);
    TypeEvidence evidence = columns.get(column);
    Optional<ColumnKind> declared = declaredType(column);
    List<CellFormat> fitting = evidence.fittingFormats();
    if (fitting.isEmpty()) {
      return new InferredColumn(whenNoFormatFits(name, evidence, declared), CellFormat.TEXT);
    }
    CellFormat first = fitting.get(0);
    ValueTraits traits = evidence.traits(first);
    if (declared.isEmpty() && (!traits.has(ValueTraits.HAS_VALUE) || mayBeRatios(first, traits))) {
      return traits.has(ValueTraits.HAS_VALUE)
          ? new InferredColumn(new FileColumn(name, ColumnKind.TEXT), CellFormat.TEXT)
          : new InferredColumn(emptyColumn(name, traits), first);
    }
    boolean twinDiffers = traits.has(ValueTraits.TWIN_DIFFERS) && fitting.contains(first.twin());
    Optional<CellFormat> decided = twinDiffers ? chooseTwin(first, traits) : Optional.of(first);
    CellFormat format = decided.orElse(first);
    FileColumn typed = typedColumn(name, format, evidence.traits(format), declared);
    return new InferredColumn(withAnyProblem(typed, evidence, format, decided.isPresent()), format);
  }

  private FileColumn emptyColumn(String name, ValueTraits traits) {
    FileColumn empty = new FileColumn(name, ColumnKind.EMPTY);
    return traits.has(ValueTraits.NA_MARK)
        ? empty.withWarning(
            "%s, column %s holds only NA, so it is all NULL. If NA is a code, add %s after the"
                + " folder.",
            file, name, settings.urlSuffix("types=" + name + " VARCHAR"))
        : empty;
  }

  /** Whether every cell of a column that fits TIME could as well be a ratio, such as 1:20. */
  private static boolean mayBeRatios(CellFormat format, ValueTraits traits) {
    return format == CellFormat.TIME && !traits.has(ValueTraits.CERTAINLY_TIME);
  }

  /**
   * A text column, with a warning if it starts like one of numbers or dates; or, if another type
   * was declared, a column with a problem.
   */
  private FileColumn whenNoFormatFits(
      String name, TypeEvidence evidence, Optional<ColumnKind> declared) {
    FileColumn text = new FileColumn(name, ColumnKind.TEXT);
    if (declared.equals(Optional.of(ColumnKind.TEXT))) {
      return text;
    }
    TypeEvidence.QuotedCell cell = evidence.lastFailure();
    if (declared.isPresent()) {
      return new FileColumn(name, declared.get())
          .withProblem(
              "%s is not a %s, as the setting types declares. Mend the cell or the setting.",
              place(name, cell), declared.get());
    }
    // A cell such as 007 shows a column of codes, which is rightly text.
    boolean isCode = cell.text().matches("'0\\d+'");
    return evidence.startsWithNumbersOrDates() && !isCode
        ? text.withWarning(
            "%s is not a number or date like the others, so the whole column is text. Mend the"
                + " cell, or add %s after the folder if text is right.",
            place(name, cell), settings.urlSuffix("types=" + name + " VARCHAR"))
        : text;
  }

  /**
   * Chooses between twins that both fit: by the settings, the other columns, and the delimiter.
   * Empty if those do not decide.
   */
  private Optional<CellFormat> chooseTwin(CellFormat first, ValueTraits traits) {
    Optional<CellFormat> ofOtherColumns =
        someColumnNeeds(first) == someColumnNeeds(first.twin())
            ? Optional.empty()
            : Optional.of(someColumnNeeds(first) ? first : first.twin());
    if (first != CellFormat.POINT) {
      return settings
          .dateFormat
          .map(pattern -> pattern.isDayFirst() ? CellFormat.DAY_FIRST : CellFormat.MONTH_FIRST)
          .or(() -> ofOtherColumns);
    }
    boolean semicolons = delimiter == ';';
    if (settings.decimal.isPresent()) {
      return settings.decimal.map(
          mark -> mark == DecimalMark.POINT ? CellFormat.POINT : CellFormat.COMMA);
    }
    if (!traits.has(ValueTraits.HAS_COMMA) && !semicolons) {
      // Another column's 1,5 is too little to turn 1.234 into a thousand.
      boolean othersUseComma = ofOtherColumns.equals(Optional.of(CellFormat.COMMA));
      return othersUseComma ? Optional.empty() : Optional.of(CellFormat.POINT);
    }
    // Programs that write a decimal comma separate cells with semicolons.
    boolean european =
        semicolons && !traits.has(ValueTraits.HAS_POINT) && !someColumnNeeds(CellFormat.POINT);
    return european ? Optional.of(CellFormat.COMMA) : ofOtherColumns;
  }

  /** Whether some column of the file fits this format and not its twin. */
  private boolean someColumnNeeds(CellFormat format) {
    return neededFormats.computeIfAbsent(
        format, asked -> columns.stream().anyMatch(column -> column.fitsButNotTwin(asked)));
  }

  private static FileColumn typedColumn(
      String name, CellFormat format, ValueTraits traits, Optional<ColumnKind> declared) {
    ColumnKind kind = kind(format, traits);
    if (declared.isPresent() && kind != ColumnKind.ZONED_TIMESTAMP) {
      boolean needsDecfloat = declared.get() == ColumnKind.NUMERIC && kind == ColumnKind.DECFLOAT;
      kind = needsDecfloat ? kind : declared.get();
    }
    return kind == ColumnKind.NUMERIC
        ? new FileColumn(name, Math.max(1, traits.wholeDigits) + traits.scale, traits.scale)
        : new FileColumn(name, kind);
  }

  private static ColumnKind kind(CellFormat format, ValueTraits traits) {
    return switch (format) {
      case POINT, COMMA -> {
        ColumnKind whole =
            traits.wholeDigits <= INTEGER_DIGITS ? ColumnKind.INTEGER : ColumnKind.BIGINT;
        ColumnKind exact = traits.has(ValueTraits.NOT_LONG) ? ColumnKind.NUMERIC : whole;
        yield traits.has(ValueTraits.NEEDS_DECFLOAT) ? ColumnKind.DECFLOAT : exact;
      }
      case PATTERN, DAY_FIRST, MONTH_FIRST -> {
        ColumnKind local =
            traits.has(ValueTraits.HAS_TIME) ? ColumnKind.TIMESTAMP : ColumnKind.DATE;
        yield traits.has(ValueTraits.ZONED) ? ColumnKind.ZONED_TIMESTAMP : local;
      }
      case BOOLEAN -> ColumnKind.BOOLEAN;
      case TIME -> ColumnKind.TIME;
      case TEXT -> ColumnKind.TEXT;
    };
  }

  /** The column, with a problem if its values are ambiguous or do not fit its declared type. */
  private FileColumn withAnyProblem(
      FileColumn column, TypeEvidence evidence, CellFormat format, boolean decided) {
    ValueTraits traits = evidence.traits(format);
    String name = column.name();
    String asText = settings.urlSuffix("types=" + name + " VARCHAR");
    if (traits.has(ValueTraits.SHORT_YEAR)) {
      return column.withProblem(
          "%s has a year of two digits. After the folder, add the format, such as %s or %s for"
              + " 2000 to 2099, or else %s.",
          place(name, evidence.firstAmbiguousCell(format)),
          settings.urlSuffix("dateFormat=d/M/yy"),
          settings.urlSuffix("dateFormat=ddMMMyy"),
          asText);
    }
    if (!decided) {
      boolean number = format == CellFormat.POINT;
      return column.withProblem(
          "%s could have %s, and no other row tells. After the folder, add %s or %s.",
          place(name, evidence.firstAmbiguousCell(format)),
          number ? "a decimal mark or a thousands mark" : "the day or the month first",
          settings.urlSuffix(number ? "decimal=point" : "dateFormat=dd/MM/yyyy"),
          settings.urlSuffix(number ? "decimal=comma" : "dateFormat=MM/dd/yyyy"));
    }
    if (traits.has(ValueTraits.ZONED) && traits.has(ValueTraits.UNZONED)) {
      return column.withProblem(
          "%s is in a column where some times have a zone and others none. Give each a zone, or add"
              + " %s after the folder.",
          place(name, evidence.firstAmbiguousCell(format)), asText);
    }
    if ((column.kind() == ColumnKind.BIGINT && traits.has(ValueTraits.NOT_LONG))
        || (column.kind() == ColumnKind.DATE && traits.has(ValueTraits.HAS_TIME))) {
      return column.withProblem(
          "%s, column %s: some values do not fit %s, which the setting types declares. Declare %s.",
          file, name, column.kind(), column.kind() == ColumnKind.DATE ? "TIMESTAMP" : "NUMERIC");
    }
    return column;
  }

  private String place(String column, TypeEvidence.QuotedCell cell) {
    return file + ", line " + cell.line() + ", column " + column + ": " + cell.text();
  }
}
