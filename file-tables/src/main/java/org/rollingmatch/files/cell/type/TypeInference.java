package org.rollingmatch.files.cell.type;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.ColumnNames;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.folder.DeclaredType;
import org.rollingmatch.files.folder.FileSettings;

/**
 * Chooses the SQL type and the cell format of each column of a table. Add every block to the {@link
 * #evidence} of every column, and then call {@link #infer} for each.
 */
public final class TypeInference {

  private static final Pattern LEADING_ZERO = Pattern.compile("[-+]?0\\d.*");

  /** A column, and the format in which to parse its cells. */
  public record InferredColumn(FileColumn column, CellFormat format) {}

  private final FileSettings settings;

  /** By {@link ColumnNames#key}, so that the files of a table share them. */
  private final Map<String, TypeEvidence> columns = new HashMap<>();

  private final Map<TypeEvidence, InferredColumn> inferred = new HashMap<>();

  /** The answers of {@link #someColumnNeeds} so far. */
  private final Map<CellFormat, Boolean> neededFormats = new EnumMap<>(CellFormat.class);

  private boolean commaSuggested;

  public TypeInference(FileSettings settings) {
    this.settings = settings;
  }

  /** Notes that a file is written as those with decimal commas are, which casts doubt on 1.234. */
  public void suggestDecimalComma() {
    commaSuggested = true;
  }

  public TypeEvidence evidence(String name) {
    return columns.computeIfAbsent(
        ColumnNames.key(name), key -> new TypeEvidence(ColumnRules.of(name, settings)));
  }

  /** Decides one column. The others may bear on it, so all the evidence must be complete. */
  public InferredColumn infer(TypeEvidence column) {
    return inferred.computeIfAbsent(column, this::decide);
  }

  private InferredColumn decide(TypeEvidence evidence) {
    ColumnRules rules = evidence.rules();
    TypeAdvice advice = new TypeAdvice(evidence, settings);
    List<CellFormat> fitting = evidence.fittingFormats();
    if (evidence.census().mostAreUnderDateFormat()
        && fitting.stream().noneMatch(CellFormat::isDate)) {
      return asText(
          advice.defiesDateFormat(evidence.lastFailure(CellFormat::isDate).orElseThrow()));
    }
    if (fitting.isEmpty()) {
      return asText(whenNoFormatFits(evidence, advice));
    }
    CellFormat first = fitting.get(0);
    ValueTraits traits = evidence.traits(first);
    if (rules.declared().isEmpty() && traits.values == 0) {
      return withoutValues(rules.name(), first, traits, advice);
    }
    if (!rules.isNamed()
        && (first.isDate() || first == CellFormat.TIME)
        && !traits.has(ValueTraits.CERTAIN)) {
      QuotedCell cell = evidence.firstFilled().orElseThrow();
      return asText(
          first.isDate()
              ? advice.mayBeCodes(evidence.firstAmbiguousCell(first))
              : advice.readableAs(DeclaredType.TIME, cell, "could be a ratio or a time"));
    }
    boolean twinDiffers = traits.has(ValueTraits.TWIN_DIFFERS) && fitting.contains(first.twin());
    Optional<CellFormat> decided = twinDiffers ? chooseTwin(first, traits) : Optional.of(first);
    CellFormat format = decided.orElse(first);
    return new InferredColumn(
        withAnyProblem(evidence, format, decided.isPresent(), advice), format);
  }

  private static InferredColumn asText(FileColumn column) {
    return new InferredColumn(column, CellFormat.TEXT);
  }

  /** With no value beside them, missing marks are NULL only if they are spelled as programs do. */
  private static InferredColumn withoutValues(
      String name, CellFormat format, ValueTraits traits, TypeAdvice advice) {
    if (traits.has(ValueTraits.ODD_MARK)) {
      return asText(new FileColumn(name, ColumnKind.TEXT));
    }
    return new InferredColumn(
        traits.has(ValueTraits.NA_MARK) ? advice.onlyNa() : new FileColumn(name, ColumnKind.EMPTY),
        format);
  }

