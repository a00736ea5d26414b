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

/** Chooses the type and the reading of each column of a delimited file, from all its rows. */
public final class TypeInference {
  /** H2 adds no BIGINT to a date, and the product of two longer INTEGERs could overflow. */
  private static final int INTEGER_DIGITS = 4;

  /** A column, and the reading that gives its values. */
  public record InferredColumn(FileColumn column, CellFormat reading) {}

  private final String file;
  private final FileSettings settings;
  private final List<String> names;
  private final byte delimiter;
  private final List<TypeEvidence> columns = new ArrayList<>();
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
              .filter(reading -> reading != CellFormat.TEXT)
              .filter(reading -> reading != CellFormat.PATTERN || settings.dateFormat.isPresent())
              .filter(reading -> declared.isEmpty() || canProduce(reading, declared.get()))
              .toList();
      columns.add(new TypeEvidence(i, candidates, declared.isPresent(), pointsAreDecimal));
    }
  }

  public TypeEvidence evidence(int column) {
    return columns.get(column);
  }

  /** SDTM's dates may be partial and may lack a time, so they stay text. */
  private Optional<ColumnKind> declaredType(int column) {
    boolean dtc = names.get(column).toUpperCase(Locale.ROOT).endsWith("DTC");
    return settings
        .declaredType(names.get(column))
        .or(() -> dtc ? Optional.of(ColumnKind.TEXT) : Optional.empty());
  }

  private static boolean canProduce(CellFormat reading, ColumnKind kind) {
    return switch (reading) {
      case POINT, COMMA ->
          kind == ColumnKind.BIGINT || kind == ColumnKind.NUMERIC || kind == ColumnKind.DOUBLE;
      case PATTERN, DAY_FIRST, MONTH_FIRST ->
          kind == ColumnKind.DATE || kind == ColumnKind.TIMESTAMP;
      case BOOLEAN -> kind == ColumnKind.BOOLEAN;
      case TIME -> kind == ColumnKind.TIME;
      case TEXT -> kind == ColumnKind.TEXT;
    };
  }

  /** Call this once every block has been added to the evidence. */
  public InferredColumn infer(int column) {
    String name = names.get(column);
    TypeEvidence evidence = columns.get(column);
    Optional<ColumnKind> declared = declaredType(column);
    List<CellFormat> possible = evidence.fittingFormats();
    if (possible.isEmpty()) {
      return new InferredColumn(whenNoFormatFits(name, evidence, declared), CellFormat.TEXT);
    }
    CellFormat first = possible.get(0);
    ValueTraits traits = evidence.traits(first);
    if (declared.isEmpty() && (!traits.has(ValueTraits.HAS_VALUE) || mayBeRatios(first, traits))) {
      return traits.has(ValueTraits.HAS_VALUE)
          ? new InferredColumn(new FileColumn(name, ColumnKind.TEXT), CellFormat.TEXT)
          : new InferredColumn(emptyColumn(name, traits), first);
    }
    boolean twoWay = traits.has(ValueTraits.TWIN_DIFFERS) && possible.contains(first.twin());
    Optional<CellFormat> settled = twoWay ? chooseTwin(first, traits) : Optional.of(first);
    CellFormat reading = settled.orElse(first);
    FileColumn typed = typedColumn(name, reading, evidence.traits(reading), declared);
    return new InferredColumn(
        withAnyProblem(typed, evidence, reading, settled.isPresent()), reading);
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

  private static boolean mayBeRatios(CellFormat reading, ValueTraits traits) {
    return reading == CellFormat.TIME && !traits.has(ValueTraits.CERTAINLY_TIME);
  }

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
    return evidence.startsWithNumbersOrDates() && !cell.text().matches("'0\\d+'")
        ? text.withWarning(
            "%s is not a number or date like the others, so the whole column is text. Mend the"
                + " cell, or add %s after the folder if text is right.",
            place(name, cell), settings.urlSuffix("types=" + name + " VARCHAR"))
        : text;
  }

  /** Chooses between twins that both fit: by the settings, the other columns, and the delimiter. */
  private Optional<CellFormat> chooseTwin(CellFormat first, ValueTraits traits) {
    Optional<CellFormat> shown =
        someColumnNeeds(first) == someColumnNeeds(first.twin())
            ? Optional.empty()
            : Optional.of(someColumnNeeds(first) ? first : first.twin());
    if (first != CellFormat.POINT) {
      return settings
          .dateFormat
          .map(pattern -> pattern.isDayFirst() ? CellFormat.DAY_FIRST : CellFormat.MONTH_FIRST)
          .or(() -> shown);
    }
    boolean semicolons = delimiter == ';';
    if (settings.decimal.isPresent()) {
      return settings.decimal.map(
          mark -> mark == DecimalMark.POINT ? CellFormat.POINT : CellFormat.COMMA);
    }
    if (!traits.has(ValueTraits.HAS_COMMA) && !semicolons) {
      // Another column's 1,5 is too little to turn 1.234 into a thousand.
      boolean doubted = shown.equals(Optional.of(CellFormat.COMMA));
      return doubted ? Optional.empty() : Optional.of(CellFormat.POINT);
    }
    boolean european =
        semicolons && !traits.has(ValueTraits.HAS_POINT) && !someColumnNeeds(CellFormat.POINT);
    return european ? Optional.of(CellFormat.COMMA) : shown;
  }

  private boolean someColumnNeeds(CellFormat reading) {
    return neededFormats.computeIfAbsent(
        reading, r -> columns.stream().anyMatch(column -> column.fitsUnlikeTwin(r)));
  }

  private static FileColumn typedColumn(
      String name, CellFormat reading, ValueTraits traits, Optional<ColumnKind> declared) {
    ColumnKind kind = kind(reading, traits);
    if (declared.isPresent() && kind != ColumnKind.ZONED_TIMESTAMP) {
      boolean extreme = declared.get() == ColumnKind.NUMERIC && kind == ColumnKind.DECFLOAT;
      kind = extreme ? kind : declared.get();
    }
    return kind == ColumnKind.NUMERIC
        ? new FileColumn(name, Math.max(1, traits.wholeDigits) + traits.scale, traits.scale)
        : new FileColumn(name, kind);
  }

  private static ColumnKind kind(CellFormat reading, ValueTraits traits) {
    return switch (reading) {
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

  /** The column, with a problem if its values are open to doubt or would lose a part. */
  private FileColumn withAnyProblem(
      FileColumn column, TypeEvidence evidence, CellFormat reading, boolean settled) {
    ValueTraits traits = evidence.traits(reading);
    String name = column.name();
    String asText = settings.urlSuffix("types=" + name + " VARCHAR");
    if (traits.has(ValueTraits.SHORT_YEAR)) {
      return column.withProblem(
          "%s has a year of two digits. After the folder, add the format, such as %s or %s for"
              + " 2000 to 2099, or else %s.",
          place(name, evidence.firstAmbiguousCell(reading)),
          settings.urlSuffix("dateFormat=d/M/yy"),
          settings.urlSuffix("dateFormat=ddMMMyy"),
          asText);
    }
    if (!settled) {
      boolean number = reading == CellFormat.POINT;
      return column.withProblem(
          "%s could have %s, and no other row tells. After the folder, add %s or %s.",
          place(name, evidence.firstAmbiguousCell(reading)),
          number ? "a decimal mark or a thousands mark" : "the day or the month first",
          settings.urlSuffix(number ? "decimal=point" : "dateFormat=dd/MM/yyyy"),
          settings.urlSuffix(number ? "decimal=comma" : "dateFormat=MM/dd/yyyy"));
    }
    if (traits.has(ValueTraits.ZONED) && traits.has(ValueTraits.UNZONED)) {
      return column.withProblem(
          "%s is in a column where some times have a zone and others none. Give each a zone, or add"
              + " %s after the folder.",
          place(name, evidence.firstAmbiguousCell(reading)), asText);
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
