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
import org.rollingmatch.files.csv.CsvLayout;
import org.rollingmatch.files.folder.FileSettings;

/** Chooses the type and the reading of each column of a delimited file, from all its rows. */
public final class TypeInference {
  /** H2 adds no BIGINT to a date, and the product of two longer INTEGERs could overflow. */
  private static final int INTEGER_DIGITS = 4;

  /** A column, and the reading that gives its values. */
  public record Chosen(FileColumn column, CellFormat reading) {}

  private final String file;
  private final FileSettings settings;
  private final CsvLayout layout;
  private final List<TypeEvidence> columns = new ArrayList<>();
  private final Map<CellFormat, Boolean> proved = new EnumMap<>(CellFormat.class);

  public TypeInference(String file, FileSettings settings, CsvLayout layout) {
    this.file = file;
    this.settings = settings;
    this.layout = layout;
    boolean pointsAreDecimal = layout.delimiter() == ',' && settings.decimal.isEmpty();
    for (int i = 0; i < layout.names().size(); i++) {
      Optional<ColumnKind> declared = declared(i);
      List<CellFormat> candidates =
          Stream.of(CellFormat.values())
              .filter(reading -> reading != CellFormat.TEXT)
              .filter(reading -> reading != CellFormat.PATTERN || settings.dateFormat.isPresent())
              .filter(reading -> declared.isEmpty() || gives(reading, declared.get()))
              .toList();
      columns.add(new TypeEvidence(i, candidates, declared.isPresent(), pointsAreDecimal));
    }
  }

  public TypeEvidence evidence(int column) {
    return columns.get(column);
  }

  /** SDTM's dates may be partial and may lack a time, so they stay text. */
  private Optional<ColumnKind> declared(int column) {
    boolean dtc = layout.name(column).toUpperCase(Locale.ROOT).endsWith("DTC");
    return settings
        .declared(layout.name(column))
        .or(() -> dtc ? Optional.of(ColumnKind.TEXT) : Optional.empty());
  }

