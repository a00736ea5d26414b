package org.rollingmatch.files.column;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.files.engine.Description;

/**
 * A column as its file describes it. The warning and the problem are empty if there is none.
 *
 * @param type the SQL type of the kind, with its precision and scale
 * @param warning what the user should know about the type that was inferred
 * @param problem why the column cannot be read, which fails only the statements that read it
 */
public record FileColumn(
    String name,
    ColumnKind kind,
    TypeInfo type,
    Description description,
    String warning,
    String problem) {
  public FileColumn(String name, ColumnKind kind) {
    this(name, kind, kind.type(), Description.NONE, "", "");
  }

  /** A NUMERIC column. */
  public FileColumn(String name, int precision, int scale) {
    this(
        name,
        ColumnKind.NUMERIC,
        TypeInfo.getTypeInfo(Value.NUMERIC, precision, scale, null),
        Description.NONE,
        "",
        "");
  }

  public FileColumn withName(String text) {
    return new FileColumn(text, kind, type, description, warning, problem);
  }

  /** This column with another's kind and type. */
  public FileColumn withTypeOf(FileColumn other) {
    return new FileColumn(name, other.kind, other.type, description, warning, problem);
  }

  public FileColumn withDescription(Description other) {
    return new FileColumn(name, kind, type, other, warning, problem);
  }

  @FormatMethod
  public FileColumn withWarning(String format, Object... arguments) {
    return new FileColumn(
        name, kind, type, description, String.format(Locale.ROOT, format, arguments), problem);
  }

  @FormatMethod
  public FileColumn withProblem(String format, Object... arguments) {
    return new FileColumn(
        name, kind, type, description, warning, String.format(Locale.ROOT, format, arguments));
  }

  /** The column's remarks in JDBC metadata: its label, warning and problem. */
  public String remarks() {
    return Stream.of(description.label(), warning, problem)
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining(" "));
  }
}
