package org.rollingmatch.files.source;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.ColumnNames;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.DeclaredType;
import org.rollingmatch.files.folder.FileSettings;

/**
 * A column of a table, made of the columns of that name in its files.
 *
 * @param column has a type that holds the values of all files, or the declared one
 * @param positions for each file, the column's position in it, or -1 if it has none
 */
record UnitedColumn(FileColumn column, int[] positions) {
  /** The digits of the greatest BIGINT. */
  private static final int LONG_DIGITS = 19;

  /** A column as one file has it. */
  private record Part(DataFile file, FileColumn column) {}

  /** The columns of some files, in the order in which they first appear. */
  static List<UnitedColumn> of(
      List<DataFile> files, List<TableReader> readers, FileSettings settings) {
    Map<String, List<Part>> parts = new LinkedHashMap<>();
    Map<String, int[]> positions = new HashMap<>();
    for (int file = 0; file < files.size(); file++) {
      List<FileColumn> columns = readers.get(file).columns();
      List<String> names = ColumnNames.unique(columns.stream().map(FileColumn::name).toList());
      for (int i = 0; i < names.size(); i++) {
        String key = ColumnNames.key(names.get(i));
        parts
            .computeIfAbsent(key, absent -> new ArrayList<>())
            .add(new Part(files.get(file), columns.get(i).withName(names.get(i))));
        positions.computeIfAbsent(key, absent -> absentFromAll(files.size()))[file] = i;
      }
      if (parts.size() > TableReader.MAX_COLUMNS) {
        throw TOO_LARGE.error(
            "With %s, the table has over %,d columns, the most allowed.",
            files.get(file).name(), TableReader.MAX_COLUMNS);
      }
    }
    return parts.entrySet().stream()
        .map(
            each ->
                new UnitedColumn(
                    unite(each.getValue(), settings), requireNonNull(positions.get(each.getKey()))))
        .toList();
  }

  private static int[] absentFromAll(int files) {
    int[] positions = new int[files];
    Arrays.fill(positions, -1);
    return positions;
  }

  private static FileColumn unite(List<Part> parts, FileSettings settings) {
    FileColumn first = parts.get(0).column;
    Optional<DeclaredType> declared = settings.type(first.name());
    FileColumn united = new FileColumn(first.name(), first.kind());
    Part typedBy = null;
    for (Part part : parts) {
      if (!part.column.problem().isEmpty()) {
        return part.column.withName(first.name());
      }
      Part typed =
          new Part(
              part.file,
              declared
                  .map(type -> Retyping.declare(part.column, type, part.file, settings))
                  .orElse(part.column));
      united =
          typedBy == null
              ? united.withTypeOf(typed.column)
              : widen(united, typedBy, typed, settings);
      typedBy = typedBy == null || typedBy.column.kind() == ColumnKind.EMPTY ? typed : typedBy;
    }
    return united
        .withDescription(
            parts.stream()
                .map(part -> part.column.description())
                .reduce(Description.NONE, Description::or))
        .withWarning("%s", united.warning().isEmpty() ? firstWarning(parts) : united.warning());
  }

  private static String firstWarning(List<Part> parts) {
    return parts.stream()
        .map(part -> part.column.warning())
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** The column with a type that also holds a further part. {@code earlier} is for messages. */
  private static FileColumn widen(
      FileColumn column, Part earlier, Part part, FileSettings settings) {
    ColumnKind kind = column.kind();
    ColumnKind other = part.column.kind();
    if (kind == ColumnKind.EMPTY) {
      return column.withTypeOf(part.column);
    }
    if (other == ColumnKind.EMPTY || column.type().equals(part.column.type())) {
      return column;
    }
    if (kind.isNumber() && other.isNumber()) {
      return column.withTypeOf(number(column, part.column));
    }
    Set<ColumnKind> both = EnumSet.of(kind, other);
    if (both.equals(EnumSet.of(ColumnKind.DATE, ColumnKind.TIMESTAMP))) {
      return column.withTypeOf(new FileColumn("", ColumnKind.TIMESTAMP));
    }
    FileColumn text = column.withTypeOf(new FileColumn("", ColumnKind.TEXT));
    String cause =
        String.format(
            Locale.ROOT,
            "Column %s is %s in %s and %s in %s",
            column.name(),
            earlier.column.kind(),
            earlier.file.name(),
            other,
            part.file.name());
    String asText = settings.urlSuffix(column.name(), DeclaredType.VARCHAR);
    if (!column.warning().isEmpty() || !column.problem().isEmpty()) {
      return text;
    }
    return both.contains(ColumnKind.TEXT)
        ? text.withWarning(
            "%s, so all of it is text. Add %s after the folder if text is right.", cause, asText)
        : text.withProblem(
            "%s, and no type holds both. Write the files alike, or add %s after the folder.",
            cause, asText);
  }

  /** A type of number that holds the values of two others exactly. */
  private static FileColumn number(FileColumn one, FileColumn other) {
    Set<ColumnKind> both = EnumSet.of(one.kind(), other.kind());
    if (EnumSet.of(ColumnKind.INTEGER, ColumnKind.BIGINT).containsAll(both)) {
      return new FileColumn("", ColumnKind.BIGINT);
    }
    if (both.stream().allMatch(ColumnKind::isExactNumber)) {
      int scale = Math.max(one.type().getScale(), other.type().getScale());
      return new FileColumn("", Math.max(wholeDigits(one), wholeDigits(other)) + scale, scale);
    }
    boolean fitsDouble =
        EnumSet.of(ColumnKind.INTEGER, ColumnKind.REAL, ColumnKind.DOUBLE).containsAll(both);
    return new FileColumn("", fitsDouble ? ColumnKind.DOUBLE : ColumnKind.DECFLOAT);
  }

  static int wholeDigits(FileColumn number) {
    return number.kind() == ColumnKind.NUMERIC
        ? (int) number.type().getPrecision() - number.type().getScale()
        : LONG_DIGITS;
  }
}