  private static boolean gives(CellFormat reading, ColumnKind kind) {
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
  public Chosen choose(int column) {
    String name = layout.name(column);
    TypeEvidence evidence = columns.get(column);
    Optional<ColumnKind> declared = declared(column);
    List<CellFormat> possible = evidence.possible();
    if (possible.isEmpty()) {
      return new Chosen(unreadable(name, evidence, declared), CellFormat.TEXT);
    }
    CellFormat first = possible.get(0);
    ValueTraits traits = evidence.traits(first);
    if (declared.isEmpty() && (!traits.has(ValueTraits.VALUE) || isRatios(first, traits))) {
      return traits.has(ValueTraits.VALUE)
          ? new Chosen(new FileColumn(name, ColumnKind.TEXT), CellFormat.TEXT)
          : new Chosen(empty(name, traits), first);
    }
    boolean twoWay = traits.has(ValueTraits.TWO_WAY) && possible.contains(first.twin());
    Optional<CellFormat> settled = twoWay ? settle(first, traits) : Optional.of(first);
    CellFormat reading = settled.orElse(first);
    FileColumn typed = typed(name, reading, evidence.traits(reading), declared);
    return new Chosen(checked(typed, evidence, reading, settled.isPresent()), reading);
  }

  private FileColumn empty(String name, ValueTraits traits) {
    FileColumn empty = new FileColumn(name, ColumnKind.EMPTY);
    return traits.has(ValueTraits.WORD_MARK)
        ? empty.withWarning(
            "%s, column %s holds only NA, so it is all NULL. If NA is a code, add %s after the"
                + " folder.",
            file, name, settings.spell("types=" + name + " VARCHAR"))
        : empty;
  }

  private static boolean isRatios(CellFormat reading, ValueTraits traits) {
    return reading == CellFormat.TIME && !traits.has(ValueTraits.SURE_TIME);
  }

  private FileColumn unreadable(String name, TypeEvidence evidence, Optional<ColumnKind> declared) {
    FileColumn text = new FileColumn(name, ColumnKind.TEXT);
    if (declared.equals(Optional.of(ColumnKind.TEXT))) {
      return text;
    }
    TypeEvidence.Cell cell = evidence.lastFailure();
    if (declared.isPresent()) {
      return new FileColumn(name, declared.get())
          .withProblem(
              "%s is not a %s, as the setting types declares. Mend the cell or the setting.",
              place(name, cell), declared.get());
    }
    return evidence.startsTyped() && !cell.text().matches("'0\\d+'")
        ? text.withWarning(
            "%s is not a number or date like the others, so the whole column is text. Mend the"
                + " cell, or add %s after the folder if text is right.",
            place(name, cell), settings.spell("types=" + name + " VARCHAR"))
        : text;
  }

  /** Chooses between twins that both fit: by the settings, the other columns, and the delimiter. */
  private Optional<CellFormat> settle(CellFormat first, ValueTraits traits) {
    Optional<CellFormat> shown =
        isProved(first) == isProved(first.twin())
            ? Optional.empty()
            : Optional.of(isProved(first) ? first : first.twin());
    if (first != CellFormat.POINT) {
      return settings.dateFormat.map(DatePattern::order).or(() -> shown);
    }
    boolean semicolons = layout.delimiter() == ';';
    if (settings.decimal.isPresent()) {
      return settings.decimal;
    }
    if (!traits.has(ValueTraits.HAS_COMMA) && !semicolons) {
      // Another column's 1,5 is too little to turn 1.234 into a thousand.
      boolean doubted = shown.equals(Optional.of(CellFormat.COMMA));
      return doubted ? Optional.empty() : Optional.of(CellFormat.POINT);
    }
    boolean european =
        semicolons && !traits.has(ValueTraits.HAS_POINT) && !isProved(CellFormat.POINT);
    return european ? Optional.of(CellFormat.COMMA) : shown;
  }

  private boolean isProved(CellFormat reading) {
    return proved.computeIfAbsent(
        reading, r -> columns.stream().anyMatch(column -> column.proves(r)));
  }

  private static FileColumn typed(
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
        yield traits.has(ValueTraits.EXTREME) ? ColumnKind.DECFLOAT : exact;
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
  private FileColumn checked(
      FileColumn column, TypeEvidence evidence, CellFormat reading, boolean settled) {
    ValueTraits traits = evidence.traits(reading);
    String name = column.name();
    String asText = settings.spell("types=" + name + " VARCHAR");
    if (traits.has(ValueTraits.SHORT_YEAR)) {
      return column.withProblem(
          "%s has a year of two digits. After the folder, add the format, such as %s or %s for"
              + " 2000 to 2099, or else %s.",
          place(name, evidence.firstDoubt(reading)),
          settings.spell("dateFormat=d/M/yy"),
          settings.spell("dateFormat=ddMMMyy"),
          asText);
    }
    if (!settled) {
      boolean number = reading == CellFormat.POINT;
      return column.withProblem(
          "%s could have %s, and no other row tells. After the folder, add %s or %s.",
          place(name, evidence.firstDoubt(reading)),
          number ? "a decimal mark or a thousands mark" : "the day or the month first",
          settings.spell(number ? "decimal=point" : "dateFormat=dd/MM/yyyy"),
          settings.spell(number ? "decimal=comma" : "dateFormat=MM/dd/yyyy"));
    }
    if (traits.has(ValueTraits.ZONED) && traits.has(ValueTraits.UNZONED)) {
      return column.withProblem(
          "%s is in a column where some times have a zone and others none. Give each a zone, or add"
              + " %s after the folder.",
          place(name, evidence.firstDoubt(reading)), asText);
    }
    if ((column.kind() == ColumnKind.BIGINT && traits.has(ValueTraits.NOT_LONG))
        || (column.kind() == ColumnKind.DATE && traits.has(ValueTraits.HAS_TIME))) {
      return column.withProblem(
          "%s, column %s: some values do not fit %s, which the setting types declares. Declare %s.",
          file, name, column.kind(), column.kind() == ColumnKind.DATE ? "TIMESTAMP" : "NUMERIC");
    }
    return column;
  }

  private String place(String column, TypeEvidence.Cell cell) {
    return file + ", line " + cell.line() + ", column " + column + ": " + cell.text();
  }
}