  private static FileColumn whenNoFormatFits(TypeEvidence evidence, TypeAdvice advice) {
    ColumnRules rules = evidence.rules();
    CellCensus census = evidence.census();
    FileColumn text = new FileColumn(rules.name(), ColumnKind.TEXT);
    if (rules.isDeclaredText()) {
      return text;
    }
    QuotedCell cell = evidence.lastFailure(format -> true).orElseThrow();
    if (rules.isNamed()) {
      return advice.defiesOwnSetting(cell);
    }
    if (!census.mostAreNumbersDatesOrTimes()) {
      return text;
    }
    if (census.allAre(Looks.NUMBER)) {
      return whenAllAreNumbers(evidence, advice, text);
    }
    if (cell.origin() == CellBlock.Origin.TEXT
        && (census.allAre(Looks.DATE) || census.allAre(Looks.TIME))) {
      DeclaredType date = cell.text().contains(":") ? DeclaredType.TIMESTAMP : DeclaredType.DATE;
      return advice.readableAs(
          census.allAre(Looks.TIME) ? DeclaredType.TIME : date, cell, "is stored as text");
    }
    return advice.unlikeOthers(census.firstText().orElse(cell));
  }

  private static FileColumn whenAllAreNumbers(
      TypeEvidence evidence, TypeAdvice advice, FileColumn text) {
    QuotedCell cell = evidence.lastFailure(CellFormat::isNumber).orElseThrow();
    boolean storedAsText = cell.origin() == CellBlock.Origin.TEXT;
    if (!storedAsText && !LEADING_ZERO.matcher(cell.text()).matches()) {
      return evidence.rules().decimal().isPresent()
          ? advice.defiesDecimal(cell)
          : advice.mostlyValues(
              cell, "has another decimal mark than the cells before it", "Mend the cell");
    }
    // Codes of one width, such as 007 and 105, are rightly text, and sort as numbers do.
    boolean codes =
        evidence.census().haveOneWidth() && cell.text().chars().allMatch(Character::isDigit);
    return codes
        ? text
        : advice.readableAs(
            DeclaredType.NUMERIC, cell, storedAsText ? "is stored as text" : "has a leading zero");
  }

  /**
   * Chooses between twins that both fit, by the other columns. Those can show that a mark is
   * decimal, but never that it groups thousands. Empty if they do not decide.
   */
  private Optional<CellFormat> chooseTwin(CellFormat first, ValueTraits traits) {
    boolean firstNeeded = someColumnNeeds(first);
    boolean twinNeeded = someColumnNeeds(first.twin());
    if (first.isDate()) {
      return firstNeeded == twinNeeded
          ? Optional.empty()
          : Optional.of(firstNeeded ? first : first.twin());
    }
    if (!traits.has(ValueTraits.HAS_COMMA)) {
      // A point is decimal unless something in the table casts doubt on that.
      return !twinNeeded && (firstNeeded || !commaSuggested)
          ? Optional.of(CellFormat.POINT)
          : Optional.empty();
    }
    return !traits.has(ValueTraits.HAS_POINT) && twinNeeded && !firstNeeded
        ? Optional.of(CellFormat.COMMA)
        : Optional.empty();
  }

  /** Whether some column of the table fits this format and not its twin. */
  private boolean someColumnNeeds(CellFormat format) {
    return neededFormats.computeIfAbsent(
        format,
        asked -> columns.values().stream().anyMatch(column -> column.fitsButNotTwin(asked)));
  }

  /** The column, with a problem if its values are ambiguous. */
  private static FileColumn withAnyProblem(
      TypeEvidence evidence, CellFormat format, boolean decided, TypeAdvice advice) {
    ValueTraits traits = evidence.traits(format);
    ColumnKind kind = kind(format, traits);
    String name = evidence.rules().name();
    FileColumn column =
        kind == ColumnKind.NUMERIC
            ? new FileColumn(name, Math.max(1, traits.wholeDigits) + traits.scale, traits.scale)
            : new FileColumn(name, kind);
    if (traits.has(ValueTraits.SHORT_YEAR)) {
      return advice.shortYear(column, evidence.firstAmbiguousCell(format));
    }
    if (!decided) {
      return advice.twins(column, format);
    }
    return traits.has(ValueTraits.ZONED) && traits.has(ValueTraits.UNZONED)
        ? advice.someZones(column, format)
        : column;
  }

  /**
   * The narrowest kind that holds the values. A declared type is applied later, as in any format.
   */
  private static ColumnKind kind(CellFormat format, ValueTraits traits) {
    return switch (format) {
      case POINT, COMMA -> {
        ColumnKind whole = ColumnKind.ofWholeNumbers(traits.wholeDigits);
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
}
